import type { NumericArray } from '@orrery/maths';
import type { Block } from '@orrery/runtime';
import {
  type BlockSlot,
  badCheckpoint,
  isRecord,
  OrreryError,
  requireField,
  show,
} from '@orrery/runtime/engine';
import type { Chunk } from './chunk.js';
import { CHUNK_EMPTIED_MAP } from './records.js';

export const fieldTypes: {
  readonly i8: Int8ArrayConstructor;
  readonly u8: Uint8ArrayConstructor;
  readonly i16: Int16ArrayConstructor;
  readonly u16: Uint16ArrayConstructor;
  readonly i32: Int32ArrayConstructor;
  readonly u32: Uint32ArrayConstructor;
  readonly f32: Float32ArrayConstructor;
  readonly f64: Float64ArrayConstructor;
} = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
};

export type FieldType = keyof typeof fieldTypes;

export type FieldSpec = {
  readonly key: string;
  readonly type: FieldType;
  /** Undefined for one value a voxel. */
  readonly length: number | undefined;
  readonly rollback: boolean;
  readonly clearOnSleep: boolean;
  readonly clearOnVacuum: boolean;
};

type Values = Exclude<NumericArray, BigInt64Array | BigUint64Array | Uint8ClampedArray>;

interface Field {
  readonly spec: FieldSpec;
  readonly values: Values;
  readonly slot: BlockSlot | undefined;
}

const specKeys = ['type', 'length', 'rollback', 'clearOnSleep', 'clearOnVacuum'] as const;

/** How two definitions with one key differ, if they do. */
export function describeConflict(a: FieldSpec, b: FieldSpec): string | undefined {
  const key = a === b ? undefined : specKeys.find((name) => a[name] !== b[name]);
  return key && `the field ${show(a.key)} is defined with ${key} ${show(a[key])} and also ${show(b[key])}`;
}

export function requireSameField(operation: string, known: FieldSpec, given: FieldSpec): void {
  const conflict = describeConflict(known, given);
  if (conflict) throw new OrreryError('duplicate', operation, `${conflict}. Give one another key.`);
}

/** Reads a field's block. Its header repeats the definition, so that clearing works before any solver has asked. */
export function readFieldBlock(
  block: Block,
  key: string,
  voxelCount: number,
): { spec: FieldSpec; values: Values } {
  const header = isRecord(block.header) ? block.header : {};
  if (!Object.hasOwn(fieldTypes, String(header.type))) throw badCheckpoint(`${block.key} has no type`);
  const spec: FieldSpec = {
    key,
    type: header.type as FieldType,
    length: header.length as number | undefined,
    rollback: true,
    clearOnSleep: header.clearOnSleep === true,
    clearOnVacuum: header.clearOnVacuum === true,
  };
  return {
    spec,
    values: requireField<Values>(block, 'values', fieldTypes[spec.type], spec.length ?? voxelCount),
  };
}

/** The arrays that solvers keep on one chunk. An array of zeros is the same state as none. */
export class ChunkFields {
  readonly #chunk: Chunk;
  readonly #fields = new Map<string, Field>();
  /** Whether any field is cleared on vacuum. */
  watchesVacuum: boolean = false;

  constructor(chunk: Chunk) {
    this.#chunk = chunk;
  }

  /** The array if it exists, for reading only. */
  peek(spec: FieldSpec): Values | undefined {
    const field = this.#fields.get(spec.key);
    if (field) requireSameField('field', field.spec, spec);
    return field?.values;
  }

  /** The array, for writing until the next checkpoint or hash. */
  open(spec: FieldSpec): Values {
    const values = this.peek(spec) ?? this.#create(spec).values;
    this.#fields.get(spec.key)!.slot?.markChanged();
    return values;
  }

  onSleep(): void {
    for (const field of this.#fields.values()) if (field.spec.clearOnSleep) this.#clear(field, 0, Infinity);
  }

  /** Call for each voxel that has lost its last gas, then `onVoxelsEmptied`. */
  onVoxelEmptied(index: number): void {
    for (const field of this.#fields.values()) {
      if (field.spec.clearOnVacuum && field.spec.length === undefined) this.#clear(field, index, index + 1);
    }
  }

  onVoxelsEmptied(): void {
    for (const field of this.#fields.values()) {
      const { clearOnVacuum, length } = field.spec;
      if (clearOnVacuum && length !== undefined && this.#chunk.isEmpty()) this.#clear(field, 0, length);
    }
  }

  dropScratch(): void {
    if (this.#fields.size === 0) return;
    for (const [key, { slot }] of this.#fields) if (!slot) this.#fields.delete(key);
  }

  /** Replaces the rollback fields with saved ones. */
  restore(saved: readonly { spec: FieldSpec; values: Values; block: Block }[]): void {
    for (const [key, { slot }] of this.#fields) {
      if (!slot || saved.some(({ block }) => slot.holds(block))) continue;
      slot.remove();
      this.#fields.delete(key);
    }
    for (const { spec, values, block } of saved) {
      if (this.#fields.get(spec.key)?.slot) continue;
      const field = this.#create(spec);
      field.values.set(values);
      field.slot!.adopt(block);
    }
  }

  #create(spec: FieldSpec): Field {
    const { store, layout, blockPrefix, record, emptiedMap } = this.#chunk;
    const values: Values = new fieldTypes[spec.type](spec.length ?? layout.voxelCount);
    const { key, rollback, ...header } = spec;
    const read = () =>
      values.some((value) => value !== 0) ? { header, fields: { values: values.slice() } } : undefined;
    const field = {
      spec,
      values,
      slot: rollback ? store.cache.add(`${blockPrefix}field/${key}`, read) : undefined,
    };
    this.#fields.set(key, field);
    if (spec.clearOnVacuum) {
      this.watchesVacuum = true;
      store.heap.i32[(record + CHUNK_EMPTIED_MAP) >> 2] = emptiedMap;
    }
    return field;
  }

  #clear({ values, slot }: Field, start: number, end: number): void {
    values.fill(0, start, end);
    slot?.markChanged();
  }
}
