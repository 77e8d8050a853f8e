import { exponentOf, powerOfTwo, sumError } from './extended.js';

/** An angle as `quadrant · π/2 + head + tail`, with the remainder within about ±π/4. */
export interface ReducedAngle {
  quadrant: number;
  head: number;
  tail: number;
}

// π/2 in pieces. The first three have 32 bits, so their products with a count below 2^21 are exact.
const HALF_PI_1 = 1.5707963267341256;
const HALF_PI_2 = 6.077100506303966e-11;
const HALF_PI_3 = 2.0222662487111665e-21;
const HALF_PI_4 = 8.4784276603689e-32;
const LARGEST_QUICK_ANGLE = 2 ** 21;

// Enough fraction bits to leave 150 good ones after reducing the largest double.
const FRACTION_BITS = 1280n;
let wideHalfPi: bigint | undefined;

function wideArctangentOfInverse(n: bigint): bigint {
  let sum = 0n;
  let power = (1n << FRACTION_BITS) / n;
  for (let k = 1n; power !== 0n; k += 2n) {
    sum += power / k;
    power /= -n * n;
  }
  return sum;
}

function reduceHugeAngle(angle: number, out: ReducedAngle): void {
  // Machin's formula.
  wideHalfPi ??= 8n * wideArctangentOfInverse(5n) - 2n * wideArctangentOfInverse(239n);
  const shift = exponentOf(angle) - 52;
  const wide = BigInt(angle * powerOfTwo(-shift)) << (FRACTION_BITS + BigInt(shift));
  const count = (wide + wideHalfPi / 2n) / wideHalfPi;
  const remainder = (wide - count * wideHalfPi) >> (FRACTION_BITS - 200n);
  const head = Number(remainder);
  out.quadrant = Number(count & 3n);
  out.head = head * powerOfTwo(-200);
  out.tail = Number(remainder - BigInt(head)) * powerOfTwo(-200);
}

/** Reduces a finite angle that is not negative. */
export function reduceAngle(angle: number, out: ReducedAngle): void {
  if (angle > LARGEST_QUICK_ANGLE) {
    reduceHugeAngle(angle, out);
    return;
  }
  const count = Math.floor(angle * (2 / Math.PI) + 0.5);
  const first = angle - count * HALF_PI_1;
  const second = first - count * HALF_PI_2;
  const third = second - count * HALF_PI_3;
  const dropped =
    sumError(first, -count * HALF_PI_2, second) +
    sumError(second, -count * HALF_PI_3, third) -
    count * HALF_PI_4;
  out.quadrant = count & 3;
  out.head = third + dropped;
  out.tail = sumError(third, dropped, out.head);
}
