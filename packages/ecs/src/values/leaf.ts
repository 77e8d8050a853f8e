import type { NumericArray } from '@orrery/maths';
import type { Codec } from '../definitions/types.js';

const MAX_F32 = 3.4028234663852886e38;

type ArrayType = { readonly name: string; new (length: number): NumericArray };

type Storage = readonly [arrayType: ArrayType | undefined, min?: number, max?: number];

export type LeafType =
  | 'f32'
  | 'f64'
  | 'i8'
  | 'u8'
  | 'i16'
  | 'u16'
  | 'i32'
  | 'u32'
  | 'bool'
  | 'entity'
  | 'string'
  | 'ref'
  | 'transient';

const scalarStorage: Readonly<Partial<Record<LeafType, Storage>>> = {
  f32: [Float32Array, -MAX_F32, MAX_F32],
  f64: [Float64Array],
  i8: [Int8Array, -0x80, 0x7f],
  u8: [Uint8Array, 0, 0xff],
  i16: [Int16Array, -0x8000, 0x7fff],
  u16: [Uint16Array, 0, 0xffff],
  i32: [Int32Array, -0x80000000, 0x7fffffff],
  u32: [Uint32Array, 0, 0xffffffff],
  bool: [Uint8Array],
  entity: [Float64Array],
  string: [undefined],
};

export const scalarTypes: readonly LeafType[] = /* @__PURE__ */ Object.keys(scalarStorage) as LeafType[];

/** One number, string or reference of a field, and so one column. */
export interface Leaf {
  readonly type: LeafType;
  /** Its path in messages, such as `position.x`. */
  readonly name: string;
  /** Its name in saves, such as `value.x`. */
  readonly key: string;
  /** Its place among the component's leaves. */
  readonly column: number;
  /** Undefined for strings and cells, which live in ordinary arrays. */
  readonly arrayType: ArrayType | undefined;
  readonly min: number;
  readonly max: number;
  readonly codec: Codec<unknown, unknown> | undefined;
  /** The default, in stored form. Only `defineRegistry` sets it. */
  initial: unknown;
}

export type Column = NumericArray | unknown[];

export function createLeaf(
  type: LeafType,
  name: string,
  key: string,
  column: number,
  codec: Leaf['codec'],
): Leaf {
  const [arrayType, min = -Number.MAX_VALUE, max = Number.MAX_VALUE] = scalarStorage[type] ?? [];
  const initial = arrayType ? 0 : type === 'string' ? '' : { value: undefined, data: null };
  return { type, name, key, column, arrayType, min, max, codec, initial };
}

// The cases of these two look alike on purpose. An access that meets more than four kinds of array becomes
// several times slower, so each case serves few.

export function load(leaf: Leaf, column: Column, at: number): unknown {
  switch (leaf.type) {
    case 'f32':
      return (column as Float32Array)[at];
    case 'f64':
    case 'entity':
      return (column as Float64Array)[at];
    case 'i32':
    case 'u32':
      return (column as Int32Array)[at];
    default:
      return leaf.arrayType ? (column as Uint8Array)[at] : (column as unknown[])[at];
  }
}

export function store(leaf: Leaf, column: Column, at: number, stored: unknown): void {
  switch (leaf.type) {
    case 'f32':
      (column as Float32Array)[at] = stored as number;
      return;
    case 'f64':
    case 'entity':
      (column as Float64Array)[at] = stored as number;
      return;
    case 'i32':
    case 'u32':
      (column as Int32Array)[at] = stored as number;
      return;
    default:
      if (leaf.arrayType) (column as Uint8Array)[at] = stored as number;
      else (column as unknown[])[at] = stored;
  }
}
