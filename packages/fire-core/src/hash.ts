import { Random } from '@orrery/maths';

/** The part of `hashCell` that all cells share, which the shader gets as a uniform. */
export function rollKey(tick: number, seed: number, stream: number): number {
  return Random.uint32At(seed, Math.floor(seed / 2 ** 32), tick, stream);
}

/**
 * The 32-bit roll of a cell in a tick: the very number that the shader draws. Streams are independent; the rules use
 * 0 to 3, and those below 32 are reserved.
 */
export function hashCell(cellIndex: number, tick: number, seed: number, stream: number = 0): number {
  let word = cellIndex ^ rollKey(tick, seed, stream);
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return (word ^ (word >>> 16)) >>> 0;
}
