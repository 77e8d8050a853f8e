import { expect, it } from 'vitest';
import { createBench, createRoom } from './bench.js';

const heat = (temperature, more) => ({ position: { x: 1, y: 1 }, temperature, ...more });
const unsaved = async (run) => (await run('listUnsaved')).branches;

/** Two branches with an edit each, and a probe on a body that only the second has. */
async function createFork() {
  const bench = await createRoom();
  const { run } = bench;
  await run('tick', { count: 6 });
  await run('setVoxelTemperature', heat(400));
  await run('seekTick', { tick: 3 });
  await run('createBranch', { name: 'ball' });
  await run('addBody', {
    shape: { type: 'sphere', radius: 1 },
    position: { x: 0, y: 9, z: 0 },
    label: 'ball',
  });
  await run('addProbe', { name: 'height', quantity: 'y', body: 'ball' });
  await run('tick', { count: 5 });
  await run('seekTick', { tick: 5 });
  return bench;
}

it('a project file holds every branch, the labels, the probes and the position', async () => {
  const { run, hash } = await createFork();
  const other = createBench();
  await other.run('openFile', { name: 'a.orrery', bytes: (await run('saveProject')).bytes });
  expect((await other.run('status')).project.timeline).toEqual((await run('status')).project.timeline);
  expect(await other.hash()).toBe(await hash());
  const { position } = await other.run('getBody', { body: 'ball' });
  expect((await other.run('readProbes')).probes).toMatchObject([{ name: 'height', value: position.y }]);
  for (const each of [run, other.run]) await each('selectBranch', { name: 'main' });
  expect(await other.hash()).toBe(await hash());
  expect(await unsaved(other.run)).toEqual([]);
});

it('opens a project whose first branch is gone, and one branch of a project alone', async () => {
  const { run, hash, refuses } = await createFork();
  const whole = (await run('saveProject')).bytes;
  await run('selectBranch', { name: 'main' });
  const mainHash = await hash();
  await run('deleteBranch', { name: 'main' });
  await run('openFile', { bytes: (await run('saveProject')).bytes });
  expect((await run('listBranches')).branches).toMatchObject([{ name: 'ball' }]);
  await run('openFile', { bytes: whole, branch: 'main', tick: 6 });
  expect(await hash()).toBe(mainHash);
  await refuses('openFile', { bytes: whole, branch: 'twig' }, 'not-found', '"twig"');
});

it.each(['saveCheckpoint', 'saveReplay'])('%s keeps the probes', async (op) => {
  const { run } = await createFork();
  await run('openFile', { bytes: (await run(op)).bytes });
  await run('returnToHead');
  expect((await run('readProbes')).probes).toMatchObject([{ name: 'height', value: expect.closeTo(9, 0) }]);
});

it('knows which branches have edits that are in no file', async () => {
  const { run } = await createFork();
  expect(await unsaved(run)).toEqual(['main', 'ball']);
  await run('openFile', { bytes: (await run('saveProject', { isBackup: true })).bytes });
  expect(await unsaved(run)).toEqual(['main', 'ball']);
  await run('saveReplay');
  expect(await unsaved(run)).toEqual(['main']);
  await run('selectBranch', { name: 'main', tick: 5 });
  await run('saveCheckpoint');
  expect(await unsaved(run)).toEqual(['main']);
  await run('returnToHead');
  await run('saveCheckpoint');
  expect(await unsaved(run)).toEqual([]);
});

it("thins a long probe's readings without losing a spike, and leaves a gap where it has none", async () => {
  const { run } = await createRoom();
  await run('tick', { count: 1000 });
  await run('addProbe', { name: 'air', quantity: 'totalMoles' });
  await run('tick', { count: 1503 });
  await run('injectGas', { position: { x: 1, y: 1 }, gas: 'oxygen', moles: 500 });
  await run('tick');
  await run('fillChunk', { chunk: { x: 0, y: 0 }, air: true });
  await run('tick', { count: 495 });
  const { fromTick, step, probes } = await run('readProbes', { maxValues: 300 });
  const { values } = probes[0];
  expect([fromTick, step, values.length, values[99]]).toEqual([0, 10, 300, Number.NaN]);
  expect(values[250] - values[100]).toBeCloseTo(500, 2);
});
