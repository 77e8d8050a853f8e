// Every `isCommon` in the kernel is a constant once inlined. It promises two gases and the common sheet size, as
// air in default chunks has, and buys loops with no inner loop and no address arithmetic.
import { CHUNK_GRID, COMMON_SHEET_BYTES, GRID_SHEET_BYTES } from '../src/storage/records';
import { holdsTwoGases, pointerAt } from './records';

// @inline
export function isCommonChunk(chunk: usize): bool {
  return (
    holdsTwoGases(chunk) && pointerAt(pointerAt(chunk, CHUNK_GRID), GRID_SHEET_BYTES) === COMMON_SHEET_BYTES
  );
}

/** Loads from one of a set's sheets: the first four at most, if `isCommon`. */
// @inline
export function loadSheet(set: usize, index: i32, sheet: usize, isCommon: bool): v128 {
  if (!isCommon || index === 0) return v128.load(set + sheet * index);
  if (index === 1) return v128.load(set, COMMON_SHEET_BYTES);
  return index === 2 ? v128.load(set, 2 * COMMON_SHEET_BYTES) : v128.load(set, 3 * COMMON_SHEET_BYTES);
}
