// Sweeps over the faces of one plane that point along one axis. A face lies between a voxel of set `a` and
// the voxel at the same offset of set `b`, and is stored at `a`'s slot. Positive is from `a` to `b`.
import {
  CHUNK_GASES,
  CHUNK_GRID,
  GAS_BYTES,
  GAS_DIFFUSION,
  GAS_HEAT_CAPACITY,
  GRID_FLOW_GAIN,
  GRID_HEIGHT,
  GRID_ROW_BYTES,
  GRID_SHEET_BYTES,
  GRID_WIDTH,
} from '../src/storage/records';
import { FOR_REQUESTS, FOR_TRANSPORT } from './derive';
import { gasesEnd, pointerAt } from './records';
import { anyNonZero, conducted, diffused, requestedFlow, zero } from './rules';

/** The lesser of two voxels' values. Every rule scales with one, so a 0 in the spare lane of a row's end idles it. */
// @inline
function lesser(a: usize, b: usize, isHalf: bool): v128 {
  return f64x2.pmin(isHalf ? v128.load64_zero(a) : v128.load(a), v128.load(b));
}

// @inline
function drop(a: usize, b: usize): v128 {
  return f64x2.sub(v128.load(a), v128.load(b));
}

// @inline
function requestFaces(a: usize, b: usize, flow: usize, sheet: usize, gain: v128, isHalf: bool): v128 {
  const previous = v128.load(flow);
  v128.store(flow, requestedFlow(previous, lesser(a + sheet, b + sheet, isHalf), drop(a, b), gain));
  return previous;
}

// @inline
function transportFaces(
  a: usize,
  b: usize,
  flow: usize,
  out: usize,
  sheet: usize,
  firstGas: usize,
  lastGas: usize,
  isHalf: bool,
): v128 {
  const requested = v128.load(flow);
  const forward = f64x2.pmax(requested, zero());
  const backward = f64x2.sub(requested, forward);
  const smallerAmount = lesser(a, b, isHalf);
  let anyCarried = zero();
  let capacityForward = zero();
  let capacityBackward = zero();
  for (let gas = firstGas, field = sheet; gas < lastGas; gas += GAS_BYTES, field += sheet) {
    const fractionA = v128.load(a + sheet + field);
    const fractionB = v128.load(b + sheet + field);
    // One product is zero, so this picks the upwind side without a select.
    const carried = f64x2.trunc(f64x2.add(f64x2.mul(forward, fractionA), f64x2.mul(backward, fractionB)));
    const coefficient = v128.load64_splat(gas, GAS_DIFFUSION);
    const moved = f64x2.add(carried, diffused(coefficient, f64x2.sub(fractionA, fractionB), smallerAmount));
    v128.store(out + field, moved);
    const capacity = f64x2.mul(moved, v128.load64_splat(gas, GAS_HEAT_CAPACITY));
    anyCarried = v128.or(anyCarried, carried);
    capacityForward = f64x2.add(capacityForward, f64x2.pmax(capacity, zero()));
    capacityBackward = f64x2.add(capacityBackward, f64x2.pmin(capacity, zero()));
  }
  const energyForward = f64x2.mul(capacityForward, v128.load(a + sheet));
  v128.store(out, f64x2.trunc(f64x2.add(energyForward, f64x2.mul(capacityBackward, v128.load(b + sheet)))));
  v128.store(flow, v128.andnot(requested, f64x2.eq(anyCarried, zero())));
  return v128.or(anyCarried, v128.or(capacityForward, capacityBackward));
}

// @inline
function conductFaces(a: usize, b: usize, out: usize, sheet: usize, isHalf: bool): v128 {
  const moved = conducted(lesser(a, b, isHalf), drop(a + sheet, b + sheet));
  v128.store(out, moved);
  return moved;
}

/** Writes what crosses each face to the set `out` (energy, then each gas), and returns whether anything changed. */
// @inline
export function sweepFaces(
  purpose: i32,
  chunk: usize,
  axis: i32,
  a: usize,
  b: usize,
  flow: usize,
  out: usize,
): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const rowBytes = pointerAt(grid, GRID_ROW_BYTES);
  const gain = v128.load64_splat(grid, GRID_FLOW_GAIN);
  const firstGas = pointerAt(chunk, CHUNK_GASES);
  const lastGas = gasesEnd(chunk);
  // Along its own axis, a sweep starts in the halo to take in the seam.
  const firstColumn: usize = axis === 0 ? 0 : 8;
  const lastColumn = pointerAt(grid, GRID_WIDTH) * 8;
  const lastRow = rowBytes * pointerAt(grid, GRID_HEIGHT);
  let activity = zero();
  for (let row: usize = axis === 1 ? 0 : rowBytes; row <= lastRow; row += rowBytes) {
    const last = row + lastColumn;
    let at = row + firstColumn;
    for (; at < last; at += 16) {
      const changes = stepFaces(
        purpose,
        a + at,
        b + at,
        flow + at,
        out + at,
        sheet,
        gain,
        firstGas,
        lastGas,
        false,
      );
      activity = v128.or(activity, changes);
    }
    if (at === last) {
      const changes = stepFaces(
        purpose,
        a + at,
        b + at,
        flow + at,
        out + at,
        sheet,
        gain,
        firstGas,
        lastGas,
        true,
      );
      activity = v128.or(activity, changes);
    }
  }
  return anyNonZero(activity);
}

// @inline
function stepFaces(
  purpose: i32,
  a: usize,
  b: usize,
  flow: usize,
  out: usize,
  sheet: usize,
  gain: v128,
  firstGas: usize,
  lastGas: usize,
  isHalf: bool,
): v128 {
  if (purpose === FOR_REQUESTS) return requestFaces(a, b, flow, sheet, gain, isHalf);
  if (purpose === FOR_TRANSPORT) return transportFaces(a, b, flow, out, sheet, firstGas, lastGas, isHalf);
  return conductFaces(a, b, out, sheet, isHalf);
}
