// A substep's first phase: the velocity of every face of a chunk. It writes nothing that another chunk reads.

import { MAX_OUTFLOW, OVERFLOW_QUANTA } from '../../src/gas/model';
import {
  CHUNK_CELLS,
  CHUNK_DIVERGENCE,
  CHUNK_ENERGY,
  CHUNK_GASES,
  CHUNK_GRID,
  FLAG_CHANGED,
  FLAG_FLOWING,
  FLAG_LIMITED,
  FLAG_OVERFLOWED,
  FLAG_THIN,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_HEAT_CAPACITY,
  GRID_BRAKING,
  GRID_KEPT,
  GRID_LEAST_FRICTION,
  GRID_PLANE_BYTES,
  GRID_SAFE_ENERGY,
  GRID_SINGLES_BYTES,
  GRID_TOP_SPEED,
  GRID_WEIGHTS,
  SOLID,
} from '../../src/storage/records';
import {
  endPlaneOf,
  firstFaceOf,
  firstPlaneOf,
  gasesEnd,
  hasGravity,
  isFlat,
  lastVoxelOf,
  maskOf,
  openingsOf,
  pointerAt,
  strideOf,
  velocitiesOf,
} from '../records';
import { anyBit, anyLane, narrow, zero } from '../vectors';
import { heatAt, heavinessAt } from '../voxel';
import { limitPlane } from './limiter';
import {
  accelerate,
  driveOf,
  frictionOf,
  perCapacityOf,
  pressureOf,
  pressureScaleOf,
  rateOf,
  restrain,
  slowestOf,
  speedOf,
  stiffnessOf,
  throughBarrier,
  withWeight,
} from './rule';

// Scratch holds a field of singles for each of these. A solid has the rate 0, which closes its faces.
const DRIVE: usize = 0;
const RATE: usize = 1;
const SLOWEST: usize = 2;
const WEIGHT: usize = 3;

/** Fills the scratch fields, halo and all, and returns flags. */
function deriveVoxels(chunk: usize, scratch: usize): i32 {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const field = pointerAt(grid, GRID_SINGLES_BYTES);
  const firstGas = pointerAt(chunk, CHUNK_GASES);
  const lastGas = gasesEnd(chunk);
  const energies = pointerAt(chunk, CHUNK_ENERGY);
  const cells = pointerAt(chunk, CHUNK_CELLS);
  const divergences = pointerAt(chunk, CHUNK_DIVERGENCE);
  const pressureScale = pressureScaleOf(grid);
  const solid = i32x4.splat(SOLID);
  const weighs = hasGravity(grid);
  let largest = zero();
  let faintest = f32x4.splat(f32.MAX_VALUE);
  // Slot 0 is a corner that nothing reads, and slot 1 is aligned.
  for (let at: usize = 8, end = endPlaneOf(grid) + firstPlaneOf(grid); at < end; at += 32) {
    let amountLow = zero();
    let amountHigh = zero();
    let capacityLow = zero();
    let capacityHigh = zero();
    for (let gas = firstGas; gas < lastGas; gas += GAS_BYTES) {
      const held = pointerAt(gas, GAS_AMOUNTS) + at;
      const heatCapacity = v128.load64_splat(gas, GAS_HEAT_CAPACITY);
      const low = v128.load(held);
      const high = v128.load(held, 16);
      amountLow = f64x2.add(amountLow, low);
      amountHigh = f64x2.add(amountHigh, high);
      capacityLow = f64x2.add(capacityLow, f64x2.mul(low, heatCapacity));
      capacityHigh = f64x2.add(capacityHigh, f64x2.mul(high, heatCapacity));
    }
    const amount = narrow(amountLow, amountHigh);
    const energy = narrow(v128.load(energies + at), v128.load(energies + at, 16));
    const perCapacity = perCapacityOf(amount, narrow(capacityLow, capacityHigh));
    const pressure = pressureOf(energy, perCapacity, pressureScale);
    const stiffness = stiffnessOf(grid, pressure, perCapacity);
    const isSolid = i32x4.eq(v128.load(cells + (at >> 1)), solid);
    const out = scratch + (at >> 1);
    v128.store(out + DRIVE * field, driveOf(grid, pressure, stiffness, v128.load(divergences + (at >> 1))));
    v128.store(out + RATE * field, v128.andnot(rateOf(grid, stiffness), isSolid));
    v128.store(out + SLOWEST * field, slowestOf(grid, amount, energy));
    if (weighs) {
      const low = heavinessAt(chunk, at, amountLow, heatAt(chunk, at, capacityLow));
      const high = heavinessAt(chunk, at + 16, amountHigh, heatAt(chunk, at + 16, capacityHigh));
      v128.store(out + WEIGHT * field, f32x4.mul(stiffness, narrow(low, high)));
    }
    largest = f32x4.pmax(largest, f32x4.pmax(amount, energy));
    // A solid's mask is NaN, which `pmin` passes over.
    faintest = f32x4.pmin(faintest, v128.or(energy, isSolid));
  }
  const isOverflowing = anyLane(f32x4.gt(largest, f32x4.splat(f32(OVERFLOW_QUANTA))));
  // A substep takes at most five sixths of a voxel's energy.
  const isThin = anyLane(f32x4.lt(faintest, f32x4.splat(f32(8 * load<f64>(grid, GRID_SAFE_ENERGY) + 64))));
  return (isOverflowing ? FLAG_OVERFLOWED : 0) | (isThin ? FLAG_THIN : 0);
}

/** Updates one plane's faces along an axis. Returns FLAG_LIMITED if one is fast enough that it might need to be. */
function sweepFaces(chunk: usize, axis: i32, plane: usize, scratch: usize): i32 {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const field = pointerAt(grid, GRID_SINGLES_BYTES);
  const stride = strideOf(grid, axis) >> 1;
  const velocities = velocitiesOf(chunk, axis) + (plane >> 1);
  const openings = openingsOf(chunk, axis);
  const mask = maskOf(grid, axis);
  const drives = scratch + DRIVE * field + (plane >> 1);
  const rates = scratch + RATE * field + (plane >> 1);
  const slowests = scratch + SLOWEST * field + (plane >> 1);
  const weighs = load<f32>(grid + 4 * axis, GRID_WEIGHTS) !== 0;
  const kept = v128.load32_splat(grid, GRID_KEPT);
  const braking = v128.load32_splat(grid, GRID_BRAKING);
  const topSpeed = v128.load32_splat(grid, GRID_TOP_SPEED);
  const leastFriction = v128.load32_splat(grid, GRID_LEAST_FRICTION);
  let before = zero();
  let fastest = zero();
  for (let at = firstFaceOf(grid, axis) >> 1, last = lastVoxelOf(grid) >> 1; at <= last; at += 16) {
    const next = at + stride;
    let drop = f32x4.sub(v128.load(drives + at), v128.load(drives + next));
    if (weighs) {
      const weights = drives + (WEIGHT - DRIVE) * field;
      drop = withWeight(grid, axis, drop, v128.load(weights + at), v128.load(weights + next));
    }
    const rate = f32x4.pmin(v128.load(rates + at), v128.load(rates + next));
    const push = f32x4.mul(rate, drop);
    const old = v128.load(velocities + at);
    const velocity = v128.and(
      restrain(
        accelerate(old, push, kept, braking),
        frictionOf(rate, leastFriction),
        openings ? throughBarrier(topSpeed, v128.load(openings + (plane >> 1) + at), push) : topSpeed,
        v128.load(slowests + at),
        v128.load(slowests + next),
      ),
      v128.load(mask + at),
    );
    v128.store(velocities + at, velocity);
    before = v128.or(before, old);
    fastest = f32x4.pmax(fastest, speedOf(velocity));
  }
  const isFast = anyLane(f32x4.gt(fastest, f32x4.splat(f32(MAX_OUTFLOW / 6.1))));
  const flags = (anyBit(before) ? FLAG_CHANGED : 0) | (isFast ? FLAG_LIMITED : 0);
  return anyBit(fastest) ? flags | FLAG_CHANGED | FLAG_FLOWING : flags;
}

/** Returns flags. */
export function requestFlow(chunk: usize, scratch: usize): i32 {
  const grid = pointerAt(chunk, CHUNK_GRID);
  let flags = deriveVoxels(chunk, scratch);
  let below = isFlat(grid) ? 0 : sweepFaces(chunk, 2, 0, scratch);
  flags |= below & ~FLAG_LIMITED;
  for (let plane = firstPlaneOf(grid); plane < endPlaneOf(grid); plane += pointerAt(grid, GRID_PLANE_BYTES)) {
    const above = isFlat(grid) ? 0 : sweepFaces(chunk, 2, plane, scratch);
    const found = below | above | sweepFaces(chunk, 0, plane, scratch) | sweepFaces(chunk, 1, plane, scratch);
    flags |= found & ~FLAG_LIMITED;
    if (found & FLAG_LIMITED && limitPlane(chunk, plane)) flags |= FLAG_LIMITED;
    below = above;
  }
  return flags;
}
