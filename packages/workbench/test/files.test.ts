import { defineGame, defineSystem } from '@orrery/runtime';
import { decodeSave, decodeSaveInfo } from '@orrery/serialization';
import fc from 'fast-check';
import { decode } from 'fast-png';
import { expect, it } from 'vitest';
import { createBench, createRoom } from './bench.js';

const plan = Buffer.from('####\n#..#\n####\n');
const scene = Buffer.from(JSON.stringify({ members: [{ kind: 'atmos', level: { file: 'maps/plan.txt' } }] }));

it('saves a scene file with its level, so that a replay needs neither', async () => {
  const { run, disk, hash } = createBench();
  disk.set('game/scene.json', scene).set('game/maps/plan.txt', plan);
  await run('openFile', { path: 'game/scene.json', breaches: [{ x: 0, y: 1 }] });
  await run('tick', { count: 600 });
  await run('injectGas', { position: { x: 1, y: 1 }, gas: 'argon', moles: 1 });
  const { bytes } = await run('saveReplay', { maxCheckpoints: 2 });
  expect(decodeSaveInfo(bytes).replay).toMatchObject({
    commandCount: 1,
    waypointCount: 37,
    checkpointCount: 3,
  });

  const other = createBench();
  expect((await other.run('openFile', { bytes })).project.timeline).toMatchObject({
    position: { tick: 0 },
    head: { tick: 600 },
  });
  await other.run('returnToHead');
  expect(await other.hash()).toBe(await hash());
  await other.run('saveCheckpoint', { path: 'now.orrery' });
  await other.run('openFile', { path: 'now.orrery' });
  expect(await other.hash()).toBe(await hash());
});

it('finds what a dropped file refers to among the files dropped with it', async () => {
  const { run, voxel } = createBench({ files: undefined });
  await run('openFile', { name: 'scene.json', bytes: scene, files: [{ name: 'PLAN.TXT', bytes: plan }] });
  expect((await voxel(1, 1)).pressure).toBeCloseTo(101_325, 0);
});

it("opens a replay of a game's earlier version at a checkpoint, and says so", async () => {
  const clock = defineSystem({ key: 'clock', version: 1, state: { n: 0 }, tick: (state) => void state.n++ });
  const benchOf = (version) =>
    createBench({ game: defineGame({ id: 'mine', version, create: () => ({ members: [clock] }) }) });
  const old = benchOf(1);
  await old.run('openScene', { scene: 'mine' });
  await old.run('tick', { count: 200 });
  const { bytes } = await old.run('saveReplay');
  const { run } = benchOf(2);
  await run('openFile', { bytes, tick: 170 });
  expect((await run('getState', { member: 'clock' })).header).toEqual({ state: { n: 150 } });
  expect((await run('getLog')).entries[0]).toMatchObject({
    level: 'warning',
    message: expect.stringContaining('other rules'),
  });
  await createBench().refuses(
    'openFile',
    { name: 'a.orrery', bytes },
    'needs-game',
    'a.orrery: it needs the game "mine"',
  );
});

it('keeps the open project through any damaged save, scene or level', async () => {
  const { run, hash } = await createRoom();
  await run('tick', { count: 3 });
  const { bytes: save } = await run('saveReplay');
  const before = [await hash(), (await run('timelineInfo')).head];
  const samples = fc.constantFrom(
    ['a.orrery', save],
    ['a.json', scene],
    ['a.txt', Buffer.concat([plan, Buffer.from('?')])],
  );
  const property = fc.asyncProperty(samples, fc.nat(), fc.boolean(), async ([name, whole], place, isCut) => {
    const at = place % (whole.length - 1);
    const bytes =
      isCut && name !== 'a.txt' ? whole.slice(0, at) : Uint8Array.from(whole).with(at, whole[at] ^ 4);
    await expect(run('openFile', { name, bytes })).rejects.toMatchObject({
      operation: 'openFile',
      file: name,
    });
  });
  await fc.assert(property, { seed: 11, numRuns: 150 });
  expect([await hash(), (await run('timelineInfo')).head]).toEqual(before);
});

it('exports a field as NPY and as JSON', async () => {
  const { run } = await createRoom();
  await run('addChunk', { chunk: { x: -1, y: 1 } });
  await run('injectGas', { position: { x: -3, y: 6 }, gas: 'argon', moles: 5 });
  const { bytes, origin, size } = await run('exportField', { field: 'moles', gas: 'argon' });
  expect([origin, size]).toEqual([
    { x: -4, y: 0, z: 0 },
    { x: 8, y: 8, z: 1 },
  ]);
  const file = Buffer.from(bytes);
  const start = 10 + file.readUInt16LE(8);
  expect(file.toString('latin1', 0, 8)).toBe('\x93NUMPY\x01\0');
  expect(file.toString('latin1', 10, start)).toMatch(
    /^{'descr': '<f8', 'fortran_order': False, 'shape': \(1, 8, 8\), } *\n$/,
  );
  expect([start % 64, ...[0, 4, 1 + 8 * 6].map((at) => file.readDoubleLE(start + 8 * at))]).toEqual([
    0,
    Number.NaN,
    0,
    5,
  ]);
  const json = await run('exportField', { field: 'pressure', format: 'json' });
  expect(JSON.parse(Buffer.from(json.bytes)).values.slice(3, 5)).toEqual([null, expect.closeTo(101_325, 0)]);
});

it('draws a slice in which high pressure is brighter than low', async () => {
  const { run, refuses } = await createRoom();
  await run('clearVoxelGas', { position: { x: 1, y: 0 } });
  const { data, width } = decode((await run('renderSlice')).bytes);
  const lightness = (x) =>
    [0, 1, 2].reduce((sum, channel) => sum + data[3 * (40 + 32 * x + 72 * width) + channel], 0);
  expect(lightness(0)).toBeGreaterThan(2 * lightness(1));
  expect(lightness(2)).toBe(lightness(0));
  await refuses('renderSlice', { axis: 'x', position: 4 }, 'invalid-argument', 'from 0 to 3');
  await refuses('renderSlice', { coloring: 'heat' }, 'unknown-member', 'no fire member');
});

it('draws by default the plane with the most room for gas', async () => {
  const { run } = createBench();
  await run('openFile', { name: 'a.txt', bytes: new TextEncoder().encode('#####\n###.#\n#.#.#\n#####') });
  expect(await run('renderSlice', { axis: 'x' })).toMatchObject({ position: 3 });
  expect(await run('renderSlice', { axis: 'y' })).toMatchObject({ position: 2 });
});

it('loads only a replay with loadReplay', async () => {
  const { run, refuses } = await createRoom();
  await run('saveCheckpoint', { path: 'a.orrery' });
  await refuses('loadReplay', { path: 'a.orrery' }, 'invalid-argument', 'is a checkpoint');
  await refuses('loadReplay', { name: 'b.txt', bytes: new Uint8Array(99) }, 'not-a-save', 'b.txt');
});

it.each([
  [undefined, [20, 40, 45]],
  [15, [15, 30, 45]],
])('saves a replay with hashes at a hashInterval of %s', async (hashInterval, ticks) => {
  const { run } = createBench({ hashInterval });
  await run('createProject', { scene: { members: [{ kind: 'atmos' }] } });
  await run('tick', { count: 45 });
  const { recording } = decodeSave((await run('saveReplay')).bytes);
  expect(recording.waypoints.map(({ tickCount }) => tickCount)).toEqual(ticks);
});
