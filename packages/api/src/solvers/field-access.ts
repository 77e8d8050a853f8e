import { type Chunk, describeConflict, type FieldSpec, requireSameField } from '@orrery/atmos-core/internal';
import type { Block } from '@orrery/runtime';
import { incompatibleCheckpoint, normalizeData, OrreryError, show } from '@orrery/runtime/engine';
import { defineChunkField, type FieldArray, type FieldType } from './chunk-field.js';

/** Lends chunk fields to the running solver, and checks what it leaves in them. */
export class FieldAccess {
  readonly #known = new Map<string, FieldSpec>();
  readonly #lentFloats = new Map<FieldArray<FieldType>, string>();
  #isLending = false;

  /** Checks a definition, also against earlier ones with its key. */
  admit(operation: string, field: FieldSpec): FieldSpec {
    const known = this.#known.get(field?.key);
    if (known && known === field) return known;
    const checked = defineChunkField(field);
    if (known) requireSameField(operation, known, checked);
    return Object.isFrozen(field) ? field : checked;
  }

  /** A chunk's array for an admitted definition, which from now on is the meaning of its key. */
  open(chunk: Chunk, field: FieldSpec): FieldArray<FieldType> {
    const values = chunk.fields.open(field);
    this.#known.set(field.key, field);
    return values;
  }

  /** Refuses a checkpoint that holds a field in another shape than this world's solvers use. */
  requireCompatible(blocks: readonly Block[]): void {
    for (const { key, header } of this.#known.size > 0 ? blocks : []) {
      const start = key.indexOf('/field/');
      const known = start < 0 ? undefined : this.#known.get(key.slice(start + '/field/'.length));
      if (!known) continue;
      const saved = { key: known.key, rollback: true, ...(header as object) } as FieldSpec;
      const conflict = describeConflict(saved, known);
      if (conflict) throw incompatibleCheckpoint(`${conflict}, in the checkpoint and in this world.`);
    }
  }

  lend(chunk: Chunk, field: FieldSpec): FieldArray<FieldType> {
    if (!this.#isLending) {
      const problem = `${show(field?.key)} is live only inside a solver. Elsewhere use readField and setField.`;
      throw new OrreryError('not-in-tick', 'field', problem);
    }
    const values = this.open(chunk, this.admit('field', field));
    if (field.rollback && field.type.startsWith('f')) this.#lentFloats.set(values, field.key);
    return values;
  }

  lendDuring(solverName: string, solve: () => void): void {
    this.#isLending = true;
    try {
      solve();
      for (const [values, key] of this.#lentFloats) normalizeData(`solver ${solverName}`, key, values);
    } finally {
      this.#isLending = false;
      this.#lentFloats.clear();
    }
  }
}
