import { methaneCombustion } from '@orrery/api';
import { expect, it } from 'vitest';
import { createBench, createRoom } from './bench.js';

const chunk = { x: 0, y: 0 };
const position = { x: 1, y: 1 };

it('edits chunks and voxels', async () => {
  const { run, voxel, refuses } = await createRoom();
  expect((await voxel(0, 0)).pressure).toBeCloseTo(101_325, 0);
  await run('sealChunk', { chunk });
  const { voxels } = await run('sampleVoxels', { min: { x: 4, y: 1 }, max: { x: 0, y: 1 } });
  expect(voxels.map((each) => each?.classification)).toEqual(['solid', 'open', 'open', 'solid', undefined]);
  await run('clearVoxelGas', { position });
  await run('injectGas', { position, gas: 'helium', moles: 2 });
  await run('setVoxelTemperature', { position, temperature: 500 });
  await run('setVoxelClassification', { position, classification: 7 });
  expect(await voxel(1, 1)).toMatchObject({
    classification: 7,
    moles: { helium: 2 },
    temperature: expect.closeTo(500),
  });
  expect(await run('editRegion', { min: { x: 2, y: 2 }, max: { x: 9, y: 9 }, clearGas: true })).toEqual({
    voxelCount: 4,
  });
  await refuses('clearVoxelGas', { position: { x: 9, y: 9 } }, expect.any(String), '9,9');

  await run('tick', { count: 3000 });
  expect((await run('listChunks')).chunks[0].isAwake).toBe(false);
  await run('wakeChunk', { chunk });
  expect((await run('listChunks')).chunks[0].isAwake).toBe(true);
  await run('removeChunk', { chunk });
  await refuses('sealChunk', { chunk }, 'not-found', 'no chunk at 0,0,0');
  await run('removeSimulation', { simulation: 'room' });
  expect(await run('listSimulations')).toEqual({ simulations: [] });
});

it('strikes a spark', async () => {
  const { run, voxel } = await createRoom();
  await run('updateConfig', { config: { reactions: [methaneCombustion] } });
  expect(await run('igniteGas', { position })).toEqual({ hasBurnt: false });
  await run('injectGas', { position, gas: 'methane', moles: 4 });
  expect(await run('igniteGas', { position })).toEqual({ hasBurnt: true });
  expect((await voxel(1, 1)).temperature).toBeGreaterThan(2000);
});

it('edits gases, the configuration and the pipeline', async () => {
  const { run, refuses, voxel } = await createRoom();
  await run('addGas', { name: 'plasma', molarHeatCapacity: 200 });
  await run('removeGas', { name: 'argon' });
  await refuses('removeGas', { name: 'oxygen' }, expect.any(String), 'oxygen');
  const { gases } = await run('listGases');
  expect(gases.slice(-2)).toMatchObject([
    { name: 'helium' },
    { name: 'plasma', id: 7, molarHeatCapacity: 200 },
  ]);
  await run('updateConfig', { config: { substeps: 9 } });
  expect((await run('getConfig')).config).toMatchObject({ substeps: 9, gases: { length: 8 } });

  await run('setSolverEnabled', { name: 'advection', isEnabled: false });
  await run('clearVoxelGas', { position });
  await run('tick', { count: 3 });
  const [advection, next] = (await run('listSolvers')).solvers;
  expect([advection.milliseconds, typeof next.milliseconds, (await voxel(1, 1)).pressure]).toEqual([
    undefined,
    'number',
    0,
  ]);
  await run('resetSolvers');
  await run('tick', { count: 3 });
  expect((await voxel(1, 1)).pressure).toBeGreaterThan(50_000);
});

it('links simulations, and fills canisters', async () => {
  const { run, voxel } = await createRoom();
  await run('addSimulation', { flat: true, chunkSize: { x: 4, y: 4 }, label: 'pod' });
  await run('selectSimulation', { simulation: 'pod' });
  await run('addChunk', { chunk });
  await run('createPortal', {
    first: { simulation: 'room', ...position },
    second: position,
    openFraction: 0,
    label: 'valve',
  });
  await run('tick', { count: 6 });
  expect((await voxel(1, 1)).pressure).toBe(0);
  await run('setOpenFraction', { linkSet: 'valve', openFraction: 1 });
  await run('tick', { count: 6 });
  expect((await voxel(1, 1)).pressure).toBeGreaterThan(0);
  await run('destroyLinkSet', { linkSet: 'valve' });
  expect((await run('listLinkSets')).linkSets).toMatchObject([{ status: 'closing' }]);

  await run('addContainer', { volume: 0.1, label: 'tank' });
  await run('transferGas', { from: { simulation: 'room', x: 3, y: 3 }, to: 'tank', moles: 5 });
  expect((await run('listContainers')).containers[0].totalMoles).toBeCloseTo(5);
  await run('removeContainer', { container: 'tank' });
  expect(await run('observe')).toMatchObject({
    members: { atmos: { ledger: { removed: expect.closeTo(5) } } },
    anomalies: [],
  });
});

it.each([
  [{}, { y: 2, z: 1 }, '00>00 10>10 20>20 01>01 11>11 21>21'],
  [{ flipU: true }, { y: 2, z: 1 }, '00>20 10>10 20>00 01>21 11>11 21>01'],
  [{ quarterTurns: 2, flipV: true }, { y: 2, z: 1 }, '00>20 10>10 20>00 01>21 11>11 21>01'],
  [{ quarterTurns: 1 }, { y: 1, z: 2 }, '00>10 10>11 20>12 01>00 11>01 21>02'],
])('docks two faces with %j', async (turn, far, expected) => {
  const { run, refuses } = createBench();
  await run('createProject');
  await run('addSimulation');
  await run('addChunk', { chunk });
  const first = { min: { x: 0, y: 0, z: 0 }, max: { x: 0, y: 2, z: 1 } };
  const second = { min: { x: 9, y: 0, z: 0 }, max: { x: 9, ...far } };
  await refuses(
    'createDock',
    { first, second, quarterTurns: turn.quarterTurns === 1 ? 0 : 3 },
    'invalid-argument',
    'as turned',
  );
  await run('createDock', { first, second, ...turn });
  const pairs = (await run('listLinkSets')).linkSets[0].links.map((link) =>
    [link.first, link.second]
      .sort((a, b) => a.x - b.x)
      .map(({ y, z }) => `${y}${z}`)
      .join('>'),
  );
  expect(pairs.sort()).toEqual(expected.split(' ').sort());
});

it('drops, pushes, moves and removes bodies in both dimensions', async () => {
  const { run, refuses, hash } = await createRoom();
  await run('addCollider', { shape: { type: 'cuboid', size: { x: 20, y: 1, z: 20 } }, label: 'floor' });
  await run('addBody', {
    shape: { type: 'sphere', radius: 0.5 },
    position: { x: 0, y: 3, z: 0 },
    label: 'ball',
  });
  await run('addBody', {
    shape: { type: 'circle', radius: 0.5 },
    position: { x: 50, y: 0 },
    gravityScale: 0,
    label: 'disc',
  });
  await run('configureBody', { body: 'disc', mass: 4 });
  await run('pushBody', { body: 'disc', impulse: { x: 8, y: 0 } });
  await run('tick', { count: 120 });
  expect((await run('getBody', { body: 'ball' })).position.y).toBeCloseTo(1, 1);
  expect(await run('getBody', { body: 'disc' })).toMatchObject({
    dimension: '2d',
    position: { x: expect.closeTo(54) },
  });
  const { hit } = await run('raycast', { origin: { x: 0, y: 9, z: 0 }, direction: { x: 0, y: -1, z: 0 } });
  expect(hit.distance).toBeCloseTo(7.5, 1);

  // Its first command succeeds, and is taken back.
  const before = await hash();
  await refuses(
    'moveBody',
    { body: 'floor', position: { x: 0, y: 5, z: 0 }, linearVelocity: { x: 1, y: 0, z: 0 } },
    'invalid-argument',
    'without a body',
  );
  expect(await hash()).toBe(before);

  await run('updatePhysics', { environment: { gravity: { x: 0, y: 1, z: 0 } } });
  expect((await run('getPhysics')).environment.gravity.y).toBe(1);
  await run('moveBody', { body: 'ball', position: { x: 1, y: 8, z: 2 } });
  await run('removeBody', { body: 'floor' });
  expect(await run('listBodies', { limit: 1 })).toMatchObject({
    count: 2,
    bodies: [{ position: { x: 1, y: 8, z: 2 } }],
  });
  await refuses('getBody', { body: 'floor' }, 'not-found');
});

it("opens a hole in a level's grid", async () => {
  const { run, disk } = createBench();
  disk.set('plan.txt', Buffer.from('#.#.#'));
  await run('createProject', {
    scene: { members: [{ kind: 'physics', level: { file: 'plan.txt', label: 'walls' } }] },
  });
  const distance = async () =>
    (await run('raycast', { origin: { x: 1.5, y: 0.5 }, direction: { x: 1, y: 0 } })).hit.distance;
  expect(await distance()).toBe(0.5);
  await run('fillGrid', { body: 'walls', min: { x: 2, y: 0 }, value: 0 });
  expect(await distance()).toBe(2.5);
});

it('edits entities, and applies raw commands', async () => {
  const { run, refuses } = createBench();
  const components = { health: 'i32', asleep: 'tag', likes: 'relation' };
  await run('createProject', { scene: { members: [{ kind: 'ecs', components }, { kind: 'atmos' }] } });
  const { id } = await run('addEntity', { components: { asleep: true }, label: 'cat' });
  await run('addEntity', { components: { likes: id }, label: 'dog' });
  await run('setComponent', { entity: 'cat', component: 'health', value: 9 });
  await run('removeComponent', { entity: 'cat', component: 'asleep' });
  await refuses(
    'setComponent',
    { entity: 'cat', component: 'mana', value: 1 },
    'invalid-argument',
    '"health"',
  );
  const { entities } = await run('listEntities');
  expect(entities.map((entity) => entity.components)).toEqual([{ health: 9 }, { likes: [id] }]);
  await run('removeEntity', { entity: 'dog' });
  await run('apply', { member: 'atmos', type: 'createContainer', args: { volume: 2 } });
  expect((await run('observe')).members.ecs.entityCount).toBe(1);
  expect((await run('listContainers')).containers).toMatchObject([{ volume: 2 }]);
});
