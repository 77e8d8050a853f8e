// Checkpoints and snapshots hold fields without their halo.
import {
  GRID_DEPTH,
  GRID_HEIGHT,
  GRID_PLANE_BYTES,
  GRID_ROW_BYTES,
  GRID_WIDTH,
} from '../src/storage/records';
import { firstPlaneOf, pointerAt } from './records';

/** Returns whether any value is not zero. */
// @inline
function copyRows(grid: usize, field: usize, packed: usize, isPacking: bool): bool {
  const rowBytes = pointerAt(grid, GRID_ROW_BYTES);
  const widthBytes = pointerAt(grid, GRID_WIDTH) * 8;
  let bits: u64 = 0;
  let cursor = packed;
  for (let z: usize = 0; z < pointerAt(grid, GRID_DEPTH); z++) {
    const plane = field + firstPlaneOf(grid) + z * pointerAt(grid, GRID_PLANE_BYTES);
    for (let y: usize = 1; y <= pointerAt(grid, GRID_HEIGHT); y++) {
      const row = plane + y * rowBytes + 8;
      for (let at = row; at < row + widthBytes; at += 8, cursor += 8) {
        const value = load<u64>(isPacking ? at : cursor);
        store<u64>(isPacking ? cursor : at, value);
        bits |= value;
      }
    }
  }
  return bits << 1 !== 0;
}

/** Returns whether any value is not zero. */
export function pack(grid: usize, field: usize, packed: usize): bool {
  return copyRows(grid, field, packed, true);
}

export function unpack(grid: usize, field: usize, packed: usize): void {
  copyRows(grid, field, packed, false);
}
