import { FireField } from '@orrery/fire-core';
import { readLevel } from '@orrery/levels';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { chunk, dict, group, ints, model, shape, transform, vox } from '../../levels/test/vox-files.js';
import { atmosMember, createDeckPlanScene, createLevelScene, startScene } from '../src/index.js';

/** Each layer is its fields and its rows, with a digit for each tile. */
function tiled(layers, fields = {}) {
  const [, rows] = layers[0];
  const toLayer = ([own, rows]) => ({ type: 'tilelayer', ...own, data: [...rows.join('')].map(Number) });
  return readLevel(
    JSON.stringify({ width: rows[0].length, height: rows.length, layers: layers.map(toLayer), ...fields }),
  );
}

/** A hollow cube of side 5. `colorAt` may change a voxel of its shell, or remove it with 0. */
function house(colorAt = () => undefined, ...chunks) {
  const cells = Array.from({ length: 125 }, (_, at) => [at % 5, Math.floor(at / 5) % 5, Math.floor(at / 25)]);
  const shell = cells.filter((cell) => cell.some((side) => side % 4 === 0));
  return readLevel(
    vox([
      model(
        [5, 5, 5],
        shell.map((cell) => [...cell, colorAt(cell.join()) ?? 1]),
      ),
      ...chunks,
    ]),
  );
}

const start = (level, mapping, options) => startScene(createLevelScene('level', level, { mapping }), options);
const gridOf = (stack) => stack.get(atmosMember).simulations[0];

/** The first row as a deck plan, with "_" for void. */
function rowOf(level, mapping, y = 0) {
  const deck = gridOf(start(level, mapping));
  const marks = { solid: '#', open: '.', void: '_' };
  return Array.from({ length: level.size.x }, (_, x) => marks[deck.sample({ x, y }).classification]).join('');
}

function ventedShare(stack) {
  const world = stack.get(atmosMember);
  const before = world.getTotals().moles;
  for (let tick = 0; tick < 100; tick++) stack.tick();
  return 1 - world.getTotals().moles / before;
}

it('gives a deck plan the same world as its own scene does', () => {
  const plan = readLevel('#####\n#. .D\n#####');
  const hashOf = (scene) => startScene(scene).computeStateHash();
  expect(hashOf(createLevelScene('a', plan))).toBe(hashOf(createDeckPlanScene('a', plan)));
  expect(rowOf(plan, { door: 'floor' }, 1)).toBe('#._..');
});

it('makes walls of a lone layer, and fills its rooms', () => {
  expect(rowOf(tiled([[{}, ['011110', '010010', '011110']]]), {}, 1)).toBe('_#..#_');
});

it('makes floor of the lowest of several layers', () => {
  expect(
    rowOf(
      tiled([
        [{}, ['1110']],
        [{}, ['0200']],
      ]),
    ),
  ).toBe('.#._');
});

it('follows the names of layers, and lets decoration be', () => {
  const layers = [
    [{ name: 'Space' }, ['11111']],
    [{ name: 'StoneWalls_2' }, ['10000']],
    [{ name: 'Plants' }, ['11000']],
    [{ name: 'Collision', visible: false }, ['00100']],
    [{ name: 'Old walls', visible: false }, ['00010']],
  ];
  expect(rowOf(tiled(layers))).toBe('#.#__');
  expect(rowOf(tiled(layers), { plants: 'wall', 'Old walls': 'wall', Collision: 'ignore' })).toBe('##_#_');
});

it("puts a tile's class and properties before its layer, and a mapping before both", () => {
  const tiles = [
    { id: 0, type: 'Door' },
    { id: 1, properties: [{ name: 'collides', value: true }] },
  ];
  const level = tiled([[{ name: 'Floor' }, ['1234']]], { tilesets: [{ firstgid: 1, tiles }] });
  expect(rowOf(level)).toBe('##..');
  expect(rowOf(level, { 3: 'wall', door: 'void' })).toBe('_##.');
  expect(rowOf(level, { 3: 'floor', '*': 'wall' })).toBe('##.#');
  const deck = gridOf(start(level, {}, { openDoors: true }));
  expect([0, 1].map((x) => deck.sample({ x, y: 0 }).classification)).toEqual(['open', 'solid']);
});

it('fills a house with air, which leaves only by an opening', () => {
  const sealed = start(house());
  expect(sealed.get(atmosMember).getTotals().moles).toBeCloseTo((27 * 101_325) / (8.314462618 * 293.15), 2);
  expect(ventedShare(sealed)).toBe(0);
  const door = (color) => house((cell) => (cell === '0,2,1' ? color : undefined));
  expect(ventedShare(start(door(0)))).toBeGreaterThan(0.9);
  expect(ventedShare(start(door(2), { '#FFFFCC': 'door' }))).toBe(0);
  expect(ventedShare(start(door(2), { 2: 'door' }, { openDoors: true }))).toBeGreaterThan(0.9);
});

it('vents a breach alike for any chunk size', () => {
  const digests = [undefined, { x: 5, y: 1, z: 2 }].map((chunkSize) => {
    const stack = start(house(), {}, { chunkSize, breaches: [{ x: 4, y: 2, z: 2 }] });
    for (let tick = 0; tick < 3; tick++) stack.tick();
    expect(stack.get(atmosMember).getLedger().vented.moles).toBeGreaterThan(10);
    return gridOf(stack).computeDigest();
  });
  expect(digests[0]).toBe(digests[1]);
  expectError(
    () => start(house(), {}, { breaches: [{ x: 2, y: 2, z: 2 }] }),
    'invalid-argument',
    '2,2,2 is floor',
  );
  expectError(
    () => start(house(), {}, { breaches: [{ x: 5, y: 0, z: 0 }] }),
    'invalid-argument',
    'outside the 5x5x5',
  );
});

it('keeps a slab named "floor" solid, and spends nothing on the space between models', () => {
  const parts = [
    group(0, [1, 2]),
    transform(1, 3, [{}], { _name: 'floor' }),
    transform(2, 3, [{ _t: '200 200 200' }]),
  ];
  const volume = gridOf(start(house(undefined, ...parts, shape(3, [0]))));
  expect(volume.sample({ x: 0, y: 0, z: 0 }).classification).toBe('solid');
  expect(volume.chunks).toHaveLength(9);
});

function fireOf(level, options) {
  const field = createLevelScene('level', level, { simulation: 'fire', ...options }).createFireField({});
  return (x, y = 0, z = 0) => FireField.getCell(field, { x, y, z });
}

it('gives colours their materials, and lights the lowest fuel', () => {
  const colors = { '0,0,0': 228, '1,0,0': 236, '2,0,0': 250, '3,0,0': 9 };
  const level = house((cell) => colors[cell], chunk('MATL', ints(9), dict({ _type: '_metal' })));
  const cell = fireOf(level);
  expect([0, 1, 2, 3, 4].map((x) => cell(x).materialClass)).toEqual([
    'vegetation',
    'water',
    'terrain',
    'terrain',
    'building',
  ]);
  expect([cell(2, 2, 0).heat, cell(2, 2, 4).heat, cell(2, 2, 7).materialClass]).toEqual([15, 0, 'empty']);
  const mapped = fireOf(level, { mapping: { metal: 'timber' }, ignite: [{ x: 3, y: 0, z: 0 }] });
  expect([mapped(3).materialClass, mapped(3).heat, mapped(2, 2, 0).heat]).toEqual(['tree', 15, 0]);
});

it('lets the upper tile decide what burns', () => {
  const cell = fireOf(
    tiled([
      [{}, ['1110']],
      [{ name: 'Rivers' }, ['0100']],
      [{ name: 'trees' }, ['0010']],
    ]),
  );
  expect([0, 1, 2, 3].map((x) => cell(x).materialClass)).toEqual(['vegetation', 'water', 'tree', 'empty']);
});

it.each([
  [{ mapping: { Wals: 'wall' } }, 'nothing in the level is called "Wals". It has "Rocks", "1"'],
  [{ mapping: { Rocks: 'timber' } }, 'The choices are "void", "floor", "wall", "door", "ignore"'],
  [{ mapping: null }, 'must be an object'],
  [{ simulation: 'sand' }, '"gas", "fire", "physics"'],
  [{ ignite: [] }, 'only when'],
  [{ simulation: 'fire' }, 'nothing in the level burns'],
  [{ simulation: 'fire', ignite: [{ x: 0, y: 0 }] }, '0,0,0, which is terrain'],
  [{ simulation: 'fire', ignite: [{ x: 1, y: 0 }] }, 'outside the 1x1x1'],
])('refuses %j', (options, message) => {
  expectError(
    () => createLevelScene('a', tiled([[{ name: 'Rocks' }, ['1']]]), options),
    'invalid-argument',
    message,
  );
});

it('refuses what no grid can hold, and fire without a GPU', () => {
  expectError(
    () => createLevelScene('a', tiled([[{}, ['1']]], { orientation: 'hexagonal' })),
    'invalid-argument',
    'hexagonal',
  );
  expectError(() => createLevelScene('a', '###'), 'invalid-argument', 'readLevel');
  const wide = readLevel('{"width":8192,"height":8192,"layers":[]}');
  expectError(() => createLevelScene('a', wide), 'limit-exceeded', 'voxels of gas');
  expectError(() => startScene(createLevelScene('a', house(), { simulation: 'fire' })), 'no-gpu');
});

function physicsOf(level, mapping) {
  const stack = startScene(createLevelScene('level', level, { simulation: 'physics', mapping }));
  const physics = stack.engines[0].simulation;
  const settle = () => {
    for (let tick = 0; tick < 120; tick++) stack.tick();
  };
  return { physics, settle, ids: physics.getColliderIds() };
}

it('stands a Tiled map upright as a tile grid, on which its crates land', () => {
  const level = tiled([
    [{ name: 'Background' }, ['111', '111', '111', '111']],
    [{ name: 'Ground' }, ['000', '000', '001', '111']],
    [{ name: 'Crates' }, ['101', '000', '000', '000']],
  ]);
  const { physics, settle, ids } = physicsOf(level);
  settle();
  expect(ids.slice(1).map((id) => physics.getBody2D(id).position.y.toFixed(1))).toEqual(['1.5', '2.5']);
  expect(physicsOf(level, { Crates: 'solid' }).ids).toHaveLength(1);
});

it("turns voxels' z up into physics' y up, without mirroring them", () => {
  const corner = [
    [0, 0, 0, 1],
    [3, 0, 0, 1],
    [0, 2, 0, 1],
    [0, 0, 1, 1],
  ];
  const { physics, ids } = physicsOf(readLevel(vox([model([4, 3, 2], corner)])));
  const grid = physics.gridWorld.getVoxelGrid(physics.getCollider(ids[0]).shape.grid);
  const turned = [
    [0, 0, 2],
    [3, 0, 2],
    [0, 0, 0],
    [0, 1, 2],
  ];
  expect(grid.size).toEqual({ x: 4, y: 2, z: 3 });
  expect(turned.map(([x, y, z]) => grid.getCell({ x, y, z }))).toEqual([1, 1, 1, 1]);
  expect(grid.getCells().filter(Boolean)).toHaveLength(4);
});

it('sees a deck plan from above, with walls and doors but no gravity', () => {
  const { physics } = physicsOf(readLevel('#####\n#...D\n#####'));
  const hit = physics.query2D.raycast({ origin: { x: 1.5, y: 1.5 }, direction: { x: 1, y: 0 } });
  expect([hit.distance, physics.environment.gravity2D]).toEqual([2.5, { x: 0, y: 0 }]);
});
