// Flow is sound with artificial viscosity (von Neumann and Richtmyer), by leapfrog on a staggered grid. Each face has
// a velocity u, in voxels a substep. With k the squared Courant number and K = γ·P, where γ is 1 without expansion work:
//
//   drive   P − β·K·div u of each voxel, which damps the shortest waves and so the checkerboard
//   push    p = k · (Δdrive + the weight of the two voxels) / max(Ka, Kb)
//   u       kept·u + p, less a brake of up to 0.75·|p| where p opposes u, less dry friction, and at most the top speed
//
// The brake ends sloshing without slowing a wind that runs from high pressure to low. Dry friction and a smallest
// flow give true rest. These functions take four singles at a time. Their order of operations fixes the result bits.

import {
  BRAKE_GAIN,
  FLOW_FRICTION,
  GAS_CONSTANT,
  LEAST_STIFFNESS,
  LEAST_VELOCITY,
  MAX_GAMMA,
} from '../../src/gas/model';
import {
  GRID_GAIN,
  GRID_PRESSURE_SCALE,
  GRID_SMALLEST_FLOW,
  GRID_VISCOSITY,
  GRID_WEIGHTS,
} from '../../src/storage/records';
import { hasExpansionWork } from '../records';
import { zero } from '../vectors';

const ONE = memory.data<f32>([1, 1, 1, 1], 16);
const ALL_BUT_SIGN = memory.data<i32>([i32.MAX_VALUE, i32.MAX_VALUE, i32.MAX_VALUE, i32.MAX_VALUE], 16);
const R = memory.data<f32>([f32(GAS_CONSTANT)]);
const STIFFEST = memory.data<f32>([f32(MAX_GAMMA)]);
const SOFTEST = memory.data<f32>([f32(LEAST_STIFFNESS)]);
const SLOWEST = memory.data<f32>([f32(LEAST_VELOCITY)]);
const FRICTION = memory.data<f32>([f32(FLOW_FRICTION)]);
const BRAKE = memory.data<f32>([f32(-BRAKE_GAIN)]);

// @inline
export function perCapacityOf(amount: v128, capacity: v128): v128 {
  return f32x4.div(amount, f32x4.pmax(capacity, v128.load(ONE)));
}

// @inline
export function pressureScaleOf(grid: usize): v128 {
  return f32x4.splat(f32(load<f64>(grid, GRID_PRESSURE_SCALE)));
}

// @inline
export function pressureOf(energy: v128, perCapacity: v128, pressureScale: v128): v128 {
  return f32x4.mul(f32x4.mul(energy, perCapacity), pressureScale);
}

// @inline
export function stiffnessOf(grid: usize, pressure: v128, perCapacity: v128): v128 {
  if (!hasExpansionWork(grid)) return pressure;
  const gamma = f32x4.add(v128.load(ONE), f32x4.mul(v128.load32_splat(R), perCapacity));
  return f32x4.mul(pressure, f32x4.pmin(gamma, v128.load32_splat(STIFFEST)));
}

// @inline
export function driveOf(grid: usize, pressure: v128, stiffness: v128, divergence: v128): v128 {
  const relief = f32x4.mul(divergence, v128.load32_splat(grid, GRID_VISCOSITY));
  return f32x4.sub(pressure, f32x4.mul(stiffness, relief));
}

/** The velocity that a pascal adds. A face takes the smaller of its two voxels'. */
// @inline
export function rateOf(grid: usize, stiffness: v128): v128 {
  return f32x4.div(v128.load32_splat(grid, GRID_GAIN), f32x4.pmax(stiffness, v128.load32_splat(SOFTEST)));
}

/** The velocity that takes the smallest flow out of a voxel. */
// @inline
export function slowestOf(grid: usize, amount: v128, energy: v128): v128 {
  const least = f32x4.pmax(f32x4.pmin(amount, energy), v128.load(ONE));
  return f32x4.pmax(
    f32x4.div(v128.load32_splat(grid, GRID_SMALLEST_FLOW), least),
    v128.load32_splat(SLOWEST),
  );
}

// @inline
export function withWeight(grid: usize, axis: i32, drop: v128, weightA: v128, weightB: v128): v128 {
  const pull = v128.load32_splat(grid + 4 * axis, GRID_WEIGHTS);
  return f32x4.add(drop, f32x4.mul(pull, f32x4.add(weightA, weightB)));
}

/**
 * The top speed through a barrier: its open share of a jet that follows Bernoulli. For an open face the jet is
 * infinite or NaN, and `pmin` then keeps the top speed.
 */
// @inline
export function throughBarrier(topSpeed: v128, open: v128, push: v128): v128 {
  const size = v128.and(push, v128.load(ALL_BUT_SIGN));
  const jet = f32x4.div(f32x4.sqrt(f32x4.add(size, size)), f32x4.sub(v128.load(ONE), open));
  return f32x4.mul(open, f32x4.pmin(topSpeed, jet));
}

// @inline
export function frictionOf(rate: v128, leastFriction: v128): v128 {
  return f32x4.pmax(f32x4.mul(rate, v128.load32_splat(FRICTION)), leastFriction);
}

// @inline
export function accelerate(old: v128, push: v128, kept: v128, braking: v128): v128 {
  const most = f32x4.mul(old, braking);
  const wanted = f32x4.mul(push, v128.load32_splat(BRAKE));
  const brake = f32x4.pmax(f32x4.pmin(most, zero()), f32x4.pmin(f32x4.pmax(most, zero()), wanted));
  return f32x4.add(f32x4.sub(f32x4.mul(old, kept), brake), push);
}

// @inline
export function speedOf(velocity: v128): v128 {
  return v128.and(velocity, v128.load(ALL_BUT_SIGN));
}

/** What is left of a velocity after friction, the top speed, and the smallest flow out of the voxel upwind. */
// @inline
export function restrain(wanted: v128, friction: v128, topSpeed: v128, slowestA: v128, slowestB: v128): v128 {
  const size = speedOf(wanted);
  const speed = f32x4.pmin(f32x4.sub(size, friction), topSpeed);
  const slowest = v128.bitselect(slowestB, slowestA, f32x4.lt(wanted, zero()));
  return v128.and(v128.or(speed, v128.xor(wanted, size)), f32x4.le(slowest, speed));
}
