import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { Random } from '../src/index.js';

const draw = (count, next) => Array.from({ length: count }, (_, i) => next(i));

/** With 64 buckets, a fair source exceeds 110 about once in 4,000 tries. */
function chiSquared(fractions) {
  const buckets = new Array(64).fill(0);
  for (const fraction of fractions) buckets[Math.floor(fraction * 64)]++;
  const expected = fractions.length / 64;
  return buckets.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
}

it('continues from a JSON copy of its state', () => {
  const random = Random.create(7);
  Random.float(random);
  const copy = JSON.parse(JSON.stringify(random));
  expect(draw(9, () => Random.uint32(copy))).toEqual(draw(9, () => Random.uint32(random)));
});

it('starts differently for each seed and stream', () => {
  const starts = [[0], [1], [-1], [2 ** 32], [0, 1], [1, 1]].map((args) =>
    Random.uint32(Random.create(...args)),
  );
  expect(new Set(starts).size).toBe(6);
});

it('is uniform along a stream, across seeds and along each counter', () => {
  const random = Random.create(1);
  const sources = [
    () => Random.float(random),
    () => Random.int(random, 0, 3 * 2 ** 30) / (3 * 2 ** 30),
    (i) => Random.float(Random.create(i)),
    (i) => Random.floatAt(i, 0),
    (i) => Random.floatAt(0, i),
    (i) => Random.floatAt(5, i & 255, i >> 8),
    (i) => (Random.floatAt(0, 0, 0, 0, i) + Random.floatAt(0, 0, 0, 0, i + 1)) % 1,
  ];
  for (const source of sources) expect(chiSquared(draw(30_000, source))).toBeLessThan(110);
});

it('covers a range of whole numbers and no more', () => {
  const random = Random.create(2);
  expect(new Set(draw(200, () => Random.int(random, -2, 2)))).toEqual(new Set([-2, -1, 0, 1]));
});

it('shuffles into every order', () => {
  const random = Random.create(2);
  expect(new Set(draw(100, () => Random.shuffle(random, [1, 2, 3]).join())).size).toBe(6);
});

it('refuses bad seeds and empty ranges', () => {
  expectError(() => Random.create(0.5), 'invalid-argument', '0.5');
  expectError(() => Random.int(Random.create(1), 3, 3), 'invalid-argument', '3 to 3');
});

it('keeps its bits', () => {
  const random = Random.create(42);
  expect([
    Random.uint32(random),
    Random.float(random),
    Random.uint32At(1, 2, 3, 4, 5),
  ]).toMatchInlineSnapshot(`
    [
      1719198649,
      0.554699379475335,
      2351956684,
    ]
  `);
});
