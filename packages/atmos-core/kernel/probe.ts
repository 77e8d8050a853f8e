// The wake test: the rules of flow and mixing, tried on one seam with nothing written. A sleeping chunk is at a fixed
// point, so it may sleep on exactly while its seams would carry nothing. Only the first lane of each vector counts.
// Voxel `a` of chunk `low` is on the negative side of the face, and `b` of `high` on the positive.

import {
  CHUNK_CELLS,
  CHUNK_DIVERGENCE,
  CHUNK_ENERGY,
  CHUNK_GASES,
  CHUNK_GRID,
  CHUNK_NEIGHBORS,
  GAS_BYTES,
  GAS_ID,
  GRID_LEAST_FRICTION,
  GRID_SIDES,
  GRID_TOP_SPEED,
  PHASE_DIFFUSE,
  PHASE_REQUEST,
  SIDE_BYTES,
  SIDE_COUNT,
  SIDE_LIST,
  SIDE_TO_NEIGHBOR,
  SOLID,
} from '../src/storage/records';
import {
  driveOf,
  frictionOf,
  perCapacityOf,
  pressureOf,
  pressureScaleOf,
  rateOf,
  restrain,
  slowestOf,
  stiffnessOf,
  throughBarrier,
  withWeight,
} from './flow/rule';
import {
  barrierConductance,
  conducted,
  diffused,
  gasConductance,
  isExchange,
  isSteep,
  unlayered,
} from './mixing/rule';
import { findAmounts, gasesEnd, hasGravity, openingsOf, pointerAt } from './records';
import { loadWidened, narrow, one, share, zero } from './vectors';
import { amountAt, capacityAt, heatAt, heavinessAt, temperatureOf } from './voxel';

/** A voxel's drive, rate, slowest velocity and weight, one in each lane. */
function deriveVoxel(chunk: usize, at: usize): v128 {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const exactAmount = amountAt(chunk, at);
  const capacity = capacityAt(chunk, at);
  const amount = narrow(exactAmount, zero());
  const energy = narrow(v128.load(pointerAt(chunk, CHUNK_ENERGY) + at), zero());
  const perCapacity = perCapacityOf(amount, narrow(capacity, zero()));
  const pressure = pressureOf(energy, perCapacity, pressureScaleOf(grid));
  const stiffness = stiffnessOf(grid, pressure, perCapacity);
  const divergence = v128.load32_zero(pointerAt(chunk, CHUNK_DIVERGENCE) + (at >> 1));
  const heaviness = hasGravity(grid) ? narrow(heavinessOf(chunk, at), zero()) : zero();
  return v128.shuffle<i64>(
    v128.shuffle<f32>(driveOf(grid, pressure, stiffness, divergence), rateOf(grid, stiffness), 0, 4, 0, 4),
    v128.shuffle<f32>(slowestOf(grid, amount, energy), f32x4.mul(stiffness, heaviness), 0, 4, 0, 4),
    0,
    2,
  );
}

function heavinessOf(chunk: usize, at: usize): v128 {
  return heavinessAt(chunk, at, amountAt(chunk, at), heatAt(chunk, at, capacityAt(chunk, at)));
}

function wouldFlow(low: usize, a: usize, high: usize, b: usize, axis: i32, opening: usize): bool {
  const grid = pointerAt(low, CHUNK_GRID);
  const first = deriveVoxel(low, a);
  const second = deriveVoxel(high, b);
  const drop = withWeight(
    grid,
    axis,
    f32x4.sub(first, second),
    f32x4.splat(f32x4.extract_lane(first, 3)),
    f32x4.splat(f32x4.extract_lane(second, 3)),
  );
  const rate = f32x4.splat(f32x4.extract_lane(f32x4.pmin(first, second), 1));
  // A sleeping chunk's faces are still, so the push is all the velocity that there is.
  const push = f32x4.mul(rate, drop);
  const topSpeed = v128.load32_splat(grid, GRID_TOP_SPEED);
  const velocity = restrain(
    push,
    frictionOf(rate, v128.load32_splat(grid, GRID_LEAST_FRICTION)),
    opening ? throughBarrier(topSpeed, v128.load32_zero(opening), push) : topSpeed,
    f32x4.splat(f32x4.extract_lane(first, 2)),
    f32x4.splat(f32x4.extract_lane(second, 2)),
  );
  return f32x4.extract_lane(velocity, 0) !== 0;
}

function mixingShare(low: usize, a: usize, high: usize, b: usize, axis: i32, opening: usize): v128 {
  const grid = pointerAt(low, CHUNK_GRID);
  const open = opening ? loadWidened(opening) : one();
  return hasGravity(grid)
    ? f64x2.mul(open, unlayered(grid, axis, heavinessOf(low, a), heavinessOf(high, b)))
    : open;
}

function fractionOf(chunk: usize, at: usize, gas: usize, each: v128): v128 {
  const amounts = findAmounts(chunk, load<i32>(gas, GAS_ID));
  return amounts ? f64x2.mul(v128.load(amounts + at), each) : zero();
}

/** The awake chunk has been given an array for every gas at its open seams, so its list is complete. */
function wouldDiffuse(awake: usize, low: usize, a: usize, high: usize, b: usize, mixing: v128): bool {
  const amountA = amountAt(low, a);
  const amountB = amountAt(high, b);
  const amount = f64x2.mul(f64x2.pmin(amountA, amountB), mixing);
  const eachA = share(one(), amountA);
  const eachB = share(one(), amountB);
  let steepMoves = zero();
  let forward = zero();
  let backward = zero();
  for (let gas = pointerAt(awake, CHUNK_GASES); gas < gasesEnd(awake); gas += GAS_BYTES) {
    const here = fractionOf(low, a, gas, eachA);
    const there = fractionOf(high, b, gas, eachB);
    const moved = diffused(gas, here, there, amount);
    steepMoves = v128.or(steepMoves, v128.and(moved, isSteep(here, there)));
    forward = f64x2.pmax(forward, moved);
    backward = f64x2.pmin(backward, moved);
  }
  return i64x2.extract_lane(isExchange(steepMoves, forward, backward), 0) !== 0;
}

function wouldConduct(low: usize, a: usize, high: usize, b: usize, mixing: v128, opening: usize): bool {
  const grid = pointerAt(low, CHUNK_GRID);
  const capacityA = capacityAt(low, a);
  const capacityB = capacityAt(high, b);
  const throughGas = gasConductance(grid, capacityA, capacityB);
  let conductance = f64x2.mul(throughGas, mixing);
  if (opening) conductance = f64x2.add(conductance, barrierConductance(grid, opening, throughGas));
  const drop = f64x2.sub(temperatureOf(heatAt(low, a, capacityA)), temperatureOf(heatAt(high, b, capacityB)));
  return f64x2.extract_lane(conducted(conductance, drop), 0) !== 0;
}

/** Whether the next request, diffusion or conduction would do anything on the seam to a sleeping neighbour. */
export function disturbsNeighbor(chunk: usize, sideIndex: i32, phase: i32): bool {
  const side = pointerAt(chunk, CHUNK_GRID) + GRID_SIDES + sideIndex * SIDE_BYTES;
  const neighbor = pointerAt(chunk, CHUNK_NEIGHBORS + 4 * sideIndex);
  const axis = sideIndex >> 1;
  const isLow = (sideIndex & 1) === 1;
  const low = isLow ? chunk : neighbor;
  const high = isLow ? neighbor : chunk;
  const openings = openingsOf(low, axis);
  const start = pointerAt(side, SIDE_LIST);
  for (let entry = start, end = start + pointerAt(side, SIDE_COUNT) * 4; entry < end; entry += 4) {
    const own = load<usize>(entry);
    const facing = own + pointerAt(side, SIDE_TO_NEIGHBOR);
    const a = isLow ? own : facing;
    const b = isLow ? facing : own;
    if (load<i32>(pointerAt(low, CHUNK_CELLS) + (a >> 1)) === SOLID) continue;
    if (load<i32>(pointerAt(high, CHUNK_CELLS) + (b >> 1)) === SOLID) continue;
    const opening = openings ? openings + (a >> 1) : 0;
    if (phase === PHASE_REQUEST) {
      if (wouldFlow(low, a, high, b, axis, opening)) return true;
      continue;
    }
    const mixing = mixingShare(low, a, high, b, axis, opening);
    if (
      phase === PHASE_DIFFUSE
        ? wouldDiffuse(chunk, low, a, high, b, mixing)
        : wouldConduct(low, a, high, b, mixing, opening)
    )
      return true;
  }
  return false;
}
