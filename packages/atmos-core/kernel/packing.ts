// Checkpoints and snapshots hold fields without their halo.

import { GRID_HEIGHT, GRID_PLANE_BYTES, GRID_ROW_BYTES, GRID_WIDTH } from '../src/storage/records';
import { endPlaneOf, firstPlaneOf, pointerAt } from './records';

/** `T` is an integer of the values' size. Returns whether any value is not zero. */
// @inline
function copyRows<T>(grid: usize, field: usize, packed: usize, isPacking: bool): bool {
  const size = sizeof<T>();
  const widthBytes = pointerAt(grid, GRID_WIDTH) * size;
  let bits: u64 = 0;
  let cursor = packed;
  for (let plane = firstPlaneOf(grid); plane < endPlaneOf(grid); plane += pointerAt(grid, GRID_PLANE_BYTES)) {
    for (let y: usize = 1; y <= pointerAt(grid, GRID_HEIGHT); y++) {
      const row = field + ((plane + y * pointerAt(grid, GRID_ROW_BYTES) + 8) >> 3) * size;
      for (let at = row; at < row + widthBytes; at += size, cursor += size) {
        const value = load<T>(isPacking ? at : cursor);
        store<T>(isPacking ? cursor : at, value);
        bits |= u64(value);
      }
    }
  }
  return bits << (65 - 8 * size) !== 0;
}

/** Returns whether any value is not zero. */
export function pack(grid: usize, field: usize, packed: usize, isSingle: bool): bool {
  return isSingle ? copyRows<u32>(grid, field, packed, true) : copyRows<u64>(grid, field, packed, true);
}

export function unpack(grid: usize, field: usize, packed: usize, isSingle: bool): void {
  if (isSingle) copyRows<u32>(grid, field, packed, false);
  else copyRows<u64>(grid, field, packed, false);
}
