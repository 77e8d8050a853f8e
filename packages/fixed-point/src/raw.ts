// Whole-number arithmetic beneath `Fixed64`. Everything rounds to nearest, with ties to even.

import { refusal } from './errors.js';

/** A signed 64-bit count of 2^-32. It is a bigint, so `===` and `<` work on it, and it is plain data. */
export type Fixed = bigint & { readonly __brand: 'Fixed64' };

export const ONE = 0x1_0000_0000n;
export const MAX = 0x7fff_ffff_ffff_ffffn;
export const MIN: bigint = -0x8000_0000_0000_0000n;

export function saturate(raw: bigint): Fixed {
  return (raw > MAX ? MAX : raw < MIN ? MIN : raw) as Fixed;
}

export function fits(raw: bigint): raw is Fixed {
  return raw >= MIN && raw <= MAX;
}

/** For results that would be plausible but wrong if they saturated. */
export function requireInRange(operation: string, name: string, raw: bigint): Fixed {
  if (fits(raw)) return raw;
  throw refusal('out-of-range', operation, `${name} lies outside Fixed64, which ends at ±2147483648.`);
}

export function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function shiftRounded(value: bigint, bits: bigint): bigint {
  const whole = value >> bits;
  const twiceRest = (value - (whole << bits)) << 1n;
  const unit = 1n << bits;
  return twiceRest > unit || (twiceRest === unit && (whole & 1n) === 1n) ? whole + 1n : whole;
}

export function divideRounded(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const excess = 2n * magnitude(dividend - quotient * divisor) - magnitude(divisor);
  if (excess < 0n || (excess === 0n && (quotient & 1n) === 0n)) return quotient;
  return dividend < 0n === divisor < 0n ? quotient + 1n : quotient - 1n;
}

/** The whole number nearest a root. There are no ties. */
export function rootRounded(square: bigint): bigint {
  if (square === 0n) return 0n;
  // After one step from any guess, Newton's method falls steadily to the floor of the root.
  let root = BigInt(Math.ceil(Math.sqrt(Number(square))));
  root = (root + square / root) >> 1n;
  while (root * root > square) root = (root + square / root) >> 1n;
  return square - root * root > root ? root + 1n : root;
}

/** The components of a vector, scaled to length 1. Undefined for the zero vector. Any size of input is safe. */
export function normalized(components: readonly bigint[]): Fixed[] | undefined {
  const square = components.reduce((sum, value) => sum + value * value, 0n);
  if (square === 0n) return undefined;
  const length = rootRounded(square << 128n);
  return components.map((value) => divideRounded(value << 96n, length) as Fixed);
}
