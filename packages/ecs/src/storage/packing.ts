import type { NumericArray } from '@orrery/maths';
import { isEntity } from '../entity.js';
import type { Column, Leaf } from '../values/leaf.js';
import { countBits, listBits, PAGE_SIZE } from './slot-set.js';

// Moves values between a page's columns and their packed form. Four- and eight-byte numbers move as 32-bit
// words, so that the loops that matter meet one kind of array and stay fast.

const scratch = /* @__PURE__ */ new Uint32Array(PAGE_SIZE);

/** The places in a page that these bits mark. The result is valid until the next call. */
export function placesOf(present: Int32Array): Places {
  const count = countBits(present);
  const whole = count >> 5;
  let isPrefix = count % 32 === 0 || present[whole] === ~(-1 << count);
  for (let i = 0; isPrefix && i < whole; i++) isPrefix = present[i] === -1;
  if (!isPrefix) listBits(present, 0, scratch, 0);
  return { count, list: isPrefix ? undefined : scratch };
}

export interface Places {
  readonly count: number;
  /** Undefined if they are simply the first `count`. */
  readonly list: Uint32Array | undefined;
}

/** The 32-bit words in an element, or 0 if it is narrower or not a number. */
function wordsPerElement(column: Column): number {
  return Array.isArray(column) ? 0 : column.BYTES_PER_ELEMENT >> 2;
}

/** For fewer values than this, making views of words costs more than it saves. */
const FEW = 64;

export function wordsOf(column: Column): Int32Array {
  const { buffer, byteOffset, byteLength } = column as NumericArray;
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

export function pack(leaf: Leaf, column: Column, { count, list }: Places): Column {
  if (!list) return column.slice(0, count);
  const packed = leaf.arrayType ? new leaf.arrayType(count) : new Array<unknown>(count);
  const width = wordsPerElement(column);
  if (width === 0 || count < FEW) {
    for (let i = 0; i < count; i++) packed[i] = column[list[i]!];
    return packed;
  }
  const from = wordsOf(column);
  const to = wordsOf(packed);
  for (let word = 0; word < width; word++) {
    for (let i = 0; i < count; i++) to[i * width + word] = from[list[i]! * width + word]!;
  }
  return packed;
}

export function unpack(packed: Column, column: Column, { count, list }: Places): void {
  const width = wordsPerElement(column);
  if (!list && !Array.isArray(column)) {
    (column as Uint8Array).set(packed as Uint8Array);
  } else if (!list || width === 0 || count < FEW) {
    for (let i = 0; i < count; i++) column[list ? list[i]! : i] = packed[i];
  } else {
    const from = wordsOf(packed);
    const to = wordsOf(column);
    for (let word = 0; word < width; word++) {
      for (let i = 0; i < count; i++) to[list[i]! * width + word] = from[i * width + word]!;
    }
  }
}

// Eight at a time, because V8 checks each array once for every turn of a loop.
export function startsWith(a: Int32Array, b: Int32Array): boolean {
  let i = 0;
  for (const end = b.length - 8; i <= end; i += 8) {
    const low = (a[i]! ^ b[i]!) | (a[i + 1]! ^ b[i + 1]!) | (a[i + 2]! ^ b[i + 2]!) | (a[i + 3]! ^ b[i + 3]!);
    const high =
      (a[i + 4]! ^ b[i + 4]!) | (a[i + 5]! ^ b[i + 5]!) | (a[i + 6]! ^ b[i + 6]!) | (a[i + 7]! ^ b[i + 7]!);
    if ((low | high) !== 0) return false;
  }
  for (; i < b.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Whether a number column still holds exactly these packed values. */
export function holdsPacked(packed: Column, column: Column, { count, list }: Places): boolean {
  const width = wordsPerElement(column);
  if (width === 0) {
    for (let i = 0; i < count; i++) if (packed[i] !== column[list ? list[i]! : i]) return false;
    return true;
  }
  const saved = wordsOf(packed);
  const live = wordsOf(column);
  if (!list) return startsWith(live, saved);
  for (let word = 0; word < width; word++) {
    for (let i = 0; i < count; i++)
      if (saved[i * width + word] !== live[list[i]! * width + word]) return false;
  }
  return true;
}

/** The place of the first NaN or infinity in packed floats, or -1. */
function findNonFinite(packed: Column): number {
  const width = wordsPerElement(packed);
  const exponent = width === 1 ? 0x7f800000 : 0x7ff00000;
  const words = wordsOf(packed);
  for (let i = width - 1; i < words.length; i += width) {
    if ((words[i]! & exponent) === exponent) return Math.floor(i / width);
  }
  return -1;
}

/** The place of the first number that `set` would refuse, or -1. Any byte reads as a boolean. */
export function findInvalid({ type }: Leaf, packed: Column): number {
  if (type === 'entity') return (packed as Float64Array).findIndex((id) => id !== 0 && !isEntity(id));
  return type === 'f32' || type === 'f64' ? findNonFinite(packed) : -1;
}
