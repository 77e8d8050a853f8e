// Diffusion and conduction, as explicit finite-volume steps. With x a gas's mole fraction, N a voxel's amount, C its
// heat capacity and m the share of the face that mixes:
//
//   Fick's law      m · D · Δx · min(Na, Nb) of each gas, with the energy that it had on the side that it left
//   Fourier's law   m · κ · min(Ca, Cb) · ΔT, and U·A·ΔT through the shut part of a barrier
//
// Both stand for turbulence, which layering suppresses. So with gravity m falls as the densities part, and is 0 where
// light gas lies firmly on heavy. Every transfer is truncated and has a threshold, so gas comes to rest.
// These functions take two faces at a time. Their order of operations fixes the result bits.

import { CONDUCTION_THRESHOLD, DIFFUSION_THRESHOLD, LEAST_MIXING } from '../../src/gas/model';
import {
  GAS_DIFFUSION,
  GRID_BARRIER_SCALE,
  GRID_CONDUCTION,
  GRID_DOWN,
  GRID_LAYERING,
} from '../../src/storage/records';
import { toConductance } from '../records';
import { loadWidened, magnitude, one, share, zero } from '../vectors';

const STEEP = memory.data<f64>([DIFFUSION_THRESHOLD, DIFFUSION_THRESHOLD], 16);
const WARMER = memory.data<f64>([CONDUCTION_THRESHOLD, CONDUCTION_THRESHOLD], 16);
const LEAST = memory.data<f64>([LEAST_MIXING, LEAST_MIXING], 16);

/** The share of an open face that mixes under gravity. */
// @inline
export function unlayered(grid: usize, axis: i32, heavinessA: v128, heavinessB: v128): v128 {
  const contrast = f64x2.mul(f64x2.sub(heavinessB, heavinessA), v128.load64_splat(grid, GRID_LAYERING));
  const isLayered = f64x2.lt(one(), f64x2.mul(contrast, v128.load64_splat(grid + 8 * axis, GRID_DOWN)));
  return v128.andnot(f64x2.pmax(share(one(), magnitude(contrast)), v128.load(LEAST)), isLayered);
}

// @inline
export function diffused(gas: usize, fractionA: v128, fractionB: v128, mixedAmount: v128): v128 {
  const rate = f64x2.mul(v128.load64_splat(gas, GAS_DIFFUSION), f64x2.sub(fractionA, fractionB));
  return f64x2.trunc(f64x2.mul(rate, mixedAmount));
}

/** The threshold is relative, so a trace spreads until whole quanta stop it. */
// @inline
export function isSteep(fractionA: v128, fractionB: v128): v128 {
  const threshold = f64x2.mul(v128.load(STEEP), f64x2.add(fractionA, fractionB));
  return f64x2.lt(threshold, magnitude(f64x2.sub(fractionA, fractionB)));
}

/**
 * A face mixes if some gas moves down a steep gradient, and gases go both ways. Without the second condition, one gas
 * could diffuse for ever against a flow too weak to carry the others.
 */
// @inline
export function isExchange(steepMoves: v128, forward: v128, backward: v128): v128 {
  return v128.and(f64x2.ne(steepMoves, zero()), f64x2.lt(f64x2.mul(forward, backward), zero()));
}

// @inline
export function gasConductance(grid: usize, capacityA: v128, capacityB: v128): v128 {
  return f64x2.mul(f64x2.pmin(capacityA, capacityB), v128.load64_splat(grid, GRID_CONDUCTION));
}

/** Through the shut part of the barriers at `opening`. No barrier conducts better than the gas beside it. */
// @inline
export function barrierConductance(grid: usize, opening: usize, throughGas: v128): v128 {
  const own = f64x2.mul(
    loadWidened(opening + toConductance(grid)),
    v128.load64_splat(grid, GRID_BARRIER_SCALE),
  );
  return f64x2.mul(f64x2.pmin(own, throughGas), f64x2.sub(one(), loadWidened(opening)));
}

// @inline
export function conducted(conductance: v128, temperatureDrop: v128): v128 {
  const moved = f64x2.trunc(f64x2.mul(conductance, temperatureDrop));
  return v128.and(moved, f64x2.lt(v128.load(WARMER), magnitude(temperatureDrop)));
}
