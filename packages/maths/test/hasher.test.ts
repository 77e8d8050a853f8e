import { expect, it } from 'vitest';
import { formatHash, Hasher, Random } from '../src/index.js';

const hashOf = (array) => new Hasher().array(array).digest();

it('hashes negative zero as zero, in floats only', () => {
  expect(new Hasher().number(-0).digest()).toBe(new Hasher().number(0).digest());
  expect(hashOf(Float64Array.of(-0, -0, 1, 2, -0))).toBe(hashOf(Float64Array.of(0, 0, 1, 2, 0)));
  expect(hashOf(Float32Array.of(-0, -0, -0, -0, -0))).toBe(hashOf(new Float32Array(5)));
  expect(hashOf(Int32Array.of(0, -(2 ** 31)))).not.toBe(hashOf(new Int32Array(2)));
  expect(hashOf(Float64Array.of(-Number.MIN_VALUE))).not.toBe(hashOf(Float64Array.of(Number.MIN_VALUE)));
});

it('ignores where an array sits in its buffer', () => {
  const bytes = Uint8Array.from({ length: 60 }, (_, i) => i * 7);
  for (let start = 0; start < 9; start++)
    expect(hashOf(bytes.subarray(start))).toBe(hashOf(bytes.slice(start)));
});

it('tells apart values that share bytes', () => {
  const hashers = [
    new Hasher(),
    new Hasher().string(''),
    new Hasher().string('\0'),
    new Hasher().string('ab').string('c'),
    new Hasher().string('a').string('bc'),
    ...[0n, -1n, 2n ** 32n - 1n, 2n ** 64n].map((value) => new Hasher().bigint(value)),
    new Hasher().number(0),
    ...[0, 1, 16].map((length) => new Hasher().array(new Uint8Array(length))),
  ];
  expect(new Set(hashers.map((hasher) => hasher.digest())).size).toBe(hashers.length);
});

it('flips each output bit about half the time when one input bit flips', () => {
  const random = Random.create(3);
  const bytes = Uint8Array.from({ length: 70 }, () => Random.uint32(random));
  const flips = new Array(64).fill(0);
  for (let bit = 0; bit < bytes.length * 8; bit++) {
    const changed = hashOf(bytes) ^ hashOf(bytes.with(bit >> 3, bytes[bit >> 3] ^ (1 << (bit & 7))));
    for (let out = 0; out < 64; out++)
      flips[out] += Number((changed >> BigInt(out)) & 1n) / (bytes.length * 8);
  }
  expect(Math.min(...flips)).toBeGreaterThan(0.42);
  expect(Math.max(...flips)).toBeLessThan(0.58);
});

it('has no collision among all one- and two-bit patterns of 64 bytes', () => {
  const seen = new Set();
  for (let first = 0; first < 512; first++) {
    for (let second = 0; second <= first; second++) {
      const bytes = new Uint8Array(64);
      for (const bit of [first, second]) bytes[bit >> 3] |= 1 << (bit & 7);
      seen.add(hashOf(bytes));
    }
  }
  expect(seen.size).toBe((512 * 513) / 2);
});

it('keeps its bits, also after a reset', () => {
  const hasher = new Hasher().number(9).reset().string('Orrery ☉').number(0.1).bigint(-5n);
  expect(formatHash(hasher.array(Uint16Array.of(1, 2, 3)).digest())).toMatchInlineSnapshot(
    `"540a22727274fdb3"`,
  );
  expect(formatHash(255n)).toBe('00000000000000ff');
});
