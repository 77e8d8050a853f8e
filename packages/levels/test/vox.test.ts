import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { flattenVoxels, readLevel } from '../src/index.js';
import { chunk, dict, group, ints, layer, model, shape, transform, vox } from './vox-files.js';

const dot = (color) => model([1, 1, 1], [[0, 0, 0, color]]);
/** One voxel at the far end of each axis. */
const tripod = model(
  [2, 4, 6],
  [
    [1, 0, 0, 1],
    [0, 3, 0, 2],
    [0, 0, 5, 3],
  ],
);

/** The editor's coordinates of each colour. */
function placesIn(file, options) {
  const world = readLevel(file, options);
  const { size, origin } = world;
  const place = (at) => [
    origin.x + (at % size.x),
    origin.y + (Math.floor(at / size.x) % size.y),
    origin.z + Math.floor(at / size.x / size.y),
  ];
  return Object.fromEntries(
    [...flattenVoxels(world)].flatMap((color, at) => (color ? [[color, place(at)]] : [])),
  );
}

it('reads a file with one model and nothing else', () => {
  const file = vox([tripod, chunk('WHAT', ints(1))], 150);
  const { size, palette, frameCount } = readLevel(file, { name: 'misnamed.txt' });
  expect([size, frameCount]).toEqual([{ x: 2, y: 4, z: 6 }, 1]);
  expect(placesIn(file)).toEqual({ 1: [1, 0, 0], 2: [0, 3, 0], 3: [0, 0, 5] });
  const colors = [0, 1, 2, 7, 37, 215, 216, 226, 236, 255].map((at) =>
    Buffer.from(palette).toString('hex', 4 * at, 4 * at + 4),
  );
  expect(colors.join(' ')).toBe(
    '00000000 ffffffff ffffccff ffccffff ccffffff 000033ff ee0000ff 00ee00ff 0000eeff 111111ff',
  );
});

it('reads a palette from colour 1, and both kinds of material', () => {
  const colors = chunk('RGBA', Buffer.from(Array.from({ length: 1024 }, (_, at) => at >> 2)));
  const materials = [chunk('MATL', ints(2), dict({ _type: '_glass' })), chunk('MATT', ints(3, 1, 0, 0))];
  const world = readLevel(
    vox([tripod, colors, ...materials, chunk('MATL', ints(256), dict({ _type: '_emit' }))]),
  );
  expect([world.palette[4 * 2], world.palette[4 * 255]]).toEqual([1, 254]);
  expect([world.materials.length, ...world.materials.slice(1, 4)]).toEqual([
    256,
    'diffuse',
    'glass',
    'metal',
  ]);
});

it('drops voxels of colour 0, and leaves the bytes it was given alone', () => {
  const file = vox([
    model(
      [2, 1, 1],
      [
        [0, 0, 0, 0],
        [1, 0, 0, 9],
      ],
    ),
  ]);
  const copy = Buffer.from(file);
  expect([...readLevel(file).models[0].voxels]).toEqual([1, 0, 0, 9]);
  expect(file).toEqual(copy);
});

it.each([
  ['no turn', 4, { 1: [10, 18, 27], 2: [9, 21, 27], 3: [9, 18, 32] }],
  ['a quarter turn about z', 17, { 1: [11, 20, 27], 2: [8, 19, 27], 3: [11, 19, 32] }],
  ['a mirror in x', 20, { 1: [9, 18, 27], 2: [10, 21, 27], 3: [10, 18, 32] }],
  ['the matrix with rows y, -z and -x', 105, { 1: [8, 22, 29], 2: [11, 22, 30], 3: [8, 17, 30] }],
])('places a model about its centre with %s', (_, _r, places) => {
  expect(placesIn(vox([tripod, transform(0, 1, [{ _r, _t: '10 20 30' }]), shape(1, [0])]))).toEqual(places);
});

it('has 48 distinct turns and mirrors, which keep every voxel of an odd model', () => {
  const cells = Array.from({ length: 15 }, (_, at) => [at % 3, Math.floor(at / 3), 0, at + 1]);
  const codes = Array.from({ length: 128 }, (_, code) => code);
  const valid = codes.filter((code) => [1, 2, 4, 6, 8, 9].includes(code & 15));
  const place = (_r) => placesIn(vox([model([3, 5, 1], cells), transform(0, 1, [{ _r }]), shape(1, [0])]));
  expect(new Set(valid.map((code) => JSON.stringify(place(code)))).size).toBe(48);
  for (const code of codes) {
    if (valid.includes(code)) expect(Object.keys(place(code))).toHaveLength(15);
    else expectError(() => place(code), 'invalid-level', 'not a rotation');
  }
});

it("turns a child's offset and its rotation with its group", () => {
  const nested = [
    transform(0, 1, [{ _r: 17, _t: '10 0 0' }]),
    group(1, [2]),
    transform(2, 3, [{ _r: 20, _t: '5 0 1' }]),
  ];
  // A mirror in x and then a quarter turn make the matrix with rows -y, -x and z.
  const direct = transform(0, 3, [{ _r: 49, _t: '10 5 1' }]);
  expect(placesIn(vox([tripod, ...nested, shape(3, [0])]))).toEqual(
    placesIn(vox([tripod, direct, shape(3, [0])])),
  );
});

it('hides nodes, groups and layers, and shares shapes', () => {
  const far = [{ _t: '9 9 9' }];
  const world = readLevel(
    vox([
      dot(5),
      transform(0, 1),
      group(1, [2, 3, 4, 5]),
      transform(2, 9, [{}], { _name: 'Tür' }, 0),
      transform(3, 9, far, { _hidden: 1 }),
      transform(4, 9, far, {}, 1),
      transform(5, 6, far, { _name: 'attic', _hidden: 1 }),
      group(6, [7]),
      transform(7, 9, [{}], { _hidden: 0 }, 0),
      shape(9, [0]),
      layer(0, { _name: 'main' }),
      layer(1, { _hidden: 1 }),
    ]),
  );
  expect(world.instances).toMatchObject([
    { name: 'Tür', layer: 'main', groups: [], isVisible: true },
    { isVisible: false },
    { isVisible: false },
    { name: '', groups: ['attic'], isVisible: false },
  ]);
  expect([...flattenVoxels(world)]).toEqual([5]);
  expect([...flattenVoxels(world, (color, { name }) => color + name.length)]).toEqual([8]);
  expectError(() => flattenVoxels(world, () => 256), 'invalid-argument', '0 to 255');
  expectError(() => flattenVoxels(readLevel('#')), 'invalid-argument', '"deck-plan"');
});

it('poses an animation at a frame', () => {
  const moves = [
    { _f: 6, _t: '8 0 0' },
    { _f: 2, _t: '0 0 0' },
  ];
  const file = vox([dot(1), dot(2), transform(0, 1, moves), shape(1, [0], [1, 4])]);
  expect(readLevel(file).frameCount).toBe(7);
  expect([0, 3, 4, 99].map((frame) => placesIn(file, { frame }))).toEqual([
    { 1: [0, 0, 0] },
    { 1: [2, 0, 0] },
    { 2: [4, 0, 0] },
    { 2: [8, 0, 0] },
  ]);
  const pack = vox([chunk('PACK', ints(2)), dot(1), dot(2)], 150);
  expect([0, 1, 2].map((frame) => flattenVoxels(readLevel(pack, { frame }))[0])).toEqual([1, 2, 2]);
  expect(readLevel(pack).frameCount).toBe(2);
});

it.each([
  [vox([]), 'no models'],
  [vox([tripod], 300), 'version 300'],
  [vox([tripod]).subarray(0, 50), '"MAIN" chunk at byte 8 is cut short'],
  [vox([model([1, 1, 1], [[0, 1, 0, 1]])]), 'voxel at 0,1,0, outside'],
  [vox([chunk('XYZI', ints(0))]), 'no SIZE'],
  [vox([tripod, chunk('SIZE', ints(1, 1, 1))]), 'no XYZI'],
  [vox([tripod, transform(0, 1)]), 'node 1, which the file does not have'],
  [vox([tripod, transform(0, 1), shape(1, [4])]), 'model 4'],
  [vox([tripod, transform(0, 1), group(1, [0])]), 'contains itself'],
  [vox([tripod, group(0, []), group(0, [])]), 'second node 0'],
  [vox([tripod, transform(0, 1, [{ _t: '1 2' }])]), '"1 2" as its _t'],
  [vox([tripod, shape(0)]), 'no frames'],
  [Buffer.from('###'), 'does not start with "VOX "'],
  ['VOX ', 'Pass its bytes'],
])('refuses bad file %#', (file, message) => {
  expectError(() => readLevel(file, { name: 'HAUS.VOX' }), 'invalid-level', message);
});

it('repeats the keyframes of a node that loops, on both sides of them', () => {
  const dot = model([1, 1, 1], [[0, 0, 0, 1]]);
  const moves = [
    { _f: 2, _t: '0 0 0' },
    { _f: 4, _t: '20 0 0' },
  ];
  const swaps = [ints(2, 0), dict({ _f: 0 }), ints(1), dict({ _f: 1 })];
  const poses = (_loop) => {
    const file = vox([
      dot,
      dot,
      transform(0, 1, moves, { _loop }),
      chunk('nSHP', ints(1), dict({ _loop }), ...swaps),
    ]);
    const instances = [0, 1, 2, 3, 4, 5, 6].map((frame) => readLevel(file, { frame }).instances[0]);
    return [instances.map(({ position }) => position.x), instances.map(({ model }) => model)];
  };
  expect(poses(1)).toEqual([
    [10, 20, 0, 10, 20, 0, 10],
    [0, 1, 0, 1, 0, 1, 0],
  ]);
  expect(poses(0)).toEqual([
    [0, 0, 0, 10, 20, 20, 20],
    [0, 1, 1, 1, 1, 1, 1],
  ]);
});

it('reads a model whose name is not UTF-8', () => {
  const file = vox([
    model([1, 1, 1], [[0, 0, 0, 1]]),
    transform(0, 1, [{}], { _name: 'K?che' }),
    shape(1, [0]),
  ]);
  file[file.indexOf('K?che') + 1] = 0xfc;
  expect(readLevel(file).instances[0].name).toBe('K\uFFFDche');
});
