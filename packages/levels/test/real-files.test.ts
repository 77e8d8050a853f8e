import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { externalData } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { describeLevel, readLevel } from '../src/index.js';

// The figures come from an independent parser.

function describeFile(test, file) {
  const name = externalData(test, file);
  const readTileset = (path) => readFileSync(join(dirname(name), path));
  return describeLevel(readLevel(readFileSync(name), { name, readTileset }));
}

it.for([
  [
    'test_multiple_model_scene.vox',
    {
      version: 150,
      voxels: 6053,
      transforms: 105,
      instances: 104,
      instancedVoxels: 12926,
      rotationCodes: [17, 33, 52],
      hiddenInstances: 0,
      frames: 1,
    },
    [
      '8x8x8:176 8x8x8:168 8x8x8:120 8x8x8:169 8x8x8:64 8x8x8:176 8x8x8:210 8x8x8:112',
      '8x8x8:210 8x8x8:60 8x8x8:288 8x8x8:163 8x8x8:64 8x8x8:116 8x8x8:161 8x8x8:161',
      '8x8x8:210 8x8x8:202 8x8x8:202 8x8x8:194 8x8x8:218 8x8x8:124 8x8x8:128 8x8x8:176',
      '8x8x8:160 2x2x7:28 1x8x4:10 8x8x8:71 8x8x8:8 8x8x8:202 8x8x8:172 8x8x8:172',
      '8x8x8:172 8x8x8:214 8x8x8:214 8x8x8:165 8x8x8:116 8x8x8:165 8x8x8:64 8x8x8:120',
      '8x8x8:128',
    ],
  ],
  [
    'test_meta_chunk.vox',
    {
      version: 200,
      voxels: 64000,
      transforms: 2,
      instances: 1,
      instancedVoxels: 64000,
      rotationCodes: [],
      hiddenInstances: 0,
      frames: 17,
    },
    ['40x40x40:64000'],
  ],
  [
    'axes.vox',
    {
      version: 200,
      voxels: 4372,
      transforms: 14,
      instances: 10,
      instancedVoxels: 12452,
      rotationCodes: [],
      hiddenInstances: 0,
      frames: 1,
    },
    ['40x40x40:920 40x40x40:1640 40x40x40:1480 32x32x32:332'],
  ],
  [
    'bevy_test.vox',
    {
      version: 150,
      voxels: 12030,
      transforms: 10,
      instances: 11,
      instancedVoxels: 17916,
      rotationCodes: [40, 72],
      hiddenInstances: 2,
      frames: 1,
    },
    ['50x128x40:6400 8x8x8:280 4x4x4:64 40x40x20:5286'],
  ],
  [
    'cloud.vox',
    {
      version: 150,
      voxels: 49212,
      transforms: 8,
      instances: 7,
      instancedVoxels: 49216,
      rotationCodes: [],
      hiddenInstances: 5,
      frames: 1,
    },
    ['1x1x1:1 40x40x40:42557 17x12x40:6654'],
  ],
])('reads %s', ([file, figures, models], test) => {
  const found = describeFile(test, `vox/${file}`);
  expect(found).toMatchObject({ palette: 'custom', ...figures });
  expect(found.models.map(({ size, voxels }) => `${size.join('x')}:${voxels}`).join(' ')).toBe(
    models.join(' '),
  );
});

const first = 'Tile Layer 1';
const layer = (name, tiles, flipped = 0) => ({ name, tiles, flipped });
const chunked = (name, tiles, chunks, [left, right], [top, bottom]) => ({
  name,
  tiles,
  chunks,
  bounds: { min: [left, top, 0], max: [right, bottom, 0] },
});

it.for([
  ['rs-tiled/tiled_base64_external.tmx', [100, 100], 'base64', ['tilesheet.tsx'], [layer(first, 161)]],
  ['rs-tiled/tiled_base64_gzip.tmx', [100, 100], 'base64+gzip', [], [layer(first, 161)]],
  [
    'rs-tiled/tiled_base64_zlib_infinite.tmx',
    [100, 100],
    'base64+zlib',
    ['tilesheet.tsx'],
    [
      chunked('Background', 2304, 4, [-16, 31], [0, 47]),
      chunked('Ground', 273, 2, [2, 24], [8, 36]),
      chunked('Overlay', 3, 1, [3, 5], [13, 13]),
    ],
  ],
  ['rs-tiled/tiled_flipped.tmx', [2, 2], 'csv', ['tilesheet.tsx'], [layer(first, 4, 4)]],
  [
    'rs-tiled/tiled_group_layers.tmx',
    [8, 8],
    'csv',
    ['tilesheet.tsx'],
    [layer('tile-1', 9), layer('group-1/tile-2', 9), layer('group-2/group-3/tile-3', 9)],
  ],
  [
    'tileson/ultimate_test_v1.5.tmj',
    [32, 16],
    'csv',
    ['demo-tileset.json'],
    [layer('Wangio', 10), layer('Main Layer', 175, 4), layer('Terrain testing', 14), layer('Front Layer', 8)],
  ],
  [
    'tileson/infinite_test.json',
    [100, 100],
    'csv',
    [],
    [chunked('layer_1', 38, 4, [-4, 4], [-7, 1]), chunked('layer_2', 64, 6, [-17, 13], [-22, 7])],
  ],
  [
    'pytiled_parser/b64_gzip/map.json',
    [8, 6],
    'base64+gzip',
    ['../all_layer_types/tileset.json'],
    [layer(first, 48)],
  ],
])('reads %s', ([file, size, encoding, sources, layers], test) => {
  const found = describeFile(test, `tiled/${file}`);
  const infinite = file.includes('infinite');
  expect(found).toMatchObject({
    [infinite ? 'nominalSize' : 'size']: [...size, 1],
    infinite,
    orientation: 'orthogonal',
    layers: layers.map((figures) => ({ ...figures, encoding })),
    missingTilesets: [],
  });
  expect(found.tilesets.flatMap(({ source }) => source ?? [])).toEqual(sources);
});

it('describes a deck plan', () => {
  const expected = { format: 'deck-plan', size: [4, 2, 1], floor: 2, wall: 4, door: 1 };
  expect(describeLevel(readLevel('###\n#..D', { name: 'PLAN.TXT' }))).toMatchObject(expected);
});
