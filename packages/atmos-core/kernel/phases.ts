// A phase walks up through a chunk with two planes derived at a time. It writes a plane's stored state only
// after the plane above has been derived, so every face sees the state from before the phase.
import {
  CHUNK_ENERGY,
  CHUNK_FLAGS,
  CHUNK_FLOW,
  CHUNK_GAS_COUNT,
  CHUNK_GASES,
  CHUNK_GRID,
  FLAG_CHANGED,
  FLAG_EMPTIED,
  FLAG_LIMITED,
  FLAG_OVERFLOWED,
  GAS_AMOUNTS,
  GAS_BYTES,
  GRID_ARRAY_BYTES,
  GRID_DEPTH,
  GRID_HEIGHT,
  GRID_PLANE_BYTES,
  GRID_ROW_BYTES,
  GRID_SHEET_BYTES,
  GRID_WIDTH,
} from '../src/storage/records';
import { derivePlane, FOR_CONDUCTION, FOR_REQUESTS, FOR_TRANSPORT } from './derive';
import { sweepFaces } from './faces';
import { limitPlane } from './limiter';
import { firstPlaneOf, gasesEnd, isFlat, pointerAt } from './records';
import { cleanPlane } from './vacuum';

// The dispatchers below give each purpose a loop of its own, with the other purposes' branches compiled out.

function derive(purpose: i32, chunk: usize, plane: usize, set: usize): bool {
  if (purpose === FOR_REQUESTS) return derivePlane(FOR_REQUESTS, chunk, plane, set);
  if (purpose === FOR_TRANSPORT) return derivePlane(FOR_TRANSPORT, chunk, plane, set);
  return derivePlane(FOR_CONDUCTION, chunk, plane, set);
}

function sweep(purpose: i32, chunk: usize, axis: i32, a: usize, b: usize, flow: usize, out: usize): bool {
  if (purpose === FOR_REQUESTS) return sweepFaces(FOR_REQUESTS, chunk, axis, a, b, flow, out);
  if (purpose === FOR_TRANSPORT) return sweepFaces(FOR_TRANSPORT, chunk, axis, a, b, flow, out);
  return sweepFaces(FOR_CONDUCTION, chunk, axis, a, b, flow, out);
}

/** Adds what came in to a plane of one field, and subtracts what left. All are whole numbers, so this is exact. */
function applyCrossings(grid: usize, field: usize, x: usize, y: usize, below: usize, above: usize): void {
  const rowBytes = pointerAt(grid, GRID_ROW_BYTES);
  const lastRow = rowBytes * pointerAt(grid, GRID_HEIGHT);
  const lastColumn = pointerAt(grid, GRID_WIDTH) * 8;
  const hasDepth = !isFlat(grid);
  for (let row = rowBytes; row <= lastRow; row += rowBytes) {
    // In an odd row the spare lane scribbles on the halo, which is pulled again before anything reads it.
    for (let at = row + 8; at <= row + lastColumn; at += 16) {
      const alongX = f64x2.sub(v128.load(x + at - 8), v128.load(x + at));
      let gained = f64x2.add(alongX, f64x2.sub(v128.load(y + at - rowBytes), v128.load(y + at)));
      if (hasDepth) gained = f64x2.add(gained, f64x2.sub(v128.load(below + at), v128.load(above + at)));
      v128.store(field + at, f64x2.add(v128.load(field + at), gained));
    }
  }
}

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
  let flags = 0;

  const firstPlane = firstPlaneOf(grid);
  const endPlane = firstPlane + planeBytes * pointerAt(grid, GRID_DEPTH);
  if (derive(purpose, chunk, 0, here)) flags |= FLAG_OVERFLOWED;
  for (let plane: usize = 0; plane < endPlane; plane += planeBytes) {
    if (hasDepth) {
      if (derive(purpose, chunk, plane + planeBytes, next)) flags |= FLAG_OVERFLOWED;
      if (sweep(purpose, chunk, 2, here, next, flow + 2 * array + plane, above)) flags |= FLAG_CHANGED;
    }
    if (plane >= firstPlane) {
      const north = here + pointerAt(grid, GRID_ROW_BYTES);
      if (sweep(purpose, chunk, 0, here, here + 8, flow + plane, alongX)) flags |= FLAG_CHANGED;
      if (sweep(purpose, chunk, 1, here, north, flow + array + plane, alongY)) flags |= FLAG_CHANGED;
      if (purpose === FOR_REQUESTS) {
        if (limitPlane(grid, flow + plane, here + 2 * sheet)) flags |= FLAG_LIMITED;
      } else {
        applyCrossings(grid, pointerAt(chunk, CHUNK_ENERGY) + plane, alongX, alongY, below, above);
      }
      if (purpose === FOR_TRANSPORT) {
        for (
          let gas = pointerAt(chunk, CHUNK_GASES), at = sheet;
          gas < gasesEnd(chunk);
          gas += GAS_BYTES, at += sheet
        ) {
          applyCrossings(
            grid,
            pointerAt(gas, GAS_AMOUNTS) + plane,
            alongX + at,
            alongY + at,
            below + at,
            above + at,
          );
        }
        if (cleanPlane(chunk, plane, tally)) flags |= FLAG_CHANGED | FLAG_EMPTIED;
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
