// The formulas of the model, two voxels or faces at a time. Their order of operations fixes the result bits.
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

// V8 rebuilds a vector literal from integer registers on every use, so constants are loaded from this table.
const CONSTANTS = memory.data<f64>(
  [
    1,
    1,
    KELVIN_SCALE,
    KELVIN_SCALE,
    FLOW_MEMORY,
    FLOW_MEMORY,
    FLOW_FRICTION,
    FLOW_FRICTION,
    FLOW_CUTOFF,
    FLOW_CUTOFF,
    DIFFUSION_THRESHOLD,
    DIFFUSION_THRESHOLD,
    SMALLEST_DIFFUSION,
    SMALLEST_DIFFUSION,
    CONDUCTION / KELVIN_SCALE,
    CONDUCTION / KELVIN_SCALE,
    CONDUCTION_THRESHOLD,
    CONDUCTION_THRESHOLD,
    -0.0,
    -0.0,
  ],
  16,
);

// @inline
function constant(index: i32): v128 {
  return v128.load(CONSTANTS + index * 16);
}

// @inline
export function zero(): v128 {
  return i32x4(0, 0, 0, 0);
}

// @inline
function magnitude(value: v128): v128 {
  return v128.andnot(value, constant(9));
}

/** Whether any lane of a union of doubles' bits is more than a sign. */
// @inline
export function anyNonZero(bits: v128): bool {
  return v128.any_true(magnitude(bits));
}

/** `value / divisor`, for a divisor that is 0 only when the value is. */
// @inline
export function share(value: v128, divisor: v128): v128 {
  return f64x2.div(value, f64x2.pmax(divisor, constant(0)));
}

/** `heat` is energy over heat capacity. */
// @inline
export function temperatureOf(heat: v128): v128 {
  return f64x2.mul(heat, constant(1));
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
  const push = f64x2.add(f64x2.mul(previous, constant(2)), f64x2.mul(rate, pressureDrop));
  const size = magnitude(push);
  const left = f64x2.trunc(f64x2.sub(size, f64x2.mul(rate, constant(3))));
  const flows = f64x2.le(f64x2.mul(perPascal, constant(4)), left);
  return v128.and(v128.or(left, v128.xor(push, size)), flows);
}

// @inline
export function diffused(coefficient: v128, fractionDrop: v128, smallerAmount: v128): v128 {
  const moved = f64x2.trunc(f64x2.mul(f64x2.mul(coefficient, fractionDrop), smallerAmount));
  const isSteep = f64x2.lt(constant(5), magnitude(fractionDrop));
  return v128.and(v128.and(moved, isSteep), f64x2.le(constant(6), magnitude(moved)));
}

// @inline
export function conducted(smallerCapacity: v128, temperatureDrop: v128): v128 {
  const moved = f64x2.trunc(f64x2.mul(f64x2.mul(smallerCapacity, constant(7)), temperatureDrop));
  return v128.and(moved, f64x2.lt(constant(8), magnitude(temperatureDrop)));
}
