import { isBuiltInField } from './built-in-fields.js';
import type { ChunkMemory } from './chunk-memory.js';
import { describeConflict, Field, type FieldSpec, requireSameField, type SavedField } from './field.js';
import { CHUNK_EMPTIED_MAP } from './records.js';

/** The arrays that solvers keep on one chunk. */
export class ChunkFields {
  readonly #chunk: ChunkMemory;
  readonly #fields = new Map<string, Field>();
  /** Whether any field is cleared on vacuum. */
  watchesVacuum: boolean = false;

  constructor(chunk: ChunkMemory) {
    this.#chunk = chunk;
  }

  find(spec: FieldSpec): Field | undefined {
    const field = this.#fields.get(spec.key);
    if (field) requireSameField('field', field.spec, spec);
    return field;
  }

  /** Creates the field if the chunk lacks it. */
  open(spec: FieldSpec): Field {
    return this.find(spec) ?? this.#create(spec);
  }

  onSleep(): void {
    for (const field of this.#fields.values()) if (field.spec.clearOnSleep) field.fill(0);
  }

  /** Call for each voxel that has lost its last gas, then `onVoxelsEmptied`. */
  onVoxelEmptied(index: number): void {
    for (const field of this.#fields.values()) {
      if (field.spec.clearOnVacuum && field.spec.length === undefined) field.fill(0, index, index + 1);
    }
  }

  onVoxelsEmptied(): void {
    for (const field of this.#fields.values()) {
      const { clearOnVacuum, length } = field.spec;
      if (clearOnVacuum && length !== undefined && this.#chunk.isEmpty()) field.fill(0);
    }
  }

  clearScratch(): void {
    for (const field of this.#fields.values()) if (!field.spec.rollback) field.fill(0);
  }

  /** Replaces the values of the saved fields. Arrays that the host may hold stay in use. */
  restore(saved: readonly SavedField[]): void {
    for (const field of this.#fields.values()) {
      const match = saved.find(({ spec }) => spec.key === field.spec.key);
      if (match ? !describeConflict(match.spec, field.spec) : !field.spec.rollback) continue;
      if (!match && field.isLent) field.load(undefined);
      else this.#remove(field);
    }
    for (const each of saved) this.open(each.spec).load(each);
  }

  release(): void {
    for (const field of this.#fields.values()) this.#remove(field);
  }

  #create(spec: FieldSpec): Field {
    const { store, layout, blockPrefix, record, emptiedMap } = this.#chunk;
    const field = new Field(spec, layout.voxelCount, store.cache, blockPrefix);
    this.#fields.set(spec.key, field);
    if (!spec.rollback) store.scratchFields.add(field);
    store.hasBuiltInFields ||= isBuiltInField(spec);
    if (spec.clearOnVacuum) {
      this.watchesVacuum = true;
      store.heap.i32[(record + CHUNK_EMPTIED_MAP) >> 2] = emptiedMap;
    }
    return field;
  }

  #remove(field: Field): void {
    field.release();
    this.#chunk.store.scratchFields.delete(field);
    this.#fields.delete(field.spec.key);
  }
}
