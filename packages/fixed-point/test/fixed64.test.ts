import { readFileSync } from 'node:fs';
import { expectError, externalData } from '@orrery/vitest';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Fixed64 } from '../src/index.js';

const { fromNumber, toNumber, MIN, MAX, ONE } = Fixed64;
const anyFixed = fc.oneof(fc.bigInt(MIN, MAX), fc.bigInt(-(2n ** 40n), 2n ** 40n), fc.bigInt(-99n, 99n));
const holds = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 1500 });
const abs = (value) => (value < 0n ? -value : value);

/** Whether `result` is the nearest whole number to `top / bottom`, ties to even, or the limit that it passes. */
function isRounded(result, top, bottom) {
  const twiceError = 2n * (top - result * bottom) * (bottom < 0n ? -1n : 1n);
  if ((result === MAX && twiceError >= 0n) || (result === MIN && twiceError <= 0n)) return true;
  return abs(twiceError) < abs(bottom) || (abs(twiceError) === abs(bottom) && result % 2n === 0n);
}

it('matches every published Q32.32 vector', (test) => {
  const lines = readFileSync(externalData(test, 'fixed64-vectors.jsonl'), 'utf8').trim().split('\n');
  expect(lines).toHaveLength(3872);
  for (const line of lines) {
    const { op, a, b = '0', out } = JSON.parse(line);
    const run = () => Fixed64.toRaw(Fixed64[op](Fixed64.fromRaw(BigInt(a)), Fixed64.fromRaw(BigInt(b))));
    if (out === null) expect(run, line).toThrow(RangeError);
    else expect(String(run()), line).toBe(out);
  }
});

describe('arithmetic', () => {
  it('rounds products and quotients to nearest even, and saturates', () => {
    holds(anyFixed, anyFixed, (a, b) => isRounded(Fixed64.mul(a, b), a * b, ONE));
    holds(anyFixed, anyFixed, (a, b) => b === 0n || isRounded(Fixed64.div(a, b), a * ONE, b));
    expect([1n, 3n, -1n, -3n].map((raw) => Fixed64.div(raw, 2n * ONE))).toEqual([0n, 2n, 0n, -2n]);
    expect([1n, 3n, -1n, -3n].map((raw) => Fixed64.mul(raw, Fixed64.HALF))).toEqual([0n, 2n, 0n, -2n]);
    const limits = [Fixed64.add(MAX, 1n), Fixed64.sub(MIN, 1n), Fixed64.neg(MIN), Fixed64.abs(MIN)];
    expect(limits).toEqual([MAX, MIN, MAX, MAX]);
  });

  it('gives the nearest square root', () => {
    holds(anyFixed, (value) => {
      const a = Fixed64.abs(value);
      const twice = 2n * Fixed64.sqrt(a);
      return a === 0n || ((twice - 1n) ** 2n < 4n * a * ONE && 4n * a * ONE < (twice + 1n) ** 2n);
    });
    expect(Fixed64.sqrt(3n)).toBe(113512n);
  });

  it('rounds to whole numbers in four ways', () => {
    const round = (name) =>
      [-2.5, -1.25, 1.5, 2.5, 3].map((value) => toNumber(Fixed64[name](fromNumber(value))));
    expect(round('floor')).toEqual([-3, -2, 1, 2, 3]);
    expect(round('ceil')).toEqual([-2, -1, 2, 3, 3]);
    expect(round('round')).toEqual([-2, -1, 2, 2, 3]);
    expect(round('trunc')).toEqual([-2, -1, 1, 2, 3]);
  });

  it('takes remainders, compares and blends', () => {
    expect(toNumber(Fixed64.mod(fromNumber(-7.5), fromNumber(2)))).toBe(-1.5);
    expect([ONE, MIN, 0n].sort(Fixed64.compare)).toEqual([MIN, 0n, ONE]);
    expect([Fixed64.min(1n, 2n), Fixed64.max(1n, 2n), Fixed64.clamp(9n, 1n, 4n)]).toEqual([1n, 2n, 4n]);
    expect(Fixed64.lerp(MIN, MAX, Fixed64.HALF)).toBe(0n);
  });

  it('refuses what has no answer', () => {
    expectError(() => Fixed64.div(ONE, 0n), 'division-by-zero');
    expectError(() => Fixed64.mod(ONE, 0n), 'division-by-zero');
    expectError(() => Fixed64.sqrt(-ONE), 'invalid-argument', '-1 is negative');
    expectError(() => Fixed64.asin(ONE + 1n), 'invalid-argument');
    expectError(() => Fixed64.clamp(0n, ONE, 0n), 'invalid-argument');
  });
});

describe('conversion', () => {
  it('snaps doubles to the grid, with ties to even', () => {
    expect([0.5, 1.5, 2.5, -0.5, -1.5].map((steps) => fromNumber(steps / 2 ** 32))).toEqual([
      0n,
      2n,
      2n,
      0n,
      -2n,
    ]);
    expect(Object.is(Fixed64.snap(-1e-20), 0)).toBe(true);
    holds(fc.double({ min: -2e9, max: 2e9, noNaN: true }), (value) => {
      const snapped = Fixed64.snap(value);
      return Math.abs(snapped - value) <= 2 ** -33 && snapped === toNumber(fromNumber(value));
    });
    expect(fromNumber(-(2 ** 31))).toBe(MIN);
  });

  it('round-trips through the shortest text', () => {
    holds(anyFixed, (a) => Fixed64.parse(Fixed64.format(a)) === a);
    const texts = ['0.1', '-3', '0.0000000002', '-2147483648', '2147483647.9999999998'];
    expect(texts.map((text) => Fixed64.format(Fixed64.parse(text)))).toEqual(texts);
    const parsed = [' +1.5e2\n', '.5', '5.', '25E-2', '1e-999999', '0e999999'].map(Fixed64.parse);
    expect(parsed.map(toNumber)).toEqual([150, 0.5, 5, 0.25, 0, 0]);
  });

  it('rounds a fraction once', () => {
    expect(Fixed64.fromFraction(49, 5)).toBe(Fixed64.parse('9.8'));
    expect(Fixed64.fromFraction(2n ** 70n + 2n ** 8n, 2n ** 40n)).toBe(2n ** 62n + 1n);
  });

  it('refuses rather than saturates', () => {
    for (const text of ['', '.', '1,5', '0x10', 'NaN', '1e'])
      expectError(() => Fixed64.parse(text), 'invalid-argument');
    for (const text of ['2147483648', '1e999999'])
      expectError(() => Fixed64.parse(text), 'out-of-range', text);
    expectError(() => fromNumber(2 ** 31), 'out-of-range');
    expectError(() => fromNumber(Number.NaN), 'invalid-argument');
    expectError(() => Fixed64.fromRaw(2n ** 63n), 'out-of-range');
    expectError(() => Fixed64.fromRaw(1), 'invalid-argument', 'fromNumber');
    expectError(() => Fixed64.fromFraction(1.5, 2), 'invalid-argument');
    expectError(() => Fixed64.fromFraction(1, 0), 'division-by-zero');
  });
});

describe('trigonometry', () => {
  const within = (limit) => fc.bigInt(-fromNumber(limit), fromNumber(limit));
  const isClose = (result, expected) => Math.abs(toNumber(result) - expected) <= 2 ** -32;

  it.each([
    ['sin', 7],
    ['sin', 2e6],
    ['cos', 7],
    ['cos', 2e6],
    ['tan', 1.57],
    ['asin', 1],
    ['acos', 1],
    ['atan', 4],
    ['atan', 2e6],
  ])('%s is within one step up to ±%d', (name, limit) => {
    holds(within(limit), (a) => isClose(Fixed64[name](a), Math[name](toNumber(a))));
  });

  it('atan2 is within one step in every quadrant', () => {
    holds(within(50), within(50), (y, x) =>
      isClose(Fixed64.atan2(y, x), Math.atan2(toNumber(y), toNumber(x))),
    );
    expect([Fixed64.atan2(0n, 0n), Fixed64.atan2(0n, -ONE)]).toEqual([0n, Fixed64.PI]);
  });

  it('is sound at the extremes', () => {
    expect(isClose(Fixed64.sin(MIN), Math.sin(-(2 ** 31)))).toBe(true);
    expect([Fixed64.cos(1n), Fixed64.tan(Fixed64.HALF_PI)]).toEqual([ONE, MAX]);
  });
});
