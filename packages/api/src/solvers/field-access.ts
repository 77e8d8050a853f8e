import { type Chunk, type FieldSpec, requireSameField } from '@orrery/atmos-core/internal';
import { normalizeData, OrreryError, show } from '@orrery/runtime/internal';
import { defineChunkField, type FieldArray, type FieldType } from './chunk-field.js';

/** Lends chunk fields to the running solver, and checks what it leaves in them. */
export class FieldAccess {
  readonly #known = new Map<string, FieldSpec>();
  readonly #lentFloats = new Map<FieldArray<FieldType>, string>();
  #isLending = false;

  /** Checks a definition, also against earlier ones with its key. */
  admit(operation: string, field: FieldSpec): FieldSpec {
    const known = this.#known.get(field?.key);
    if (known === field) return known;
    const checked = defineChunkField(field);
    if (known) requireSameField(operation, known, checked);
    else this.#known.set(checked.key, Object.isFrozen(field) ? field : checked);
    return checked;
  }

  lend(chunk: Chunk, field: FieldSpec): FieldArray<FieldType> {
    if (!this.#isLending) {
      const problem = `${show(field?.key)} is live only inside a solver. Elsewhere use readField and setField.`;
      throw new OrreryError('not-in-tick', 'field', problem);
    }
    const values = chunk.fields.open(this.admit('field', field));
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
