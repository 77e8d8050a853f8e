// An explicit finite-volume scheme on a staggered grid: amounts and energy live in voxels, and a flow q on each
// face. With N a voxel's amount, C its heat capacity, T = E / C, P = N·R·T / V and c = V / (R·max(Ta, Tb)):
//
//   flow        y = 0.9·q + k·c·ΔP, then q = sign(y) · max(0, |y| − k·c·0.25 Pa)   a damped wave with dry friction
//   advection   q · x of each gas, with x its mole fraction upwind                  first-order upwind
//   diffusion   D · Δx · min(Na, Nb)                                                Fick's law
//   conduction  0.08 · min(Ca, Cb) · ΔT                                             Fourier's law
//
// Every transfer is truncated to whole quanta and has a threshold, so totals are exact and gas comes to rest.
// These functions take two voxels or faces at a time. Their order of operations fixes the result bits.
import {
  CONDUCTION,
  CONDUCTION_THRESHOLD,
  DIFFUSION_THRESHOLD,
  FLOW_CUTOFF,
  FLOW_FRICTION,
  FLOW_MEMORY,
  KELVIN_SCALE,
  SMALLEST_DIFFUSION,
} from '../src/gas/model';

import { SOLID, VOID } from '../src/storage/records';

// V8 rebuilds a vector literal from integer registers on every use, so constants are loaded from memory.
const ONE = memory.data<f64>([1, 1], 16);
const KELVINS = memory.data<f64>([KELVIN_SCALE, KELVIN_SCALE], 16);
const MEMORY = memory.data<f64>([FLOW_MEMORY, FLOW_MEMORY], 16);
const FRICTION = memory.data<f64>([FLOW_FRICTION, FLOW_FRICTION], 16);
const CUTOFF = memory.data<f64>([FLOW_CUTOFF, FLOW_CUTOFF], 16);
const STEEP_FORWARD = memory.data<f64>([DIFFUSION_THRESHOLD, DIFFUSION_THRESHOLD], 16);
const STEEP_BACKWARD = memory.data<f64>([-DIFFUSION_THRESHOLD, -DIFFUSION_THRESHOLD], 16);
const ENOUGH_FORWARD = memory.data<f64>([SMALLEST_DIFFUSION, SMALLEST_DIFFUSION], 16);
const ENOUGH_BACKWARD = memory.data<f64>([-SMALLEST_DIFFUSION, -SMALLEST_DIFFUSION], 16);
const CONDUCTANCE = memory.data<f64>([CONDUCTION / KELVIN_SCALE, CONDUCTION / KELVIN_SCALE], 16);
const WARMER = memory.data<f64>([CONDUCTION_THRESHOLD, CONDUCTION_THRESHOLD], 16);
const ALL_BUT_SIGN = memory.data<i64>([i64.MAX_VALUE, i64.MAX_VALUE], 16);
const KINDS = memory.data<i64>([SOLID, SOLID, VOID, VOID], 16);

/** From two classifications, widened to 64 bits. */
// @inline
export function solidMask(kinds: v128): v128 {
  return i64x2.eq(kinds, v128.load(KINDS));
}

/** A quick test that finds every void or near-vacuum voxel, and a few others. */
// @inline
export function mayNeedEmptying(energy: v128, safeEnergy: v128, kinds: v128): v128 {
  return v128.andnot(
    v128.or(f64x2.lt(energy, safeEnergy), i64x2.eq(kinds, v128.load(KINDS, 16))),
    solidMask(kinds),
  );
}

// @inline
export function zero(): v128 {
  return i32x4(0, 0, 0, 0);
}

// @inline
function magnitude(value: v128): v128 {
  return v128.and(value, v128.load(ALL_BUT_SIGN));
}

/** Whether a comparison holds in either lane. SpiderMonkey 102 on arm64 miscompiles the instruction meant for this. */
// @inline
export function anyLane(mask: v128): bool {
  return i64x2.bitmask(mask) !== 0;
}

/** Whether any lane of a union of doubles' bits is more than a sign. */
// @inline
export function anyNonZero(bits: v128): bool {
  return anyLane(f64x2.ne(bits, zero()));
}

/** `value / divisor`, for a divisor that is 0 only when the value is. */
// @inline
export function share(value: v128, divisor: v128): v128 {
  return f64x2.div(value, f64x2.pmax(divisor, v128.load(ONE)));
}

/** `heat` is energy over heat capacity. */
// @inline
export function temperatureOf(heat: v128): v128 {
  return f64x2.mul(heat, v128.load(KELVINS));
}

// @inline
export function pressureOf(amount: v128, heat: v128, pressureScale: v128): v128 {
  return f64x2.mul(f64x2.mul(amount, heat), pressureScale);
}

/** The quanta that raise a voxel by one pascal. A face takes the smaller of its two voxels'. */
// @inline
export function quantaPerPascal(heat: v128, capacityScale: v128): v128 {
  return share(capacityScale, temperatureOf(heat));
}

// @inline
export function requestedFlow(previous: v128, perPascal: v128, pressureDrop: v128, gain: v128): v128 {
  const rate = f64x2.mul(gain, perPascal);
  const push = f64x2.add(f64x2.mul(previous, v128.load(MEMORY)), f64x2.mul(rate, pressureDrop));
  const size = magnitude(push);
  const left = f64x2.trunc(f64x2.sub(size, f64x2.mul(rate, v128.load(FRICTION))));
  const flows = f64x2.le(f64x2.mul(perPascal, v128.load(CUTOFF)), left);
  return v128.and(v128.or(left, v128.xor(push, size)), flows);
}

// @inline
export function diffusionWanted(coefficient: v128, fractionDrop: v128, smallerAmount: v128): v128 {
  return f64x2.trunc(f64x2.mul(f64x2.mul(coefficient, fractionDrop), smallerAmount));
}

/** Where two gases both pass the thresholds of `diffused`, in opposite directions. */
// @inline
export function pairDiffuses(firstDrop: v128, secondDrop: v128, firstWanted: v128, secondWanted: v128): v128 {
  const isSteepForward = f64x2.lt(v128.load(STEEP_FORWARD), f64x2.pmax(firstDrop, secondDrop));
  const isSteepBackward = f64x2.lt(f64x2.pmin(firstDrop, secondDrop), v128.load(STEEP_BACKWARD));
  const isEnoughForward = f64x2.le(v128.load(ENOUGH_FORWARD), f64x2.pmax(firstWanted, secondWanted));
  const isEnoughBackward = f64x2.le(f64x2.pmin(firstWanted, secondWanted), v128.load(ENOUGH_BACKWARD));
  return v128.and(v128.and(isSteepForward, isSteepBackward), v128.and(isEnoughForward, isEnoughBackward));
}

/** What one gas diffuses, provided that another goes the other way. */
// @inline
export function diffused(coefficient: v128, fractionDrop: v128, smallerAmount: v128): v128 {
  const moved = diffusionWanted(coefficient, fractionDrop, smallerAmount);
  const isSteep = f64x2.lt(v128.load(STEEP_FORWARD), magnitude(fractionDrop));
  return v128.and(v128.and(moved, isSteep), f64x2.le(v128.load(ENOUGH_FORWARD), magnitude(moved)));
}

// @inline
export function conducted(smallerCapacity: v128, temperatureDrop: v128): v128 {
  const moved = f64x2.trunc(f64x2.mul(f64x2.mul(smallerCapacity, v128.load(CONDUCTANCE)), temperatureDrop));
  return v128.and(moved, f64x2.lt(v128.load(WARMER), magnitude(temperatureDrop)));
}
