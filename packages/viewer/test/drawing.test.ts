import { Int3, Quat } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { Workbench } from '@orrery/workbench';
import { Mesh, Raycaster, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { BodyLayer } from '../src/scene3d/body-layer.js';
import { chooseFinishes } from '../src/scene3d/outlines.js';
import { createShapeGeometry } from '../src/scene3d/shape-geometry.js';
import { drawCellOutlines } from '../src/slice/overlays.js';
import { walk } from '../src/tools/cells.js';
import { Display } from '../src/world/display.js';
import { WorldModel } from '../src/world/world-model.js';

const at = Int3.create;

async function show(setup) {
  const bench = new Workbench();
  const world = new WorldModel();
  const display = new Display(world);
  async function run(request) {
    await bench.run(request);
    world.apply(await bench.run({ op: 'readFrame' }));
    display.measure();
  }
  await run({ op: 'createProject', scene: { members: [{ kind: 'atmos' }], setup } });
  display.reset();
  return { world, display, run };
}

const TOWER = [
  { op: 'addSimulation', chunkSize: at(4, 4, 4) },
  ...[0, 1, 2].map((z) => ({ op: 'addChunk', chunk: at(0, 0, z) })),
];

test('voxels are outlined up to 20,000 of them, and beyond that in the focused chunk alone', () => {
  const gridOf = (x) => [{ key: 'deck', chunks: [{ size: at(x, 1, 1) }] }];
  expect(chooseFinishes(gridOf(20_000), undefined, true)('deck', at())).toBe('outlined');
  expect(chooseFinishes(gridOf(20_001), undefined, true)('deck', at())).toBe('plain');
  const focused = chooseFinishes(gridOf(20_001), { gridKey: 'deck', position: at(1) }, true);
  expect([focused('deck', at(1)), focused('deck', at()), focused('other', at(1))]).toEqual([
    'outlined',
    'dimmed',
    'dimmed',
  ]);
});

test('cells of a slice are outlined from 8 pixels', () => {
  const linesAt = (zoom) => {
    let count = 0;
    drawCellOutlines({
      context: { fillRect: () => count++ },
      slice: { width: 3, height: 2 },
      left: 0,
      top: 0,
      zoom,
      width: 99,
      height: 99,
    });
    return count;
  };
  expect([linesAt(7.9), linesAt(8)]).toEqual([0, 5]);
});

test('focusing a chunk moves the plane into it only if it lies elsewhere, and lifts a cut that hides it', async () => {
  const { world, display } = await show(TOWER);
  const [grid] = world.grids.value;
  expect([display.plane.value.position, display.cutOf(grid).max.z]).toEqual([5, 5]);
  display.moveSlice(2);
  display.focusChunk(grid, grid.chunks[1]);
  expect(display.plane.value.position).toBe(7);
  display.focusChunk(grid, grid.chunks[2]);
  expect([display.plane.value.position, display.cutOf(grid)]).toEqual([
    9,
    { min: at(0, 0, 8), max: at(3, 3, 11) },
  ]);
});

test('a scale widens with the gas, and narrows only when asked', async () => {
  const { display, run } = await show([...TOWER, { op: 'editRegion', min: at(), gases: 'air' }]);
  const tops = [display.range.value.max];
  for (const temperature of [300, 800, 100]) {
    await run({ op: 'editRegion', min: at(), temperature });
    tops.push(display.range.value.max);
  }
  display.rescale();
  expect([...tops, display.range.value.max]).toEqual([110_000, 110_000, 300_000, 300_000, 35_000]);
});

test('a spike of pressure in one voxel of many leaves the scale alone', async () => {
  const { display, run } = await show([
    ...TOWER,
    { op: 'editRegion', min: at(), max: at(3, 3, 11), gases: 'air' },
  ]);
  await run({ op: 'editRegion', min: at(), temperature: 3000 });
  expect(display.range.value.max).toBe(110_000);
});

test('a stroke passes through faces, so that a painted wall is airtight', () => {
  const path = [at(), ...walk(at(), at(-3, 5, 2))];
  const steps = path
    .slice(1)
    .map((voxel, index) => Object.values(Int3.sub(voxel, path[index])).map(Math.abs).sort());
  expect([path.at(-1), steps]).toEqual([at(-3, 5, 2), Array(10).fill([0, 0, 1])]);
});

test('scenery has edges and gives way to voxels in its faces, and moving bodies do neither', async () => {
  const simulation = new PhysicsContext();
  const shape = { type: 'cuboid', size: at(1, 1, 1) };
  simulation.createCollider({ shape });
  simulation.createBody({ shape, position: at(0, 5, 0) });
  const world = new WorldModel();
  world.apply(await new Workbench({ simulation }).run({ op: 'readFrame' }));
  const layer = new BodyLayer();
  layer.update(world.bodySets.value[0], new Display(world).bodyPainter.value, undefined, { bodies: true });
  const drawn = layer.object.getObjectsByProperty('isInstancedMesh', true).map(({ material, children }) => ({
    givesWay: material.polygonOffset,
    edges: children.map(({ geometry }) => (geometry.instanceCount * geometry.attributes.position.count) / 2),
  }));
  expect(drawn).toEqual([
    { givesWay: true, edges: [12] },
    { givesWay: false, edges: [] },
  ]);
});

const rotation = Quat.fromAxisAngle(at(0, 0, 1), Math.PI / 2);
const points = [at(1, 0, 0), at(-1, 1, 0), at(-1, -1, 1), at(-1, -1, -1)];
const size = at(1, 2, 3);

test.each([
  ['3d', { type: 'sphere', radius: 1 }],
  ['3d', { type: 'capsule', radius: 0.5, height: 3 }],
  ['3d', { type: 'cylinder', radius: 1, height: 2 }],
  ['3d', { type: 'cone', radius: 1, height: 2 }],
  ['3d', { type: 'convex-hull', points }],
  ['3d', { type: 'triangle-mesh', points, indices: [0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2] }],
  [
    '3d',
    {
      type: 'compound',
      parts: [
        { shape: { type: 'cuboid', size }, position: at(0.3), rotation, scale: at(1, 2, 1) },
        { shape: { type: 'sphere', radius: 1 } },
      ],
    },
  ],
  ['2d', { type: 'circle', radius: 1 }],
  ['2d', { type: 'capsule', radius: 0.5, height: 3 }],
  ['2d', { type: 'convex-polygon', points: [-1, -1, 2, -1, -0.5, 3] }],
  [
    '2d',
    {
      type: 'compound',
      parts: [
        { shape: { type: 'box', size: { x: 1, y: 3 } }, position: { x: 0.2, y: 0.3 }, rotation: Math.PI / 2 },
      ],
    },
  ],
])('a scaled %s %j is drawn where the engine has it', async (dimension, shape) => {
  const physics = new PhysicsContext();
  const is2D = dimension === '2d';
  if (is2D) physics.createCollider2D({ shape, scale: { x: 1.5, y: 2 } });
  else physics.createCollider({ shape, scale: at(1.5, 2, 1) });
  const { shapes } = (await new Workbench({ simulation: physics }).run({ op: 'readFrame' })).physics[0];
  const mesh = new Mesh(createShapeGeometry(shapes[0]));
  for (const [x, y, z] of [
    [9, 1, 2],
    [-7, 2, 5],
    [1, 9, -3],
    [2, -8, -6],
    [0.5, 0.3, 9],
  ]) {
    const origin = new Vector3(x, is2D ? 0 : y, z);
    const direction = origin.clone().negate().normalize();
    const given = (vector) => (is2D ? { x: vector.x, y: vector.z } : { ...vector });
    const expected = physics[is2D ? 'query2D' : 'query3D'].raycast({
      origin: given(origin),
      direction: given(direction),
    });
    expect(
      Math.abs(new Raycaster(origin, direction).intersectObject(mesh)[0].distance - expected.distance),
    ).toBeLessThan(0.08);
  }
});
