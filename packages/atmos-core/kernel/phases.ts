// A phase walks up through a chunk with two planes derived at a time. It writes a plane's stored state only
// after the plane above has been derived, so every face sees the state from before the phase.
import {
  CHUNK_FLAGS,
  CHUNK_FLOW,
  CHUNK_GAS_COUNT,
  CHUNK_GRID,
  FLAG_CHANGED,
  FLAG_EMPTIED,
  FLAG_LIMITED,
  FLAG_OVERFLOWED,
  GRID_ARRAY_BYTES,
  GRID_DEPTH,
  GRID_PLANE_BYTES,
  GRID_ROW_BYTES,
  GRID_SHEET_BYTES,
} from '../src/storage/records';
import { applyGas, applyHeat } from './apply';
import { deriveFor, FOR_CONDUCTION, FOR_REQUESTS } from './derive';
import { sweepFor } from './faces';
import { limitPlane } from './limiter';
import { firstPlaneOf, isFlat, pointerAt } from './records';
import { cleanPlane } from './vacuum';

export function runPhase(purpose: i32, chunk: usize, scratch: usize, tally: usize): void {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const planeBytes = pointerAt(grid, GRID_PLANE_BYTES);
  const array = pointerAt(grid, GRID_ARRAY_BYTES);
  const flow = pointerAt(chunk, CHUNK_FLOW);
  const hasDepth = !isFlat(grid);
  const setBytes = sheet * (2 + pointerAt(chunk, CHUNK_GAS_COUNT));
  let here = scratch;
  let next = scratch + setBytes;
  const alongX = scratch + 2 * setBytes;
  const alongY = scratch + 3 * setBytes;
  let below = scratch + 4 * setBytes;
  let above = scratch + 5 * setBytes;
  const derive = deriveFor(purpose, chunk);
  const sweep = sweepFor(purpose, chunk);
  let flags = 0;

  const firstPlane = firstPlaneOf(grid);
  const endPlane = firstPlane + planeBytes * pointerAt(grid, GRID_DEPTH);
  if (derive(chunk, 0, here)) flags |= FLAG_OVERFLOWED;
  for (let plane: usize = 0; plane < endPlane; plane += planeBytes) {
    if (hasDepth) {
      if (derive(chunk, plane + planeBytes, next)) flags |= FLAG_OVERFLOWED;
      if (sweep(chunk, 2, here, next, flow + 2 * array + plane, above)) flags |= FLAG_CHANGED;
    }
    if (plane >= firstPlane) {
      const north = here + pointerAt(grid, GRID_ROW_BYTES);
      if (sweep(chunk, 0, here, here + 8, flow + plane, alongX)) flags |= FLAG_CHANGED;
      if (sweep(chunk, 1, here, north, flow + array + plane, alongY)) flags |= FLAG_CHANGED;
      if (purpose === FOR_REQUESTS) {
        if (limitPlane(grid, flow + plane, here + 2 * sheet)) flags |= FLAG_LIMITED;
      } else if (purpose === FOR_CONDUCTION) {
        applyHeat(chunk, plane, alongX, alongY, below, above);
      } else if (applyGas(chunk, plane, alongX, alongY, below, above) && cleanPlane(chunk, plane, tally)) {
        flags |= FLAG_CHANGED | FLAG_EMPTIED;
      }
    }
    const spareSet = here;
    here = next;
    next = spareSet;
    const spareCrossings = below;
    below = above;
    above = spareCrossings;
  }
  store<i32>(chunk, load<i32>(chunk, CHUNK_FLAGS) | flags, CHUNK_FLAGS);
}
