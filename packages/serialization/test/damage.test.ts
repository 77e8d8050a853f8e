import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import { isOrreryError, replay } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodeSave, encodeSave } from '../src/index.js';
import { assemble, checkpointOf, createStack, info, record } from './samples.js';

const file = encodeSave(record(), { metadata: { title: 'whole' } });
const summary = JSON.stringify({ kind: 'checkpoint', simulation: info, members: [], tickCount: 5 });

function sectionsOf(bytes) {
  const view = new DataView(bytes.buffer);
  let offset = 64;
  return [0, 1, 2, 3].map((index) => {
    const start = offset;
    offset += view.getUint32(12 + 12 * index, true);
    return inflateRawSync(bytes.subarray(start, offset));
  });
}

it('refuses a file that is cut at any byte, or has more after its end', () => {
  for (let length = 0; length < file.length; length++)
    expectError(() => decodeSave(file.subarray(0, length)), length < 8 ? 'not-a-save' : 'damaged-file');
  expectError(() => decodeSave(Uint8Array.of(...file, 0)), 'damaged-file', 'after its end');
});

it('refuses a file with a flipped bit in any byte', () => {
  for (let at = 0; at < file.length; at++) {
    const flipped = file.with(at, file[at] ^ (1 << (at % 8)));
    expectError(() => decodeSave(flipped), at < 8 ? 'not-a-save' : 'damaged-file');
  }
});

it('gives a clear error or the right world for damage that the checksums do not show', () => {
  const sections = sectionsOf(file);
  const { endHash } = record();
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0123456789-e"')));
  const outcomes = new Set();
  const property = fc.property(
    fc.constantFrom(0, 2, 2, 2, 3),
    fc.nat(),
    byte,
    fc.boolean(),
    (index, at, value, isPacked) => {
      const bytes = isPacked ? deflateRawSync(sections[index]) : sections[index];
      const spoilt = Buffer.from(bytes).fill(value, at % bytes.length, (at % bytes.length) + 1);
      const section = isPacked ? { stored: spoilt, size: sections[index].length } : spoilt;
      const stack = createStack();
      const before = stack.computeStateHash();
      try {
        replay(stack, decodeSave(assemble(sections.with(index, section))).recording);
      } catch (error) {
        // The game's own code may trip over its state or arguments.
        expect(isOrreryError(error) || error.stack.split('\n')[1].includes('samples.ts'), error.stack).toBe(
          true,
        );
        expect(stack.computeStateHash()).toBe(before);
        return void outcomes.add(error.code);
      }
      expect(stack.computeStateHash()).toBe(endHash);
      outcomes.add('right');
    },
  );
  fc.assert(property, { seed: 7, numRuns: 800, unbiased: true });
  expect([...outcomes]).toEqual(expect.arrayContaining(['right', 'damaged-file', 'replay-diverged']));
});

it('refuses a small file that inflates past the limit, whether or not it says so', () => {
  // Each piece inflates to 16 MiB.
  const piece = deflateRawSync(Buffer.alloc(2 ** 24), { finishFlush: constants.Z_FULL_FLUSH });
  const bomb = (count) => Buffer.concat([...Array(count).fill(piece), Buffer.of(3, 0)]);
  const attempt = (section) => () => decodeSave(assemble([summary, '', '{}', section]));
  expectError(attempt({ stored: bomb(64), size: 2 ** 30 }), 'limit-exceeded', 'maxBytes is 536870912');
  expectError(attempt({ stored: bomb(512), size: 1000 }), 'damaged-file', 'stated size');
  expectError(attempt({ stored: Buffer.of(3, 0), size: 2 ** 28 }), 'damaged-file', 'stated size');
  expectError(
    () => decodeSave(assemble([summary, '', { stored: bomb(8), size: 2 ** 27 }, ''])),
    'limit-exceeded',
  );
});

it.each(
  [
    ['{"$array":["Float64Array",0,1e12]}', 'an array beyond its section'],
    ['[{"$array":["Uint8Array",0,8]},{"$array":["Uint8Array",0,8]}]', 'an array beyond its section'],
    ['{"$array":["constructor",0,1]}', 'a malformed array'],
    [`{"$bigint":"${'9'.repeat(5000)}"}`, 'a malformed bigint'],
    ['{"__proto__":{}}', 'a reserved key'],
    ['1e999', 'an infinite number'],
    [`${'['.repeat(50_000)}${']'.repeat(50_000)}`, 'nested more than 128 deep'],
    ['{},"blocks":[4]', 'needs block 4 of 0'],
    ['{},"tickCount":-1', 'contents.checkpoint.tickCount must be at least 0'],
  ].map(([header, message]) => ({ header, message })),
)('names $message', ({ header, message }) => {
  const rest = JSON.stringify(checkpointOf(undefined)).slice(0, -1);
  const contents = `{"blocks":[],"checkpoint":${rest},"header":${header}}}`;
  expectError(() => decodeSave(assemble([summary, '', contents, Buffer.alloc(8)])), 'damaged-file', message);
});

it('refuses text that would parse to millions of objects, and stops at the first wrong item', () => {
  const attempt = (item, count) => () =>
    decodeSave(assemble([summary, '', `{"blocks":[${`${item},`.repeat(count)}0]}`, '']));
  expectError(attempt('{}', 5e6), 'limit-exceeded');
  expectError(attempt('0', 2e6), 'damaged-file', 'contents.blocks[0] must be an object');
});

it('lets no file claim a higher limit by sections that it does not have', () => {
  const whole = assemble([
    summary,
    '',
    `[${'[],'.repeat(5e6)}0]`,
    { stored: Buffer.alloc(2 ** 24), size: 0 },
  ]);
  expectError(() => decodeSave(whole.subarray(0, -(2 ** 24))), 'damaged-file', 'cut short');
});

it('says that a later format needs a later release', () => {
  expectError(() => decodeSave(assemble(sectionsOf(file), 3)), 'newer-format', 'format version 3');
});
