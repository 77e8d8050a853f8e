import { refusal } from './errors.js';
import {
  divideRounded,
  type Fixed,
  MAX,
  MIN,
  magnitude,
  ONE,
  requireInRange,
  rootRounded,
  saturate,
  shiftRounded,
} from './raw.js';
import { format, parse } from './text.js';
import { acos, asin, atan2, cos, PI, sin, tan } from './trigonometry.js';

/** A Q32.32 number. It is a bigint at run time, so `===` and `<` work on it, and it is plain data. */
export type Fixed64 = Fixed;

const SCALE = 2 ** 32;

function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function requireFinite(operation: string, value: number): number {
  if (Number.isFinite(value)) return value;
  throw refusal(
    'invalid-argument',
    operation,
    `the ${typeof value} ${String(value)} is not a finite number.`,
  );
}

function requireWhole(operation: string, value: bigint | number): bigint {
  if (typeof value === 'bigint' || Number.isInteger(value)) return BigInt(value);
  throw refusal('invalid-argument', operation, `the ${typeof value} ${String(value)} is not a whole number.`);
}

function requireDivisor(operation: string, divisor: bigint): bigint {
  if (divisor !== 0n) return divisor;
  throw refusal('division-by-zero', operation, 'the divisor is zero.');
}

/**
 * Arithmetic saturates and rounds to nearest, with ties to even. Conversions throw rather than saturate.
 *
 * `add`, `sub`, `neg` and `abs` are exact, and `mul`, `div`, `sqrt` and `lerp` round once. `floor`, `ceil`,
 * `round` and `trunc` give `MAX` if the whole number would not fit.
 */
export const Fixed64 = {
  ZERO: 0n as Fixed64,
  /** 2^-32, the step between neighbours. */
  EPSILON: 1n as Fixed64,
  HALF: 0x8000_0000n as Fixed64,
  ONE: ONE as Fixed64,
  MIN: MIN as Fixed64,
  MAX: MAX as Fixed64,
  /**
   * Rounded down, so that `HALF_PI` and `TWO_PI` are exactly half and twice it.
   *
   * Its raw value is 13493037704.
   */
  PI: PI as Fixed64,
  HALF_PI: 6746518852n as Fixed64,
  TWO_PI: 26986075408n as Fixed64,

  /** From a signed 64-bit count of 2^-32. */
  fromRaw(raw: bigint): Fixed64 {
    if (typeof raw === 'bigint') return requireInRange('Fixed64.fromRaw', `the raw value ${raw}`, raw);
    const problem = `the ${typeof raw} ${String(raw)} is not a bigint. For an ordinary number, use fromNumber.`;
    throw refusal('invalid-argument', 'Fixed64.fromRaw', problem);
  },
  toRaw(a: Fixed64): bigint {
    return a;
  },
  fromNumber(value: number): Fixed64 {
    const operation = 'Fixed64.fromNumber';
    if (Math.abs(requireFinite(operation, value)) < 2 ** 31)
      return BigInt(roundHalfEven(value * SCALE)) as Fixed64;
    return requireInRange(operation, String(value), value === -(2 ** 31) ? MIN : MAX + 1n);
  },
  /** Exact within ±2^21; beyond that, the nearest double. */
  toNumber(a: Fixed64): number {
    return Number(a) / SCALE;
  },
  /** The double nearest `value` that is a multiple of 2^-32. */
  snap(value: number): number {
    // From 2^20 on, every double is one already.
    if (Math.abs(requireFinite('Fixed64.snap', value)) >= 2 ** 20) return value;
    return roundHalfEven(value * SCALE) / SCALE + 0;
  },
  /** The quotient of two whole numbers, rounded once. */
  fromFraction(numerator: bigint | number, denominator: bigint | number): Fixed64 {
    const operation = 'Fixed64.fromFraction';
    const divisor = requireDivisor(operation, requireWhole(operation, denominator));
    const raw = divideRounded(requireWhole(operation, numerator) * ONE, divisor);
    return requireInRange(operation, `${numerator}/${denominator}`, raw);
  },
  /**
   * Reads a decimal such as `-12.5` or `3e-4`, rounding once.
   *
   * The text may have up to 4,096 characters.
   */
  parse(text: string): Fixed64 {
    return parse(text);
  },
  /** The shortest decimal that `parse` turns back into the same value. */
  format(a: Fixed64): string {
    return format(a);
  },

  add(a: Fixed64, b: Fixed64): Fixed64 {
    return saturate(a + b);
  },
  sub(a: Fixed64, b: Fixed64): Fixed64 {
    return saturate(a - b);
  },
  mul(a: Fixed64, b: Fixed64): Fixed64 {
    return saturate(shiftRounded(a * b, 32n));
  },
  div(a: Fixed64, b: Fixed64): Fixed64 {
    return saturate(divideRounded(a * ONE, requireDivisor('Fixed64.div', b)));
  },
  /** The remainder, with the sign of `a`. */
  mod(a: Fixed64, b: Fixed64): Fixed64 {
    return (a % requireDivisor('Fixed64.mod', b)) as Fixed64;
  },
  sqrt(a: Fixed64): Fixed64 {
    if (a < 0n) throw refusal('invalid-argument', 'Fixed64.sqrt', `${format(a)} is negative.`);
    return rootRounded(a * ONE) as Fixed64;
  },
  neg(a: Fixed64): Fixed64 {
    return saturate(0n - a);
  },
  abs(a: Fixed64): Fixed64 {
    return saturate(magnitude(a));
  },
  /** `a + (b − a)·t`, rounded once. */
  lerp(a: Fixed64, b: Fixed64, t: Fixed64): Fixed64 {
    return saturate(shiftRounded(a * ONE + (b - a) * t, 32n));
  },

  floor(a: Fixed64): Fixed64 {
    return (a & -ONE) as Fixed64;
  },
  ceil(a: Fixed64): Fixed64 {
    return saturate((a + ONE - 1n) & -ONE);
  },
  round(a: Fixed64): Fixed64 {
    return saturate(shiftRounded(a, 32n) * ONE);
  },
  trunc(a: Fixed64): Fixed64 {
    return (a - (a % ONE)) as Fixed64;
  },

  equals(a: Fixed64, b: Fixed64): boolean {
    return a === b;
  },
  /** -1, 0 or 1, as `sort` wants. */
  compare(a: Fixed64, b: Fixed64): number {
    return a < b ? -1 : a > b ? 1 : 0;
  },
  min(a: Fixed64, b: Fixed64): Fixed64 {
    return a < b ? a : b;
  },
  max(a: Fixed64, b: Fixed64): Fixed64 {
    return a > b ? a : b;
  },
  clamp(a: Fixed64, min: Fixed64, max: Fixed64): Fixed64 {
    if (min > max)
      throw refusal('invalid-argument', 'Fixed64.clamp', `${format(min)} is above ${format(max)}.`);
    return a < min ? min : a > max ? max : a;
  },

  sin(radians: Fixed64): Fixed64 {
    return sin(radians);
  },
  cos(radians: Fixed64): Fixed64 {
    return cos(radians);
  },
  /** Saturates beside a pole. No `Fixed64` lies exactly on one. */
  tan(radians: Fixed64): Fixed64 {
    return tan(radians);
  },
  asin(a: Fixed64): Fixed64 {
    return asin(a);
  },
  acos(a: Fixed64): Fixed64 {
    return acos(a);
  },
  atan(a: Fixed64): Fixed64 {
    return atan2(a, ONE);
  },
  /** From `-PI` to `PI`; 0 for the origin. */
  atan2(y: Fixed64, x: Fixed64): Fixed64 {
    return atan2(y, x);
  },
};
