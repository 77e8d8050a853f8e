// One plane of stored state becomes a "set" of scratch planes, which stays in the cache. A face lies between a voxel
// of set `a` and the voxel at the same offset of set `b`. What crosses it, from `a` to `b`, goes to the set `out`:
// energy, and then each gas.

import {
  CHUNK_GASES,
  CHUNK_GRID,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_HEAT_CAPACITY,
  GRID_SHEET_BYTES,
  SCRATCH_SHEETS,
} from '../../src/storage/records';
import {
  firstFaceOf,
  gasesEnd,
  hasGravity,
  lastVoxelOf,
  maskOf,
  openingsOf,
  pointerAt,
  strideOf,
} from '../records';
import { anyLane, anyNonZero, loadWidened, one, share, zero } from '../vectors';
import { heatAt, heavinessAt, temperatureOf } from '../voxel';
import {
  barrierConductance,
  conducted,
  diffused,
  gasConductance,
  isExchange,
  isSteep,
  unlayered,
} from './rule';

// A derived set has these planes, and for diffusion each gas's mole fraction after them.
/** The amount for diffusion, and the heat capacity for conduction. */
const SIZE: usize = 0;
/** The heat for diffusion, and the temperature for conduction. */
const WARMTH: usize = 1;
const HEAVINESS: usize = 2;

export function derivePlane(isDiffusion: bool, chunk: usize, plane: usize, set: usize): void {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const firstGas = pointerAt(chunk, CHUNK_GASES);
  const lastGas = gasesEnd(chunk);
  const weighs = hasGravity(grid);
  for (let at = plane + 8, out = set + 8, end = plane + strideOf(grid, 2); at < end; at += 16, out += 16) {
    let amount = zero();
    let capacity = zero();
    for (let gas = firstGas; gas < lastGas; gas += GAS_BYTES) {
      const held = v128.load(pointerAt(gas, GAS_AMOUNTS) + at);
      amount = f64x2.add(amount, held);
      capacity = f64x2.add(capacity, f64x2.mul(held, v128.load64_splat(gas, GAS_HEAT_CAPACITY)));
    }
    const heat = heatAt(chunk, at, capacity);
    if (weighs) v128.store(out + HEAVINESS * sheet, heavinessAt(chunk, at, amount, heat));
    if (!isDiffusion) {
      v128.store(out + SIZE * sheet, capacity);
      v128.store(out + WARMTH * sheet, temperatureOf(heat));
      continue;
    }
    v128.store(out + SIZE * sheet, amount);
    v128.store(out + WARMTH * sheet, heat);
    const each = share(one(), amount);
    for (
      let gas = firstGas, to = out + sheet * SCRATCH_SHEETS;
      gas < lastGas;
      gas += GAS_BYTES, to += sheet
    ) {
      v128.store(to, f64x2.mul(v128.load(pointerAt(gas, GAS_AMOUNTS) + at), each));
    }
  }
}

/** `value` times the share of two faces that mixes. `opening` is 0 in a chunk without barriers. */
// @inline
function mixed(value: v128, grid: usize, axis: i32, weighs: bool, opening: usize, a: usize, b: usize): v128 {
  if (!weighs) return opening ? f64x2.mul(value, loadWidened(opening)) : value;
  const heaviness = HEAVINESS * pointerAt(grid, GRID_SHEET_BYTES);
  const free = unlayered(grid, axis, v128.load(a + heaviness), v128.load(b + heaviness));
  return f64x2.mul(value, opening ? f64x2.mul(loadWidened(opening), free) : free);
}

/** Returns whether anything crosses. */
export function diffuseFaces(chunk: usize, axis: i32, plane: usize, a: usize, b: usize, out: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const firstGas = pointerAt(chunk, CHUNK_GASES);
  const lastGas = gasesEnd(chunk);
  const mask = maskOf(grid, axis);
  const openings = openingsOf(chunk, axis);
  const weighs = hasGravity(grid);
  const toB = b - a;
  const toOut = out - a - sheet * (SCRATCH_SHEETS - 1);
  let activity = zero();
  for (let at = firstFaceOf(grid, axis), last = lastVoxelOf(grid); at <= last; at += 16) {
    const opening = openings ? openings + ((plane + at) >> 1) : 0;
    const smaller = f64x2.pmin(v128.load(a + SIZE * sheet + at), v128.load(b + SIZE * sheet + at));
    const amount = v128.and(
      mixed(smaller, grid, axis, weighs, opening, a + at, b + at),
      v128.load32x2_s(mask + (at >> 1)),
    );
    const fractions = a + at + sheet * SCRATCH_SHEETS;
    let steepMoves = zero();
    let forward = zero();
    let backward = zero();
    for (let gas = firstGas, field = fractions; gas < lastGas; gas += GAS_BYTES, field += sheet) {
      const here = v128.load(field);
      const there = v128.load(field + toB);
      const moved = diffused(gas, here, there, amount);
      v128.store(field + toOut, moved);
      steepMoves = v128.or(steepMoves, v128.and(moved, isSteep(here, there)));
      const capacity = f64x2.mul(moved, v128.load64_splat(gas, GAS_HEAT_CAPACITY));
      forward = f64x2.add(forward, f64x2.pmax(capacity, zero()));
      backward = f64x2.add(backward, f64x2.pmin(capacity, zero()));
    }
    const mixes = isExchange(steepMoves, forward, backward);
    if (anyLane(v128.andnot(f64x2.ne(forward, backward), mixes))) {
      for (let gas = firstGas, field = fractions + toOut; gas < lastGas; gas += GAS_BYTES, field += sheet) {
        v128.store(field, v128.and(v128.load(field), mixes));
      }
    }
    const energy = f64x2.add(
      f64x2.mul(forward, v128.load(a + WARMTH * sheet + at)),
      f64x2.mul(backward, v128.load(b + WARMTH * sheet + at)),
    );
    v128.store(out + at, v128.and(f64x2.trunc(energy), mixes));
    activity = v128.or(activity, mixes);
  }
  return anyLane(activity);
}

/** Returns whether anything crosses. */
export function conductFaces(chunk: usize, axis: i32, plane: usize, a: usize, b: usize, out: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const mask = maskOf(grid, axis);
  const openings = openingsOf(chunk, axis);
  const weighs = hasGravity(grid);
  let activity = zero();
  for (let at = firstFaceOf(grid, axis), last = lastVoxelOf(grid); at <= last; at += 16) {
    const opening = openings ? openings + ((plane + at) >> 1) : 0;
    const throughGas = gasConductance(
      grid,
      v128.load(a + SIZE * sheet + at),
      v128.load(b + SIZE * sheet + at),
    );
    let conductance = mixed(throughGas, grid, axis, weighs, opening, a + at, b + at);
    if (opening) conductance = f64x2.add(conductance, barrierConductance(grid, opening, throughGas));
    const drop = f64x2.sub(v128.load(a + WARMTH * sheet + at), v128.load(b + WARMTH * sheet + at));
    const moved = v128.and(conducted(conductance, drop), v128.load32x2_s(mask + (at >> 1)));
    v128.store(out + at, moved);
    activity = v128.or(activity, moved);
  }
  return anyNonZero(activity);
}
