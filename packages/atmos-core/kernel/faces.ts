// Sweeps over the faces of one plane that point along one axis. A face lies between a voxel of set `a` and
// the voxel at the same offset of set `b`, and is stored at `a`'s slot. Positive is from `a` to `b`.
// Each gas moves m = trunc(q·x upwind) + its diffusion, and energy moves Σ m·Cv·T, with T of the side that m left.
import {
  CHUNK_BARRIERS,
  CHUNK_FLOW,
  CHUNK_GASES,
  CHUNK_GRID,
  COMMON_SHEET_BYTES,
  GAS_BYTES,
  GAS_DIFFUSION,
  GAS_HEAT_CAPACITY,
  GRID_FLOW_GAIN,
  GRID_HEIGHT,
  GRID_ROW_BYTES,
  GRID_SHEET_BYTES,
  GRID_WIDTH,
} from '../src/storage/records';
import { capacityAcrossBarrier } from './barriers';
import { FOR_CONDUCTION, FOR_REQUESTS, FOR_TRANSPORT } from './derive';
import { gasesEnd, pointerAt } from './records';
import { anyNonZero, conducted, diffused, diffusionWanted, pairDiffuses, requestedFlow, zero } from './rules';
import { isCommonChunk, loadSheet } from './sheets';

/** The lesser of two voxels' values. Every rule scales with one, so a 0 in the spare lane of a row's end idles it. */
// @inline
function lesser(a: v128, b: v128, isHalf: bool): v128 {
  return f64x2.pmin(isHalf ? f64x2.replace_lane(a, 1, 0) : a, b);
}

/** `toBarriers` leads from a face's flow to its open fraction, and is 0 in a chunk without barriers. */
// @inline
function opened(value: v128, flow: usize, toBarriers: usize): v128 {
  return toBarriers ? f64x2.mul(value, v128.load(flow + toBarriers)) : value;
}

// @inline
function requestFaces(
  a: usize,
  b: usize,
  flow: usize,
  sheet: usize,
  gain: v128,
  toBarriers: usize,
  isCommon: bool,
  isHalf: bool,
): v128 {
  const previous = v128.load(flow);
  const perPascal = lesser(loadSheet(a, 1, sheet, isCommon), loadSheet(b, 1, sheet, isCommon), isHalf);
  v128.store(
    flow,
    requestedFlow(previous, opened(perPascal, flow, toBarriers), f64x2.sub(v128.load(a), v128.load(b)), gain),
  );
  return previous;
}

/** With one of `forward` and `backward` zero, this picks the upwind side without a select. */
// @inline
function fromUpwind(forward: v128, backward: v128, a: v128, b: v128): v128 {
  return f64x2.trunc(f64x2.add(f64x2.mul(forward, a), f64x2.mul(backward, b)));
}

// @inline
function transportFaces(
  a: usize,
  b: usize,
  flow: usize,
  out: usize,
  sheet: usize,
  chunk: usize,
  toBarriers: usize,
  isHalf: bool,
): v128 {
  const firstGas = pointerAt(chunk, CHUNK_GASES);
  const lastGas = gasesEnd(chunk);
  const smallerAmount = opened(lesser(v128.load(a), v128.load(b), isHalf), flow, toBarriers);
  let most = zero();
  let least = zero();
  for (let gas = firstGas, field = sheet; gas < lastGas; gas += GAS_BYTES, field += sheet) {
    const drop = f64x2.sub(v128.load(a + sheet + field), v128.load(b + sheet + field));
    const moved = diffused(v128.load64_splat(gas, GAS_DIFFUSION), drop, smallerAmount);
    v128.store(out + field, moved);
    most = f64x2.pmax(most, moved);
    least = f64x2.pmin(least, moved);
  }
  const isExchange = f64x2.lt(f64x2.mul(most, least), zero());
  const requested = v128.load(flow);
  const forward = f64x2.pmax(requested, zero());
  const backward = f64x2.sub(requested, forward);
  let anyCarried = zero();
  let capacityForward = zero();
  let capacityBackward = zero();
  for (let gas = firstGas, field = sheet; gas < lastGas; gas += GAS_BYTES, field += sheet) {
    const carried = fromUpwind(forward, backward, v128.load(a + sheet + field), v128.load(b + sheet + field));
    const moved = f64x2.add(carried, v128.and(v128.load(out + field), isExchange));
    v128.store(out + field, moved);
    const capacity = f64x2.mul(moved, v128.load64_splat(gas, GAS_HEAT_CAPACITY));
    anyCarried = v128.or(anyCarried, carried);
    capacityForward = f64x2.add(capacityForward, f64x2.pmax(capacity, zero()));
    capacityBackward = f64x2.add(capacityBackward, f64x2.pmin(capacity, zero()));
  }
  v128.store(out, fromUpwind(capacityForward, capacityBackward, v128.load(a + sheet), v128.load(b + sheet)));
  v128.store(flow, v128.and(requested, f64x2.ne(anyCarried, zero())));
  return v128.or(anyCarried, v128.or(capacityForward, capacityBackward));
}

/** `transportFaces` for the common case. It must give the same bits. */
// @inline
function transportPairFaces(
  a: usize,
  b: usize,
  flow: usize,
  out: usize,
  gases: usize,
  toBarriers: usize,
  isHalf: bool,
): v128 {
  const smallerAmount = opened(lesser(v128.load(a), v128.load(b), isHalf), flow, toBarriers);
  const requested = v128.load(flow);
  const forward = f64x2.pmax(requested, zero());
  const backward = f64x2.sub(requested, forward);

  const firstA = loadSheet(a, 2, 0, true);
  const firstB = loadSheet(b, 2, 0, true);
  const firstCarried = fromUpwind(forward, backward, firstA, firstB);
  const firstDrop = f64x2.sub(firstA, firstB);
  const secondA = loadSheet(a, 3, 0, true);
  const secondB = loadSheet(b, 3, 0, true);
  const secondCarried = fromUpwind(forward, backward, secondA, secondB);
  const secondDrop = f64x2.sub(secondA, secondB);
  const anyCarried = v128.or(firstCarried, secondCarried);
  v128.store(flow, v128.and(requested, f64x2.ne(anyCarried, zero())));

  const firstDiffused = diffusionWanted(v128.load64_splat(gases, GAS_DIFFUSION), firstDrop, smallerAmount);
  const secondDiffused = diffusionWanted(
    v128.load64_splat(gases, GAS_BYTES + GAS_DIFFUSION),
    secondDrop,
    smallerAmount,
  );
  const isExchange = pairDiffuses(firstDrop, secondDrop, firstDiffused, secondDiffused);
  const firstMoved = f64x2.add(firstCarried, v128.and(firstDiffused, isExchange));
  const secondMoved = f64x2.add(secondCarried, v128.and(secondDiffused, isExchange));
  v128.store(out, firstMoved, COMMON_SHEET_BYTES);
  v128.store(out, secondMoved, 2 * COMMON_SHEET_BYTES);
  const firstCapacity = f64x2.mul(firstMoved, v128.load64_splat(gases, GAS_HEAT_CAPACITY));
  const secondCapacity = f64x2.mul(secondMoved, v128.load64_splat(gases, GAS_BYTES + GAS_HEAT_CAPACITY));
  const capacityForward = f64x2.add(f64x2.pmax(firstCapacity, zero()), f64x2.pmax(secondCapacity, zero()));
  const capacityBackward = f64x2.add(f64x2.pmin(firstCapacity, zero()), f64x2.pmin(secondCapacity, zero()));
  v128.store(
    out,
    fromUpwind(capacityForward, capacityBackward, loadSheet(a, 1, 0, true), loadSheet(b, 1, 0, true)),
  );
  return v128.or(anyCarried, isExchange);
}

// @inline
function conductFaces(
  a: usize,
  b: usize,
  flow: usize,
  out: usize,
  sheet: usize,
  chunk: usize,
  toBarriers: usize,
  isHalf: bool,
): v128 {
  const drop = f64x2.sub(v128.load(a + sheet), v128.load(b + sheet));
  let capacity = lesser(v128.load(a), v128.load(b), isHalf);
  if (toBarriers) capacity = capacityAcrossBarrier(pointerAt(chunk, CHUNK_GRID), flow + toBarriers, capacity);
  const moved = conducted(capacity, drop);
  v128.store(out, moved);
  return moved;
}

// @inline
function sweepFaces(
  purpose: i32,
  isCommon: bool,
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
  const gases = pointerAt(chunk, CHUNK_GASES);
  const barriers = pointerAt(chunk, CHUNK_BARRIERS);
  const toBarriers = barriers ? barriers - pointerAt(chunk, CHUNK_FLOW) : 0;
  // Along its own axis, a sweep starts in the halo to take in the seam.
  const firstColumn: usize = axis === 0 ? 0 : 8;
  const lastColumn = pointerAt(grid, GRID_WIDTH) * 8;
  const lastRow = rowBytes * pointerAt(grid, GRID_HEIGHT);
  let activity = zero();
  for (let row: usize = axis === 1 ? 0 : rowBytes; row <= lastRow; row += rowBytes) {
    const start = row + firstColumn;
    const last = flow + row + lastColumn;
    let from = a + start;
    let to = b + start;
    let face = flow + start;
    let result = out + start;
    for (; face < last; from += 16, to += 16, face += 16, result += 16) {
      activity = v128.or(
        activity,
        stepFaces(purpose, isCommon, false, chunk, gases, from, to, face, result, sheet, gain, toBarriers),
      );
    }
    if (face === last) {
      activity = v128.or(
        activity,
        stepFaces(purpose, isCommon, true, chunk, gases, from, to, face, result, sheet, gain, toBarriers),
      );
    }
  }
  return anyNonZero(activity);
}

// @inline
function stepFaces(
  purpose: i32,
  isCommon: bool,
  isHalf: bool,
  chunk: usize,
  gases: usize,
  a: usize,
  b: usize,
  flow: usize,
  out: usize,
  sheet: usize,
  gain: v128,
  toBarriers: usize,
): v128 {
  if (purpose === FOR_REQUESTS) return requestFaces(a, b, flow, sheet, gain, toBarriers, isCommon, isHalf);
  if (purpose === FOR_CONDUCTION) return conductFaces(a, b, flow, out, sheet, chunk, toBarriers, isHalf);
  if (isCommon) return transportPairFaces(a, b, flow, out, gases, toBarriers, isHalf);
  return transportFaces(a, b, flow, out, sheet, chunk, toBarriers, isHalf);
}

/** Writes what crosses each face to the set `out` (energy, then each gas), and returns whether anything changed. */
type Sweep = (chunk: usize, axis: i32, a: usize, b: usize, flow: usize, out: usize) => bool;

/** Each case is a function of its own, which leaves its loop all the registers. */
export function sweepFor(purpose: i32, target: usize): Sweep {
  if (purpose === FOR_CONDUCTION) {
    return (chunk, axis, a, b, flow, out) => sweepFaces(FOR_CONDUCTION, false, chunk, axis, a, b, flow, out);
  }
  if (purpose === FOR_REQUESTS && isCommonChunk(target)) {
    return (chunk, axis, a, b, flow, out) => sweepFaces(FOR_REQUESTS, true, chunk, axis, a, b, flow, out);
  }
  if (purpose === FOR_REQUESTS) {
    return (chunk, axis, a, b, flow, out) => sweepFaces(FOR_REQUESTS, false, chunk, axis, a, b, flow, out);
  }
  if (isCommonChunk(target)) {
    return (chunk, axis, a, b, flow, out) => sweepFaces(FOR_TRANSPORT, true, chunk, axis, a, b, flow, out);
  }
  return (chunk, axis, a, b, flow, out) => sweepFaces(FOR_TRANSPORT, false, chunk, axis, a, b, flow, out);
}
