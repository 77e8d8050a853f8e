// A step walks up through a chunk with two planes derived at a time. It writes a plane's stored state only after the
// plane above has been derived, so every face sees the state from before the step.

import {
  CHUNK_ENERGY,
  CHUNK_GAS_COUNT,
  CHUNK_GASES,
  CHUNK_GRID,
  GAS_AMOUNTS,
  GAS_BYTES,
  GRID_PLANE_BYTES,
  GRID_ROW_BYTES,
  GRID_SHEET_BYTES,
  SCRATCH_SHEETS,
} from '../../src/storage/records';
import {
  endPlaneOf,
  firstPlaneOf,
  firstVoxelOf,
  gasesEnd,
  isFlat,
  lastVoxelOf,
  pointerAt,
  strideOf,
} from '../records';
import { conductFaces, derivePlane, diffuseFaces } from './faces';

// @inline
function gained(entering: usize, leaving: usize): v128 {
  return f64x2.sub(v128.load(entering), v128.load(leaving));
}

/** Adds what came in to each voxel of a plane, and subtracts what left. All are whole numbers, so this is exact. */
function applyField(grid: usize, values: usize, x: usize, y: usize, below: usize, above: usize): void {
  const rowBytes = pointerAt(grid, GRID_ROW_BYTES);
  const hasDepth = !isFlat(grid);
  for (let at = firstVoxelOf(grid), last = lastVoxelOf(grid); at <= last; at += 16) {
    let change = f64x2.add(gained(x + at - 8, x + at), gained(y + at - rowBytes, y + at));
    if (hasDepth) change = f64x2.add(change, gained(below + at, above + at));
    v128.store(values + at, f64x2.add(v128.load(values + at), change));
  }
}

function sweep(
  isDiffusion: bool,
  chunk: usize,
  axis: i32,
  plane: usize,
  a: usize,
  b: usize,
  out: usize,
): bool {
  return isDiffusion
    ? diffuseFaces(chunk, axis, plane, a, b, out)
    : conductFaces(chunk, axis, plane, a, b, out);
}

/** One step of diffusion or of conduction. Returns whether anything crossed. */
export function mix(isDiffusion: bool, chunk: usize, scratch: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const planeBytes = pointerAt(grid, GRID_PLANE_BYTES);
  const setBytes = sheet * (pointerAt(chunk, CHUNK_GAS_COUNT) + SCRATCH_SHEETS);
  let here = scratch;
  let next = scratch + setBytes;
  const x = scratch + 2 * setBytes;
  const y = scratch + 3 * setBytes;
  let below = scratch + 4 * setBytes;
  let above = scratch + 5 * setBytes;
  let hasCrossed = false;

  derivePlane(isDiffusion, chunk, 0, here);
  for (let plane: usize = 0; plane < endPlaneOf(grid); plane += planeBytes) {
    if (!isFlat(grid)) {
      derivePlane(isDiffusion, chunk, plane + planeBytes, next);
      if (sweep(isDiffusion, chunk, 2, plane, here, next, above)) hasCrossed = true;
    }
    if (plane >= firstPlaneOf(grid)) {
      if (sweep(isDiffusion, chunk, 0, plane, here, here + 8, x)) hasCrossed = true;
      if (sweep(isDiffusion, chunk, 1, plane, here, here + strideOf(grid, 1), y)) hasCrossed = true;
      if (hasCrossed) applyField(grid, pointerAt(chunk, CHUNK_ENERGY) + plane, x, y, below, above);
      const lastGas = isDiffusion && hasCrossed ? gasesEnd(chunk) : 0;
      for (
        let gas = pointerAt(chunk, CHUNK_GASES), at = sheet;
        gas < lastGas;
        gas += GAS_BYTES, at += sheet
      ) {
        applyField(grid, pointerAt(gas, GAS_AMOUNTS) + plane, x + at, y + at, below + at, above + at);
      }
    }
    const spareSet = here;
    here = next;
    next = spareSet;
    const spareCrossings = below;
    below = above;
    above = spareCrossings;
  }
  return hasCrossed;
}
