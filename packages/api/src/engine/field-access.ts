import {
  type Chunk,
  describeConflict,
  type Field,
  type FieldSpec,
  requireSameField,
} from '@orrery/atmos-core/internal';
import type { Block } from '@orrery/runtime';
import {
  type EngineCore,
  incompatibleCheckpoint,
  type Lender,
  OrreryError,
  show,
} from '@orrery/runtime/engine';
import { defineChunkField, type FieldArray, type FieldType } from './chunk-field.js';

/** Lends chunk fields to the running solver, and checks what it leaves in them. */
export class FieldAccess implements Lender {
  readonly #known = new Map<string, FieldSpec>();
  /** The saved fields that the running solver has fetched. */
  readonly #fetched = new Set<Field>();
  readonly #core: EngineCore;
  /** Those whose arrays the host has ever been given, and so may still write to. */
  readonly #lent = new Map<Field, Chunk>();
  #isLending = false;
  #isRecording = false;

  constructor(core: EngineCore) {
    core.scope.lenders.add(this);
    this.#core = core;
  }

  /** Checks a definition, also against earlier ones with its key. */
  admit(operation: string, field: FieldSpec): FieldSpec {
    const known = this.#known.get(field?.key);
    if (known && known === field) return known;
    const checked = defineChunkField(field);
    if (known) requireSameField(operation, known, checked);
    // A definition is kept as it is, so that the next call knows it at once.
    return Object.isFrozen(field) && !describeConflict(field, checked) ? field : checked;
  }

  /** A chunk's field for an admitted definition, which from now on is the meaning of its key. */
  open(chunk: Chunk, spec: FieldSpec): Field {
    const field = chunk.fields.open(spec);
    this.#known.set(spec.key, spec);
    return field;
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

  lend(chunk: Chunk, spec: FieldSpec): FieldArray<FieldType> {
    if (!this.#isLending) {
      const problem = `${show(spec?.key)} is live only inside a solver. Elsewhere use readField and setField.`;
      throw new OrreryError('not-in-tick', 'field', problem);
    }
    const field = this.open(chunk, this.admit('field', spec));
    if (!field.spec.rollback) return field.values;
    if (!field.isLent) {
      this.#lent.set(field, chunk);
      field.lend(() => this.#lent.delete(field));
    }
    this.#fetched.add(field);
    return field.values;
  }

  lendDuring(solverName: string, solve: () => void): void {
    this.#isLending = true;
    try {
      solve();
      for (const field of this.#fetched) field.acceptHostWrites(`solver ${solverName}`);
    } finally {
      this.#isLending = false;
      this.#fetched.clear();
    }
  }

  /** Before a capture: finds what has been written through arrays that were kept from an earlier call. */
  findKeptWrites(operation: string): void {
    for (const field of this.#lent.keys()) {
      // A recording has yet to turn them into commands.
      if (this.#isRecording) field.markHostWrites(operation);
      else field.acceptHostWrites(operation);
    }
  }

  /** Before a restore, which visits only what is known to have changed. */
  markKeptWrites(): void {
    for (const field of this.#lent.keys()) field.markForRestore();
  }

  acceptWrites(isRecording: boolean): void {
    this.#isRecording = isRecording;
    for (const field of isRecording ? this.#lent.keys() : []) {
      // This tick has succeeded, so a value that cannot be saved is left for the next one to refuse.
      if (field.hasHostWrites && field.values.every(Number.isFinite)) field.acceptHostWrites('tick');
    }
  }

  revertWrites(): (() => void)[] {
    const commands: (() => void)[] = [];
    for (const [field, { grid, position }] of this.#lent) {
      for (const write of field.revertHostWrites()) {
        const args = { simulation: grid.id, position, field: field.spec, ...write };
        commands.push(() => this.#core.run('setField', args));
      }
    }
    return commands;
  }

  beforeGameCommand(): void {
    if (this.#isRecording && this.#lent.size > 0) this.#core.beforeRawWrite('field');
  }
}
