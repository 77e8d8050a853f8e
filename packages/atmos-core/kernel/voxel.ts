// The totals of two voxels side by side, for the paths that do not add up four at a time.

import { KELVIN_SCALE } from '../src/gas/model';
import {
  CHUNK_ENERGY,
  CHUNK_GASES,
  CHUNK_GRID,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_HEAT_CAPACITY,
  GAS_MOLAR_MASS,
  GRID_NEUTRAL_SCALE,
  GRID_PLANE_BYTES,
} from '../src/storage/records';
import { endPlaneOf, firstPlaneOf, firstVoxelOf, gasesEnd, lastVoxelOf, maskOf, pointerAt } from './records';
import { share, zero } from './vectors';

const LEAST_DENSITY = memory.data<f64>([1e-9, 1e-9], 16);
const KELVINS = memory.data<f64>([KELVIN_SCALE, KELVIN_SCALE], 16);

// @inline
export function amountAt(chunk: usize, at: usize): v128 {
  let amount = zero();
  for (let gas = pointerAt(chunk, CHUNK_GASES), end = gasesEnd(chunk); gas < end; gas += GAS_BYTES) {
    amount = f64x2.add(amount, v128.load(pointerAt(gas, GAS_AMOUNTS) + at));
  }
  return amount;
}

/** The amounts, each times one property of its gas, added up. */
// @inline
function weightedSumAt(chunk: usize, at: usize, property: i32): v128 {
  let sum = zero();
  for (let gas = pointerAt(chunk, CHUNK_GASES), end = gasesEnd(chunk); gas < end; gas += GAS_BYTES) {
    const held = v128.load(pointerAt(gas, GAS_AMOUNTS) + at);
    sum = f64x2.add(sum, f64x2.mul(held, v128.load64_splat(gas + property)));
  }
  return sum;
}

// @inline
export function capacityAt(chunk: usize, at: usize): v128 {
  return weightedSumAt(chunk, at, GAS_HEAT_CAPACITY);
}

/** Energy over heat capacity. */
// @inline
export function heatAt(chunk: usize, at: usize, capacity: v128): v128 {
  return share(v128.load(pointerAt(chunk, CHUNK_ENERGY) + at), capacity);
}

// @inline
export function temperatureOf(heat: v128): v128 {
  return f64x2.mul(heat, v128.load(KELVINS));
}

/** (ρ − ρ₀) / max(ρ, ρ₀), with ρ₀ the density of neutral air at the voxel's pressure. It lies within ±1. */
// @inline
export function heavinessAt(chunk: usize, at: usize, amount: v128, heat: v128): v128 {
  const scale = v128.load64_splat(pointerAt(chunk, CHUNK_GRID), GRID_NEUTRAL_SCALE);
  const own = f64x2.mul(weightedSumAt(chunk, at, GAS_MOLAR_MASS), scale);
  const neutral = f64x2.mul(amount, heat);
  return f64x2.div(f64x2.sub(own, neutral), f64x2.pmax(f64x2.pmax(own, neutral), v128.load(LEAST_DENSITY)));
}

/** Writes each real voxel's temperature to its slot of `out`, for chemistry, and returns the highest. */
export function measureTemperatures(chunk: usize, out: usize): f64 {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const real = maskOf(grid, 2);
  let highest = zero();
  for (let plane = firstPlaneOf(grid); plane < endPlaneOf(grid); plane += pointerAt(grid, GRID_PLANE_BYTES)) {
    for (let at = firstVoxelOf(grid), last = lastVoxelOf(grid); at <= last; at += 16) {
      const temperature = temperatureOf(heatAt(chunk, plane + at, capacityAt(chunk, plane + at)));
      v128.store(out + plane + at, temperature);
      highest = f64x2.pmax(highest, v128.and(temperature, v128.load32x2_s(real + (at >> 1))));
    }
  }
  return max(f64x2.extract_lane(highest, 0), f64x2.extract_lane(highest, 1));
}
