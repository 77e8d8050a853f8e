import { exponentOf, polynomial, powerOfTwo, productError, sumError } from './extended.js';

// The head has 40 bits, so its product with any exponent is exact.
const LN2_HEAD = 0.6931471805592082;
const LN2_TAIL = 7.371002565167799e-13;
const TWO_THIRDS_TAIL = 3.700743415417188e-17;
const TWO_FIFTHS_TAIL = -2.2204460492503132e-17;

const EXP_FROM_SQUARE = [
  1 / 2,
  1 / 6,
  1 / 24,
  1 / 120,
  1 / 720,
  1 / 5040,
  1 / 40320,
  1 / 362880,
  1 / 3628800,
  1 / 39916800,
  1 / 479001600,
  1 / 6227020800,
  1 / 87178291200,
];
// log m = 2s + 2s³/3 + 2s⁵/5 + …, where s = (m - 1) / (m + 1).
const LOG_FROM_SEVENTH = [2 / 7, 2 / 9, 2 / 11, 2 / 13, 2 / 15, 2 / 17, 2 / 19, 2 / 21, 2 / 23, 2 / 25];

function extendedExp(head: number, tail: number): number {
  if (head > 710) return Number.POSITIVE_INFINITY;
  if (head < -746) return 0;
  const doublings = Math.floor(head * Math.LOG2E + 0.5);
  const coarse = head - doublings * LN2_HEAD;
  const fine = tail - doublings * LN2_TAIL;
  const rest = coarse + fine;
  const leading = 1 + rest;
  const dropped = 1 - leading + rest + sumError(coarse, fine, rest) * leading;
  const mantissa = leading + (dropped + rest * rest * polynomial(EXP_FROM_SQUARE, rest));
  // Two steps, because the whole factor may not be a normal number.
  const half = doublings >> 1;
  return mantissa * powerOfTwo(half) * powerOfTwo(doublings - half);
}

const logarithm = { head: 0.5, tail: 0.5 };

/** Sets `logarithm` for a finite positive x, to about 64 bits: `pow` multiplies its error by up to 745. */
function extendedLog(x: number): void {
  const lift = x < 1e-300 ? 128 : 0;
  const shrink = x > 1e300 ? 128 : 0;
  const scaled = x * powerOfTwo(lift - shrink);
  const scaledExponent = exponentOf(scaled * Math.SQRT2);
  const mantissa = scaled * powerOfTwo(-scaledExponent);
  const exponent = scaledExponent - lift + shrink;

  const above = mantissa - 1;
  const below = mantissa + 1;
  const s = above / below;
  const back = s * below;
  const sTail = (above - back - productError(s, below, back) - s * sumError(mantissa, 1, below)) / below;

  const square = s * s;
  const squareTail = productError(s, s, square);
  const cube = square * s;
  const cubeTail = productError(square, s, cube) + squareTail * s;
  const fifth = cube * square;
  const fifthTail = productError(cube, square, fifth) + cubeTail * square + cube * squareTail;
  const cubeTerm = cube * (2 / 3);
  const fifthTerm = fifth * (2 / 5);
  const small =
    fifth * square * polynomial(LOG_FROM_SEVENTH, square) +
    ((2 * sTail) / (1 - square) +
      (productError(cube, 2 / 3, cubeTerm) + cubeTail * (2 / 3) + cube * TWO_THIRDS_TAIL) +
      (productError(fifth, 2 / 5, fifthTerm) + fifthTail * (2 / 5) + fifth * TWO_FIFTHS_TAIL) +
      exponent * LN2_TAIL);

  const first = exponent * LN2_HEAD + 2 * s;
  const second = first + cubeTerm;
  const third = second + fifthTerm;
  const tail =
    sumError(exponent * LN2_HEAD, 2 * s, first) +
    sumError(first, cubeTerm, second) +
    sumError(second, fifthTerm, third) +
    small;
  logarithm.head = third + tail;
  logarithm.tail = sumError(third, tail, logarithm.head);
}

/** e to the power x, within 1 ulp of `Math.exp`. */
export function exp(x: number): number {
  return Number.isNaN(x) ? x : extendedExp(x, 0);
}

/** The natural logarithm, within 1 ulp of `Math.log`. */
export function log(x: number): number {
  if (x === 0) return Number.NEGATIVE_INFINITY;
  if (!(x > 0)) return Number.NaN;
  if (x === Number.POSITIVE_INFINITY) return x;
  extendedLog(x);
  return logarithm.head;
}

function powerOfMagnitude(base: number, exponent: number): number {
  if (base === 1) return Number.isFinite(exponent) ? 1 : Number.NaN;
  if (base === 0 || base === Number.POSITIVE_INFINITY || Math.abs(exponent) > 1e20) {
    return base > 1 === exponent > 0 ? Number.POSITIVE_INFINITY : 0;
  }
  extendedLog(base);
  const product = exponent * logarithm.head;
  return extendedExp(product, productError(exponent, logarithm.head, product) + exponent * logarithm.tail);
}

/** `base` to the power `exponent`, within 1 ulp of `Math.pow` and with the same special cases. */
export function pow(base: number, exponent: number): number {
  if (exponent === 0) return 1;
  if (Number.isNaN(base) || Number.isNaN(exponent)) return Number.NaN;
  if (exponent === 1) return base;
  if (exponent === 2) return base * base;
  if (base < 0 && Number.isFinite(base) && Math.floor(exponent) !== exponent) return Number.NaN;
  const magnitude = powerOfMagnitude(Math.abs(base), exponent);
  const keepsMinus = (base < 0 || Object.is(base, -0)) && Math.abs(exponent % 2) === 1;
  return keepsMinus ? -magnitude : magnitude;
}
