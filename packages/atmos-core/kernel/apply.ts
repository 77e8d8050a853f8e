// Adds what came in to each voxel of a plane, and subtracts what left. All are whole numbers, so this is exact.
// In a row of odd width the spare lane scribbles on the halo, which is pulled again before anything reads it.
import {
  CHUNK_CELLS,
  CHUNK_ENERGY,
  CHUNK_GASES,
  CHUNK_GRID,
  GAS_AMOUNTS,
  GAS_BYTES,
  GRID_HEIGHT,
  GRID_ROW_BYTES,
  GRID_SAFE_ENERGY,
  GRID_SHEET_BYTES,
  GRID_WIDTH,
} from '../src/storage/records';
import { gasesEnd, isFlat, pointerAt } from './records';
import { anyLane, mayNeedEmptying, zero } from './rules';
import { isCommonChunk, loadSheet } from './sheets';

// @inline
function gained(index: i32, entering: usize, leaving: usize): v128 {
  return f64x2.sub(loadSheet(entering, index, 0, true), loadSheet(leaving, index, 0, true));
}

// @inline
function applyAt(
  index: i32,
  field: usize,
  x: usize,
  y: usize,
  rowBytes: usize,
  below: usize,
  above: usize,
  hasDepth: bool,
): v128 {
  let change = f64x2.add(gained(index, x - 8, x), gained(index, y - rowBytes, y));
  if (hasDepth) change = f64x2.add(change, gained(index, below, above));
  const value = f64x2.add(v128.load(field), change);
  v128.store(field, value);
  return value;
}

/** One field or, if `isCommon`, the energy and both gases. Returns whether a voxel may need emptying. */
// @inline
function applyPlane(
  isCommon: bool,
  chunk: usize,
  plane: usize,
  field: usize,
  x: usize,
  y: usize,
  below: usize,
  above: usize,
): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const rowBytes = pointerAt(grid, GRID_ROW_BYTES);
  const lastRow = rowBytes * pointerAt(grid, GRID_HEIGHT);
  const lastColumn = pointerAt(grid, GRID_WIDTH) * 8;
  const hasDepth = !isFlat(grid);
  const values = field + plane;
  const first = isCommon ? pointerAt(pointerAt(chunk, CHUNK_GASES), GAS_AMOUNTS) + plane : 0;
  const second = isCommon ? pointerAt(pointerAt(chunk, CHUNK_GASES), GAS_BYTES + GAS_AMOUNTS) + plane : 0;
  const cells = pointerAt(chunk, CHUNK_CELLS) + (plane >> 1);
  const safeEnergy = v128.load64_splat(grid, GRID_SAFE_ENERGY);
  let suspects = zero();
  for (let row = rowBytes; row <= lastRow; row += rowBytes) {
    for (let at = row + 8; at <= row + lastColumn; at += 16) {
      const energy = applyAt(0, values + at, x + at, y + at, rowBytes, below + at, above + at, hasDepth);
      if (!isCommon) continue;
      applyAt(1, first + at, x + at, y + at, rowBytes, below + at, above + at, hasDepth);
      applyAt(2, second + at, x + at, y + at, rowBytes, below + at, above + at, hasDepth);
      suspects = v128.or(suspects, mayNeedEmptying(energy, safeEnergy, v128.load32x2_s(cells + (at >> 1))));
    }
  }
  return !isCommon || anyLane(suspects);
}

function applyField(
  chunk: usize,
  plane: usize,
  field: usize,
  x: usize,
  y: usize,
  below: usize,
  above: usize,
): void {
  applyPlane(false, chunk, plane, field, x, y, below, above);
}

export function applyHeat(chunk: usize, plane: usize, x: usize, y: usize, below: usize, above: usize): void {
  applyField(chunk, plane, pointerAt(chunk, CHUNK_ENERGY), x, y, below, above);
}

/** Returns whether a voxel may need emptying. */
export function applyGas(chunk: usize, plane: usize, x: usize, y: usize, below: usize, above: usize): bool {
  if (isCommonChunk(chunk))
    return applyPlane(true, chunk, plane, pointerAt(chunk, CHUNK_ENERGY), x, y, below, above);
  applyHeat(chunk, plane, x, y, below, above);
  const sheet = pointerAt(pointerAt(chunk, CHUNK_GRID), GRID_SHEET_BYTES);
  for (
    let gas = pointerAt(chunk, CHUNK_GASES), at = sheet;
    gas < gasesEnd(chunk);
    gas += GAS_BYTES, at += sheet
  ) {
    applyField(chunk, plane, pointerAt(gas, GAS_AMOUNTS), x + at, y + at, below + at, above + at);
  }
  return true;
}
