import asc from 'assemblyscript/asc';
import { expect, it } from 'vitest';
import { findNonDeterminism } from '../src/determinism.js';
import { findBannedInstructions } from '../src/kernels.js';

const kernelOf = (test) =>
  `export function test(at: usize): bool { const mask = v128.load(at); return ${test}; }`;

it('refuses any_true in a source, with its line', () => {
  expect(findNonDeterminism('a.ts', kernelOf('v128.any_true(mask)'))).toEqual([
    expect.stringMatching(/^a.ts:1: .*arm64/),
  ]);
});

it.each([
  ['mask != i32x4.splat(0)', 1],
  ['i32x4.bitmask(mask) != 0', 0],
  ['i32x4.bitmask(v128.bitselect(mask, v128.load(at, 16), i32x4(-1, 0, -1, 0))) != 0', 1],
  ['i32x4.bitmask(v128.bitselect(i32x4(-1, 0, -1, 0), v128.load(at, 16), mask)) != 0', 0],
])(
  'finds banned instructions in what %s compiles to, %i times',
  { timeout: 120_000 },
  async (test, count) => {
    const { binary } = await asc.compileString(kernelOf(test), { enable: ['simd'], runtime: 'stub' });
    expect(findBannedInstructions('kernel.ts', `'${Buffer.from(binary).toString('base64')}'`)).toHaveLength(
      count,
    );
  },
);
