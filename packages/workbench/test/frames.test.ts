import { AtmosWorld, airMoles, realGases } from '@orrery/api';
import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { Quat } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { expect, onTestFinished, test } from 'vitest';
import { Workbench } from '../src/index.js';

/** A workbench, and a reader that always asks for what has changed since its last frame. */
function follow(options) {
  const bench = new Workbench(options);
  onTestFinished(() => bench.dispose());
  let since;
  async function read(request) {
    const frame = await bench.run({ op: 'readFrame', since, ...request });
    since = frame.revision;
    return frame;
  }
  return { run: (request) => bench.run(request), read };
}

const placesOf = ({ chunks }) => chunks.map(({ position }) => `${position.x},${position.y}`);

test('gas frames carry only the chunks that have changed, and the fields that were asked for', async () => {
  const simulation = new AtmosWorld({ config: { gases: realGases } });
  const deck = simulation.createSimulation({ flat: true, chunkSize: { x: 2, y: 2 } });
  for (const x of [0, 5]) deck.createChunk({ x, y: 0 });
  const { run, read } = follow({ simulation, keepsHistory: true });
  const readGrid = async (request) => (await read(request)).grids[0];
  expect(placesOf(await readGrid())).toEqual(['0,0', '5,0']);
  expect(await readGrid()).toMatchObject({ chunks: [], positions: undefined });

  deck.editBox({ min: { x: 10, y: 0 }, gases: airMoles() });
  const grid = await readGrid({ gas: 'oxygen', temperature: true });
  const { pressure, temperature, moles, wind } = grid.chunks[0];
  expect([placesOf(grid), Object.keys(moles), wind]).toEqual([['5,0'], ['oxygen'], undefined]);
  expect([pressure[0], pressure[1], temperature[0]].map(Math.round)).toEqual([101_325, 0, 293]);

  await run({ op: 'updateConfig', config: { voxelVolume: 8 } });
  const wider = await readGrid();
  expect([wider.voxelSide, Math.round(8 * wider.chunks[1].pressure[0])]).toEqual([2, 101_325]);
  await run({ op: 'removeChunk', chunk: { x: 0, y: 0 } });
  expect((await readGrid()).positions).toEqual([{ x: 5, y: 0, z: 0 }]);
  await run({ op: 'seekTick', tick: 0, sequence: 0 });
  const rewound = await readGrid();
  expect([placesOf(rewound), rewound.positions.length, rewound.chunks[1].pressure[0]]).toEqual([
    ['0,0', '5,0'],
    2,
    0,
  ]);
});

test('a revision of an earlier project gives all of the next, and reading changes no state', async () => {
  const { run, read } = follow();
  expect(await read()).toMatchObject({ grids: [], physics: [] });
  await run({ op: 'openScene', scene: 'station-breach' });
  await read();
  await run({ op: 'openScene', scene: 'docking' });
  await run({ op: 'tick', count: 25 });
  const { hash } = await run({ op: 'observe' });
  const { grids, linkSets } = await read({ wind: true });
  expect(grids.map(({ chunks }) => chunks.length)).toEqual(grids.map(({ positions }) => positions.length));
  expect(linkSets).toMatchObject([{ status: 'active', links: { length: 3 } }]);
  expect((await run({ op: 'observe' })).hash).toBe(hash);
});

test('bodies share their shapes, and come again only when they change', async () => {
  const simulation = new PhysicsContext();
  const ground = simulation.gridWorld.createVoxelGrid({ size: { x: 2, y: 1, z: 1 } });
  simulation.createCollider({ shape: ground.shape });
  for (const x of [5, 9])
    simulation.createBody({ shape: { type: 'sphere', radius: 1 }, position: { x, y: 0, z: 0 } });
  const plank = simulation.createBody2D({
    shape: { type: 'box', size: { x: 2, y: 1 } },
    position: { x: 3, y: 7 },
    rotation: 0.5,
  });
  const { read } = follow({ simulation });
  const readPhysics = async () => (await read()).physics[0];

  const { shapes, bodies } = await readPhysics();
  expect(shapes.map(({ shape }) => shape.type)).toEqual(['voxel-grid', 'sphere', 'box']);
  expect([...bodies.states]).toEqual([0, 2, 2, 2]);
  const [x, y, z, ...turn] = bodies.poses.subarray(21);
  const tip = Quat.rotate(Quat.create(...turn), { x: 1, y: 0, z: 0 });
  const expected = plank.getWorldPoint({ x: 1, y: 0 });
  expect([x + tip.x, y + tip.y, z + tip.z]).toEqual(
    [expected.x, 0, expected.y].map((value) => expect.closeTo(value, 5)),
  );
  // As a worker does, which must not spoil what the next frame is compared with.
  structuredClone(bodies, { transfer: [bodies.poses.buffer, shapes[0].grid.cells.buffer] });
  expect(await readPhysics()).toMatchObject({ shapes: [], bodies: undefined });

  simulation.tick();
  const fallen = await readPhysics();
  expect([fallen.shapes, fallen.bodies.speeds[1]]).toEqual([[], expect.closeTo(9.8 / 60)]);
  ground.setCell({ x: 1, y: 0, z: 0 }, 3);
  expect((await readPhysics()).shapes).toMatchObject([{ grid: { cells: Uint8Array.of(0, 3) } }]);
});

test('contacts are drawn on request, where the bodies touch', async () => {
  const simulation = new PhysicsContext();
  simulation.createCollider({ shape: { type: 'cuboid', size: { x: 20, y: 2, z: 20 } } });
  simulation.createBody({ shape: { type: 'sphere', radius: 1 }, position: { x: 3, y: 2, z: 4 } });
  simulation.tick();
  const { read } = follow({ simulation });
  const readLines = async (request) => (await read(request)).physics[0].lines;
  expect((await readLines()).positions).toHaveLength(0);
  const { positions, contacts } = await readLines({ debug: ['contacts'] });
  expect([...contacts]).toEqual([3, 1, 4].map((value) => expect.closeTo(value, 1)));
  expect([...positions.subarray(0, 3)]).toEqual([3, 1, 4].map((value) => expect.closeTo(value, 1)));
  expect(await readLines({ debug: ['contacts'] })).toBeUndefined();
});

test('fire comes in chunks, which follow ticks and other branches at the same tick', async () => {
  const { run, read } = follow({ requestDevice: requestNodeDevice });
  await run({ op: 'createProject', scene: { members: [{ kind: 'fire', size: { x: 40, y: 2, z: 1 } }] } });
  expect((await read()).grids[0].chunks.map(({ size }) => size.x)).toEqual([32, 8]);
  await run({ op: 'editFire', min: { x: 33, y: 1 }, change: { fuel: 5 } });
  await run({ op: 'tick' });
  const fuelOf = async () =>
    (await read()).grids[0].chunks.map(({ origin, cells }) => [origin.x, cells[9] & 15]);
  expect(await fuelOf()).toEqual([[32, 5]]);
  await run({ op: 'seekTick', tick: 0, sequence: 0 });
  await run({ op: 'createBranch' });
  await run({ op: 'tick' });
  expect(await fuelOf()).toEqual([[32, 0]]);
  expect(await fuelOf()).toEqual([]);
});
