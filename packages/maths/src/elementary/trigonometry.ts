import { polynomial, productError } from './extended.js';
import { type ReducedAngle, reduceAngle } from './reduce-angle.js';

// Taylor series in x², long enough that truncation is below 2^-60 on ±π/4.
const SINE_FROM_CUBE = [
  -1 / 6,
  1 / 120,
  -1 / 5040,
  1 / 362880,
  -1 / 39916800,
  1 / 6227020800,
  -1 / 1307674368000,
  1 / 355687428096000,
];
const COSINE_FROM_FOURTH = [
  1 / 24,
  -1 / 720,
  1 / 40320,
  -1 / 3628800,
  1 / 479001600,
  -1 / 87178291200,
  1 / 20922789888000,
  -1 / 6402373705728000,
];

const reduced: ReducedAngle = { quadrant: 0, head: 0.5, tail: 0.5 };

function reducedSine({ head, tail }: ReducedAngle): number {
  const square = head * head;
  return head + (head * square * polynomial(SINE_FROM_CUBE, square) + tail * (1 - square / 2));
}

function reducedCosine({ head, tail }: ReducedAngle): number {
  const square = head * head;
  const leading = 1 - square / 2;
  const dropped = 1 - leading - square / 2 - productError(head, head, square) / 2;
  return leading + (dropped + (square * square * polynomial(COSINE_FROM_FOURTH, square) - head * tail));
}

function sineInQuadrant(quadrant: number): number {
  const value = quadrant & 1 ? reducedCosine(reduced) : reducedSine(reduced);
  return quadrant & 2 ? -value : value;
}

/** The sine of an angle in radians, within 1 ulp of `Math.sin` for every double. */
export function sin(angle: number): number {
  if (angle === 0) return angle;
  if (!Number.isFinite(angle)) return Number.NaN;
  reduceAngle(Math.abs(angle), reduced);
  return Math.sign(angle) * sineInQuadrant(reduced.quadrant);
}

/** The cosine of an angle in radians, within 1 ulp of `Math.cos` for every double. */
export function cos(angle: number): number {
  if (!Number.isFinite(angle)) return Number.NaN;
  reduceAngle(Math.abs(angle), reduced);
  return sineInQuadrant(reduced.quadrant + 1);
}

/** The tangent of an angle in radians, within 2 ulp of `Math.tan` for every double. */
export function tan(angle: number): number {
  if (angle === 0) return angle;
  if (!Number.isFinite(angle)) return Number.NaN;
  reduceAngle(Math.abs(angle), reduced);
  return (Math.sign(angle) * sineInQuadrant(reduced.quadrant)) / sineInQuadrant(reduced.quadrant + 1);
}
