import { polynomial, productError, sumError } from './extended.js';

// atan(i / 8) for i from 0 to 8.
const ANCHOR_HEADS = [
  0,
  0.12435499454676144,
  0.24497866312686414,
  0.35877067027057225,
  0.4636476090008061,
  0.5585993153435624,
  0.6435011087932844,
  0.7188299996216245,
  Math.PI / 4,
];
const ANCHOR_TAILS = [
  0, -3.1253241424539383e-18, 1.0698755618734451e-17, -2.4623815582638635e-17, 2.2698777452961687e-17,
  -5.4556305485916264e-18, 1.5834785051444286e-17, -2.1478388444456983e-17, 3.061616997868383e-17,
];
const SERIES_FROM_CUBE = [-1 / 3, 1 / 5, -1 / 7, 1 / 9, -1 / 11, 1 / 13, -1 / 15, 1 / 17, -1 / 19];
const HALF_PI_TAIL = 6.123233995736766e-17;

/** `quarterTurns · π/2 + sign · atan(small / large)`, for 0 ≤ small ≤ large with large finite and positive. */
function offsetArctangent(quarterTurns: number, sign: number, small: number, large: number): number {
  const ratio = small / large;
  const canSplit = large < 1e290 && small > 1e-290;
  const back = ratio * large;
  const ratioTail = canSplit ? (small - back - productError(ratio, large, back)) / large : 0;
  // Rounding down keeps the two terms of one sign, so nothing cancels.
  const index = Math.floor(ratio * 8);
  const anchor = index / 8;
  const rest = (ratio - anchor) / (1 + ratio * anchor);
  const square = rest * rest;
  const correction =
    ANCHOR_TAILS[index]! +
    ratioTail / (1 + ratio * ratio) +
    rest * square * polynomial(SERIES_FROM_CUBE, square);
  const offset = quarterTurns * (Math.PI / 2);
  const head = offset + sign * ANCHOR_HEADS[index]!;
  const tail = sumError(offset, sign * ANCHOR_HEADS[index]!, head) + quarterTurns * HALF_PI_TAIL;
  return head + (sign * rest + (tail + sign * correction));
}

const isNegative = (value: number): boolean => value < 0 || Object.is(value, -0);

/** The angle of the point (x, y) in radians, from -π to π, within 2 ulp of `Math.atan2`. */
export function atan2(y: number, x: number): number {
  if (Number.isNaN(x) || Number.isNaN(y)) return Number.NaN;
  let across = Math.abs(x);
  let up = Math.abs(y);
  if (across === Number.POSITIVE_INFINITY || up === Number.POSITIVE_INFINITY) {
    across = Number.isFinite(across) ? 0 : 1;
    up = Number.isFinite(up) ? 0 : 1;
  }
  if (up === 0) across = 1;
  const leftward = isNegative(x);
  const angle =
    up <= across
      ? offsetArctangent(leftward ? 2 : 0, leftward ? -1 : 1, up, across)
      : offsetArctangent(1, leftward ? 1 : -1, across, up);
  return isNegative(y) ? -angle : angle;
}

/** The arctangent in radians, within 1 ulp of `Math.atan`. */
export function atan(x: number): number {
  return atan2(x, 1);
}

/** sqrt(1 - x²), without the cancellation near ±1. */
function complement(x: number): number {
  const square = x * x;
  return Math.sqrt(1 - square - productError(x, x, square));
}

/** The arcsine in radians, within 2 ulp of `Math.asin`. */
export function asin(x: number): number {
  return atan2(x, complement(x));
}

/** The arccosine in radians, within 2 ulp of `Math.acos`. */
export function acos(x: number): number {
  return atan2(complement(x), x);
}
