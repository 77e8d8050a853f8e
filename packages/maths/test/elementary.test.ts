import { describe, expect, it } from 'vitest';
import {
  acos,
  asin,
  atan,
  atan2,
  cos,
  exp,
  formatHash,
  Hasher,
  log,
  pow,
  Random,
  sin,
  tan,
} from '../src/index.js';

const maths = { acos, asin, atan, atan2, cos, exp, log, pow, sin, tan };
const view = new DataView(new ArrayBuffer(8));

function ordinal(x) {
  view.setFloat64(0, Math.abs(x));
  return view.getBigInt64(0) * (x < 0 ? -1n : 1n);
}

function ulpsApart(a, b) {
  if (Object.is(a, b)) return 0;
  return Number.isNaN(a) || Number.isNaN(b) ? Infinity : Math.abs(Number(ordinal(a) - ordinal(b)));
}

const between = (min, max) => (random) => Random.float(random, min, max);
const anyDouble = (random) => {
  view.setUint32(0, Random.int(random, 0, 0x7ff00000));
  view.setUint32(4, Random.uint32(random));
  return view.getFloat64(0) * (Random.chance(random, 0.5) ? 1 : -1);
};
const nearQuarterTurns = (random) => Random.int(random, 1, 3_000_000) * (Math.PI / 2);
const angles = [[between(-7, 7)], [between(-1e6, 1e6)], [nearQuarterTurns], [anyDouble]];
const ratios = [[between(-1, 1)], [between(0.9999, 1)], [anyDouble]];

// The stated accuracy in ulp, and argument generators.
const functions = {
  sin: [1, angles],
  cos: [1, angles],
  tan: [2, angles],
  asin: [2, ratios],
  acos: [2, ratios],
  atan: [1, [[between(-4, 4)], [anyDouble]]],
  atan2: [
    2,
    [
      [between(-2, 2), between(-2, 2)],
      [anyDouble, anyDouble],
    ],
  ],
  exp: [1, [[between(-1, 1)], [between(-750, 712)], [anyDouble]]],
  log: [1, [[between(0.5, 2)], [between(0.999999, 1.000001)], [anyDouble]]],
  pow: [
    1,
    [
      [between(0, 10), between(-10, 10)],
      [between(0.7, 1.42), between(-2100, 2100)],
      [between(-30, 30), (random) => Random.int(random, -40, 40)],
      [anyDouble, between(-1.1, 1.1)],
      [anyDouble, anyDouble],
    ],
  ],
};

function* samples(name, count) {
  const random = Random.create(1);
  for (const generators of functions[name][1]) {
    for (let i = 0; i < count; i++) yield generators.map((generate) => generate(random));
  }
}

const magnitudes = [0, Number.MIN_VALUE, 0.5, 1, 2, 3, 709.78, 745.1, 1e300, Number.MAX_VALUE, Infinity];
const special = [Number.NaN, ...magnitudes, ...magnitudes.map((x) => -x)];

describe.each(Object.keys(functions))('%s', (name) => {
  const [tolerance] = functions[name];

  it(`is within ${tolerance} ulp of Math`, () => {
    const tooFar = [...samples(name, 30_000)].filter(
      (args) => ulpsApart(maths[name](...args), Math[name](...args)) > tolerance,
    );
    expect(tooFar.slice(0, 5)).toEqual([]);
  });

  it('treats zeros, infinities and NaN as Math does', () => {
    for (const args of special.flatMap((a) => special.map((b) => [a, b]))) {
      const [ours, theirs] = [maths[name](...args), Math[name](...args)];
      if (theirs === 0 || !Number.isFinite(theirs)) expect(ours, `${args}`).toBe(theirs);
      else expect(ulpsApart(ours, theirs), `${args}`).toBeLessThanOrEqual(tolerance);
    }
  });
});

it('gives exact results where there are some', () => {
  expect([maths.pow(2, 10), maths.pow(10, 15), maths.pow(-3, 5), maths.pow(49, 0.5)]).toEqual([
    1024, 1e15, -243, 7,
  ]);
  expect([maths.log(1), maths.exp(0), maths.cos(0), maths.sin(Math.PI / 2)]).toEqual([0, 1, 1, 1]);
  expect([maths.atan2(1, 1), maths.acos(-1)]).toEqual([Math.PI / 4, Math.PI]);
});

it('keeps its result bits', () => {
  const pinned = Object.keys(functions).map((name) => {
    const results = [...samples(name, 2000)].map((args) => maths[name](...args));
    return `${name} ${formatHash(new Hasher().array(Float64Array.from(results.filter(Number.isFinite))).digest())}`;
  });
  expect(pinned).toMatchInlineSnapshot(`
    [
      "sin fdf3e31238846ea9",
      "cos 48880de82297ea65",
      "tan e68bd8a1992edc97",
      "asin 06c3c109e57f9b90",
      "acos 631b90c1b48cc0db",
      "atan 94aaa4ba835defa4",
      "atan2 64a4cbaf2b4faa5c",
      "exp c081fb63f5c08e14",
      "log 4e7e052167e9877f",
      "pow e260814593926512",
    ]
  `);
});
