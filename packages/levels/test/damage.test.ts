import { deflateSync, gzipSync } from 'node:zlib';
import { isOrreryError } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeLevel, flattenVoxels, readLevel } from '../src/index.js';
import {
  everyForm,
  jsonLayer,
  pack,
  pattern,
  scatterFrame,
  tmj,
  tmx,
  xmlLayer,
  zstdFrames,
} from './tiled-files.js';
import { chunk, dict, group, ints, layer, model, shape, transform, vox } from './vox-files.js';

const scene = vox([
  model(
    [2, 3, 4],
    [
      [1, 2, 3, 7],
      [0, 0, 0, 8],
    ],
  ),
  transform(0, 1),
  group(1, [2, 4]),
  transform(2, 3, [{ _r: 17, _t: '1 -2 3' }, { _f: 3 }], { _name: 'a' }, 0),
  transform(4, 3),
  shape(3, [0]),
  layer(0, { _hidden: 0 }),
  chunk('MATL', ints(7), dict({ _type: '_metal' })),
]);
const chunks = '<chunk x="-2" y="0" width="2" height="1">1,2</chunk>';
const infinite = tmx(
  `<tileset firstgid="1"><tile id="0"/></tileset><group>${xmlLayer(chunks)}</group>`,
  'width="1" height="1" infinite="1"',
);
const files = [
  ['vox', 'a.vox', scene],
  ['an infinite map', 'a.tmx', Buffer.from(infinite.trim())],
  ...everyForm.map(([syntax, encoding, file]) => [
    `${syntax} ${encoding}`,
    'a.tmx',
    Buffer.from(file.trim()),
  ]),
];

const edits = fc.array(
  fc.tuple(fc.noBias(fc.nat()), fc.oneof(fc.nat(255), fc.integer({ min: 45, max: 57 }))),
  { minLength: 1, maxLength: 3 },
);

function corrupt(bytes, changes) {
  const copy = Buffer.from(bytes);
  for (const [at, value] of changes) copy[at % copy.length] = value;
  return copy;
}

/** The level, or undefined after a clear refusal. */
function attempt(file, name) {
  try {
    return readLevel(file, { name });
  } catch (error) {
    if (!isOrreryError(error) || !/^(invalid-level|limit-exceeded)$/.test(error.code)) throw error;
    expect(error.message).toMatch(/^readLevel: .{10,300}$/);
    return undefined;
  }
}

const packed = (bytes, compression, size) =>
  tmj([jsonLayer(bytes.toString('base64'), { encoding: 'base64', compression })], size);

it.each(files)('refuses every truncation of %s', (_, name, file) => {
  expect(attempt(file, name)).toBeDefined();
  for (let length = 0; length < file.length; length++)
    expect(attempt(file.subarray(0, length), name)).toBeUndefined();
});

it.each(files)('reads corrupted %s as a sound level, or refuses it', (_, name, file) => {
  const property = fc.property(edits, (changes) => {
    const level = attempt(corrupt(file, changes), name);
    if (!level) return;
    const cellCount = describeLevel(level).size.reduce((product, side) => product * side);
    expect(cellCount).toBeGreaterThan(0);
    for (const { tiles } of level.layers ?? []) expect(tiles).toHaveLength(cellCount);
    if (level.format === 'vox' && cellCount < 1e6) expect(flattenVoxels(level)).toHaveLength(cellCount);
  });
  fc.assert(property, { seed: 7, numRuns: name === 'a.vox' ? 3000 : 300 });
});

it.each(['zlib', 'gzip'])('never reads wrong tiles from a damaged %s stream', (compression) => {
  const stream = Buffer.from(pack(pattern(48), compression), 'base64');
  const check = (bytes) => {
    const level = attempt(packed(bytes, compression));
    if (level) expect([...level.layers[0].tiles]).toEqual(pattern(48));
  };
  for (let length = 0; length < stream.length; length++) check(stream.subarray(0, length));
  fc.assert(
    fc.property(edits, (changes) => check(corrupt(stream, changes))),
    { seed: 7, numRuns: 2000 },
  );
});

it.each([
  ['plain', zstdFrames.plain, 48],
  ['streamed', zstdFrames.streamed, 48],
  ['irregular', scatterFrame, 40_700],
])('survives damage to a %s zstd frame', (_, data, width) => {
  const frame = Buffer.from(data, 'base64');
  const size = { width, height: 1 };
  for (let length = 0; length < frame.length; length++)
    expect(attempt(packed(frame.subarray(0, length), 'zstd', size))).toBeUndefined();
  const property = fc.property(edits, (changes) => {
    const level = attempt(packed(corrupt(frame, changes), 'zstd', size));
    if (level) expect(level.layers[0].tiles).toHaveLength(width);
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

// From the zstd program, at lengths that take each path through XXH64.
it.each([
  [1, 'KLUv/QRYIQAAAAAAALTe8lw='],
  [7, 'KLUv/QRYxQAAkAAAAQAAAAIAAAADAAAAAAAAAAEAG8ACtiJNFg=='],
  [15, 'KLUv/QRYRQEA0AAAAQAAAAIAAAADAAIAAAAEBAQAAAADAAAABQAgwM98d2YNBtoAFknLySw='],
  [48, zstdFrames.streamed],
])('never reads wrong tiles from a zstd frame of %i that has a checksum', (width, data) => {
  const frame = Buffer.from(data, 'base64');
  const tilesIn = (bytes) => attempt(packed(bytes, 'zstd', { width, height: 1 }))?.layers[0].tiles;
  const right = Uint32Array.from(pattern(width));
  expect(tilesIn(frame)).toEqual(right);
  for (let bit = 0; bit < 8 * frame.length; bit++) {
    const changed = corrupt(frame, [[bit >> 3, frame[bit >> 3] ^ (1 << (bit & 7))]]);
    expect(tilesIn(changed) ?? right).toEqual(right);
  }
});

it('stops a stream as soon as it outgrows its layer', () => {
  const zeros = Buffer.alloc(2 ** 25);
  // Only a reader that stops early never meets the missing end.
  const [zlib, gzip] = [deflateSync(zeros), gzipSync(zeros)].map((bytes) => bytes.subarray(0, -100));
  // A window of 1 GiB, and 8 GiB of zeros in runs of 128 KiB.
  const zstd = Buffer.from(`28b52ffd00a0${'02001000'.repeat(65_535)}03001000`, 'hex');
  for (const [compression, bytes] of Object.entries({ zlib, gzip, zstd })) {
    expectError(() => readLevel(packed(bytes, compression)), 'invalid-level', 'inflates past the 192 bytes');
  }
  const claim = Buffer.from('28b52ffda00000007003001000', 'hex');
  expectError(() => readLevel(packed(claim, 'zstd')), 'invalid-level', 'inflates past');
  // One block of 98,047 matches, each 64 KiB long.
  const matches = Buffer.from('28b52ffd20c06d000000ffffff540000340000000001', 'hex');
  expectError(() => readLevel(packed(matches, 'zstd')), 'invalid-level', 'inflates past');
  const second = Buffer.concat([Buffer.from(zstdFrames.plain, 'base64'), claim]);
  expectError(() => readLevel(packed(second, 'zstd')), 'invalid-level', 'not one whole frame');
});

const repeat = (count, create) => Array.from({ length: count }, (_, index) => create(index));
const dotAt = (x) => ({ x, y: x, width: 1, height: 1, data: [1] });
const unit = model([1, 1, 1], [[0, 0, 0, 1]]);
const infiniteOf = (chunks) => tmj([jsonLayer(undefined, { chunks })], { infinite: true });

it.each([
  ['a huge map', () => tmj([jsonLayer('')], { width: 1e6, height: 1e6 }), 'cells'],
  ['a huge layer', () => tmj([jsonLayer('', { width: 1e6, height: 1e6 })]), 'cells'],
  [
    'many large layers',
    () =>
      tmj(
        repeat(5, () => jsonLayer('')),
        { width: 4096, height: 4096 },
      ),
    'cells',
  ],
  [
    'many large chunks',
    () => infiniteOf(repeat(5, () => ({ ...dotAt(0), width: 4096, height: 4096 }))),
    'cells',
  ],
  ['chunks far apart', () => infiniteOf([dotAt(-1e9), dotAt(1e9)]), 'cells'],
  ['many layers', () => tmj(repeat(4097, () => ({ type: 'group' }))), '4096 layers'],
  ['many tilesets', () => tmj([], { tilesets: repeat(1025, () => ({ firstgid: 1 })) }), '1024 tilesets'],
  ['deep XML groups', () => tmx('<group>'.repeat(66) + '</group>'.repeat(66)), '64 groups'],
  [
    'deep JSON groups',
    () => `{"width":1,"height":1,"layers":[${'{"type":"group","layers":['.repeat(99)}${']}'.repeat(100)}`,
    '64 groups',
  ],
  ['many tags', () => tmx('<layer/>'.repeat(2 ** 18)), 'XML tags for layers'],
  ['deep tags', () => tmx('<a>'.repeat(100_000)), '256 XML tags inside one another'],
  ['many attributes', () => tmx('', repeat(65, (index) => `a${index}=""`).join(' ')), '64 attributes'],
  ['deep JSON', () => `{"layers":${'['.repeat(1e6)}`, '256 levels deep'],
  ['wide JSON', () => `{"layers":[${'{},'.repeat(2 ** 22)}`, 'objects, arrays and keys'],
  ['many properties', () => tmj([], { properties: new Array(2 ** 18 + 1).fill(0) }), 'properties'],
  ['a huge model', () => vox([model([1e9, 1, 1], [])]), 'side of one model'],
  [
    'groups that double',
    () => vox([unit, ...repeat(60, (id) => group(id, [id + 1, id + 1])), shape(60, [0])]),
    'each use',
  ],
  [
    'a deep scene',
    () => vox([unit, ...repeat(300, (id) => group(id, [id + 1])), shape(300, [0])]),
    '256 nodes',
  ],
])('refuses %s', (_, create, message) => {
  expectError(() => readLevel(create()), 'limit-exceeded', message);
});

it('refuses false counts and entities', () => {
  const count = vox([chunk('SIZE', ints(1, 1, 1)), chunk('XYZI', ints(2 ** 31 - 1))]);
  expectError(() => readLevel(count), 'invalid-level', 'cut short');
  expectError(
    () => readLevel('<!DOCTYPE map [<!ENTITY a "aaa">]><map>&a;</map>'),
    'invalid-level',
    'undefined entity',
  );
});

it('reads models that lie far apart, and refuses to flatten them', () => {
  const parts = [group(0, [1, 2]), transform(1, 2, [{ _t: '9999 9999 9999' }]), shape(2, [0])];
  const world = readLevel(vox([unit, ...parts]));
  expect(world.size.x).toBe(10_000);
  expectError(() => flattenVoxels(world), 'limit-exceeded', 'cells');
});

it('refuses what is no level, and options that it does not have', () => {
  expectError(() => readLevel(Uint8Array.of(137, 80, 0, 0)), 'invalid-level', 'Save it as UTF-8');
  expectError(() => readLevel('#x'), 'invalid-level', 'readLevel: line 1, column 2');
  expectError(() => readLevel(null), 'invalid-argument', 'text or bytes');
  expectError(() => readLevel('#', { path: 'a' }), 'invalid-argument', 'no option "path"');
  expectError(() => readLevel('#', { frame: -1 }), 'invalid-argument', 'frame');
});
