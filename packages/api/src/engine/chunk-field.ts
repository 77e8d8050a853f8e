import { fieldTypes } from '@orrery/atmos-core/internal';
import {
  requireBoolean,
  requireChoice,
  requireInteger,
  requireName,
  requireOptions,
} from '@orrery/runtime/engine';

interface FieldArrays {
  i8: Int8Array;
  u8: Uint8Array;
  i16: Int16Array;
  u16: Uint16Array;
  i32: Int32Array;
  u32: Uint32Array;
  f32: Float32Array;
  f64: Float64Array;
}

export type FieldType = keyof FieldArrays;
export type FieldArray<Type extends FieldType> = FieldArrays[Type];

export interface ChunkFieldOptions<Type extends FieldType = FieldType> {
  /** Its name in saves. Prefix it with your game's or mod's. */
  readonly key: string;
  readonly type: Type;
  /** Values a chunk. Default: one a voxel. */
  readonly length?: number | undefined;
  /** False makes it scratch: outside checkpoints and hashes, and zero after every restore. Default true. */
  readonly rollback?: boolean | undefined;
  /** Zeroes it when its chunk falls asleep. */
  readonly clearOnSleep?: boolean | undefined;
  /** Zeroes a voxel's value when the voxel empties, or a fixed-length field when the whole chunk does. */
  readonly clearOnVacuum?: boolean | undefined;
}

export interface ChunkField<Type extends FieldType = FieldType> {
  readonly key: string;
  readonly type: Type;
  readonly length: number | undefined;
  readonly rollback: boolean;
  readonly clearOnSleep: boolean;
  readonly clearOnVacuum: boolean;
}

/**
 * Defines an array that solvers keep on each chunk. It starts as zeros. It is saved, hashed and rewound with its chunk.
 * Two definitions with one key must have the same options, and a chunk whose saved field has other options refuses the
 * new definition with `duplicate`.
 */
export function defineChunkField<Type extends FieldType>(options: ChunkFieldOptions<Type>): ChunkField<Type> {
  const operation = 'defineChunkField';
  requireOptions(operation, options, ['key', 'type', 'length', 'rollback', 'clearOnSleep', 'clearOnVacuum']);
  const { key, type, length, rollback = true, clearOnSleep = false, clearOnVacuum = false } = options;
  requireChoice(operation, 'type', type, Object.keys(fieldTypes));
  return Object.freeze({
    key: requireName(operation, 'key', key),
    type,
    length: length === undefined ? undefined : requireInteger(operation, 'length', length, 1, 2 ** 20),
    rollback: requireBoolean(operation, 'rollback', rollback),
    clearOnSleep: requireBoolean(operation, 'clearOnSleep', clearOnSleep),
    clearOnVacuum: requireBoolean(operation, 'clearOnVacuum', clearOnVacuum),
  });
}
