import { Int3, Quat } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { createBrush } from '@orrery/toolkit/view';
import { Raycaster, Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { standardPlugins as plugins } from '../dist/standard.js';
import { chooseFinishes } from '../src/scene3d/outlines.js';
import { connectHere } from '../src/session/connection.js';
import { Session } from '../src/session/session.js';
import { drawCellOutlines } from '../src/slice/overlays.js';

const at = Int3.create;

/** A viewer's state, without a page. */
async function connect(simulation) {
  const session = new Session({
    connect: (onLog) => connectHere({ plugins, simulation }, onLog),
    plugins: Promise.resolve(plugins),
    complete: (_, parts) => parts,
    onBusy() {},
  });
  onTestFinished(() => session.dispose());
  await session.refresh();
  return session;
}

async function show(setup) {
  const session = await connect();
  await session.run({ op: 'createProject', scene: { members: [{ kind: 'atmos' }], setup } });
  return session;
}

/** The top of the legend's scale, in Pa. */
function topOfScale({ grids }) {
  const { label, fraction } = grids.views[0].painter().legend.scale.ticks.at(-1);
  return Math.round((1000 * label) / fraction);
}

async function drawBodies(physics) {
  const [{ member, layer }] = (await connect(physics)).engines.value;
  const drawing = layer.createDrawing(member);
  drawing.update();
  return drawing;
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
  const { grids, display } = await show(TOWER);
  const [grid] = grids.all.value;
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

test('a scale widens with the gas, and narrows only when it starts afresh', async () => {
  const session = await show([...TOWER, { op: 'editRegion', min: at(), gases: 'air' }]);
  const tops = [topOfScale(session)];
  for (const temperature of [300, 800, 100]) {
    await session.run({ op: 'editRegion', min: at(), temperature });
    tops.push(topOfScale(session));
  }
  session.parts.value.all[0].onProject();
  expect([...tops, topOfScale(session)]).toEqual([110_000, 110_000, 300_000, 300_000, 35_000]);
});

test('a spike of pressure in one voxel of many leaves the scale alone', async () => {
  const session = await show([...TOWER, { op: 'editRegion', min: at(), max: at(3, 3, 11), gases: 'air' }]);
  await session.run({ op: 'editRegion', min: at(), temperature: 3000 });
  expect(topOfScale(session)).toBe(110_000);
});

test('a stroke passes through faces, so that a painted wall is airtight', () => {
  const path = [];
  const brush = createBrush({ brushSize: { value: 1 } }, { dab: (_, { min }) => path.push(min) });
  brush.press({ cell: { grid: {}, voxel: at() } }).move({ cell: { voxel: at(-3, 5, 2) } });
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
  const layer = await drawBodies(simulation);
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
  const drawing = await drawBodies(physics);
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
      Math.abs(drawing.pick(new Raycaster(origin, direction)).distance - expected.distance),
    ).toBeLessThan(0.08);
  }
});
