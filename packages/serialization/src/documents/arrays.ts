import type { NumericArray } from '@orrery/runtime';

// An array is stored as planes: the lowest byte of every element, then the next. Like bytes then lie together,
// and compress far better. WebAssembly, and so every host of Orrery, is little-endian.

type ArrayType = { readonly BYTES_PER_ELEMENT: number; new (length: number): NumericArray };

export const arrayTypes: Readonly<Record<string, ArrayType>> = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

export function writePlanes(values: NumericArray, planes: Uint8Array, offset: number): void {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  const width = values.BYTES_PER_ELEMENT;
  let to = offset;
  for (let plane = 0; plane < width; plane++) {
    for (let from = plane; from < bytes.length; from += width) planes[to++] = bytes[from]!;
  }
}

export function readPlanes(
  type: ArrayType,
  length: number,
  planes: Uint8Array,
  offset: number,
): NumericArray {
  const values = new type(length);
  const bytes = new Uint8Array(values.buffer);
  const width = type.BYTES_PER_ELEMENT;
  let from = offset;
  for (let plane = 0; plane < width; plane++) {
    for (let to = plane; to < bytes.length; to += width) bytes[to] = planes[from++]!;
  }
  return values;
}
