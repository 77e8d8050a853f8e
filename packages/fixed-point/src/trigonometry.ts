// Series in whole numbers with 96 fractional bits, rounded once at the end.

import { refusal } from './errors.js';
import { divideRounded, type Fixed, magnitude, ONE, rootRounded, saturate, shiftRounded } from './raw.js';

const BITS = 96n;
const EXTRA_BITS = 64n;
const UNIT = 0x1_0000_0000_0000_0000_0000_0000n;
const QUARTER_TURN = 0x1921fb54442d18469898cc517n;
/** Just below π, so that no angle of a half turn rounds past it. */
export const PI = 13493037704n;

/** The series of the sine if `order` is 1, and of the cosine if it is 0. */
function series(angle: bigint, order: bigint): bigint {
  const square = (angle * angle) >> BITS;
  let term = order === 1n ? angle : UNIT;
  let sum = term;
  for (let n = order + 1n; term !== 0n; n += 2n) {
    term = -((term * square) >> BITS) / (n * (n + 1n));
    sum += term;
  }
  return sum;
}

/** The sine of an angle, itself with 96 fractional bits, plus some quarter turns. */
function wideSine(angle: bigint, addedQuarters: bigint): bigint {
  const quarters = divideRounded(angle, QUARTER_TURN);
  const quadrant = (quarters + addedQuarters) & 3n;
  const value = series(angle - quarters * QUARTER_TURN, 1n - (quadrant & 1n));
  return quadrant < 2n ? value : -value;
}

export function sin(angle: Fixed): Fixed {
  return shiftRounded(wideSine(angle << EXTRA_BITS, 0n), EXTRA_BITS) as Fixed;
}

export function cos(angle: Fixed): Fixed {
  return shiftRounded(wideSine(angle << EXTRA_BITS, 1n), EXTRA_BITS) as Fixed;
}

export function tan(angle: Fixed): Fixed {
  const wide = angle << EXTRA_BITS;
  return saturate(divideRounded(wideSine(wide, 0n) * ONE, wideSine(wide, 1n)));
}

/** The sine and cosine of half an angle, with 96 fractional bits. */
export function wideHalfAngle(angle: Fixed): [sine: bigint, cosine: bigint] {
  const half = angle << (EXTRA_BITS - 1n);
  return [wideSine(half, 0n), wideSine(half, 1n)];
}

/** For a ratio from 0 to 1. */
function wideArctangent(ratio: bigint): bigint {
  let tangent = ratio;
  // Two halvings of the angle make the series short.
  for (let i = 0; i < 2; i++)
    tangent = (tangent << BITS) / (UNIT + rootRounded(UNIT * UNIT + tangent * tangent));
  const square = (tangent * tangent) >> BITS;
  let sum = 0n;
  for (let n = 1n, power = tangent; power >> 32n !== 0n; n += 2n, power = (power * square) >> BITS) {
    sum += (n & 2n) === 0n ? power / n : -power / n;
  }
  return sum << 2n;
}

/** `y` and `x` may have any scale, so long as it is the same. */
export function atan2(y: bigint, x: bigint): Fixed {
  const rise = magnitude(y);
  const run = magnitude(x);
  if (rise === 0n && run === 0n) return 0n as Fixed;
  const acute =
    rise > run ? QUARTER_TURN - wideArctangent((run << BITS) / rise) : wideArctangent((rise << BITS) / run);
  const rounded = shiftRounded(x < 0n ? 2n * QUARTER_TURN - acute : acute, EXTRA_BITS);
  const angle = rounded > PI ? PI : rounded;
  return (y < 0n ? -angle : angle) as Fixed;
}

/** √(1 − value²), with 64 fractional bits. */
function otherLeg(operation: string, value: Fixed): bigint {
  if (magnitude(value) <= ONE) return rootRounded((ONE * ONE - value * value) << 64n);
  throw refusal('invalid-argument', operation, `${Number(value) / Number(ONE)} is not from -1 to 1.`);
}

export function asin(value: Fixed): Fixed {
  return atan2(value << 32n, otherLeg('Fixed64.asin', value));
}

export function acos(value: Fixed): Fixed {
  return atan2(otherLeg('Fixed64.acos', value), value << 32n);
}
