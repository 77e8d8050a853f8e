import { expect, it } from 'vitest';
import { createBench, createRoom } from './bench.js';

const labelsOf = async (run) => Object.keys((await run('describeProject')).labels).sort();

it('forgets a label with the future that gave it, so that it never names something else', async () => {
  const { run, refuses } = await createRoom();
  await run('tick', { count: 2 });
  const { id } = await run('addContainer', { volume: 1, label: 'can' });
  expect(await labelsOf(run)).toEqual(['can', 'room']);
  await run('seekTick', { tick: 1 });
  expect(await labelsOf(run)).toEqual(['room']);
  await run('createBranch', { name: 'other' });
  expect(await run('addContainer', { volume: 2, label: 'tank' })).toEqual({ id });
  await refuses('removeContainer', { container: 'can' }, 'invalid-argument', 'nothing has the label');
  await run('selectBranch', { name: 'main' });
  expect(await labelsOf(run)).toEqual(['can', 'room']);
  await run('seekTick', { tick: 1 });
  await run('continueBranch');
  await run('addContainer', { volume: 3 });
  await run('tick');
  expect(await labelsOf(run)).toEqual(['room']);
});

it('keeps labels in checkpoints and replays', async () => {
  const { run } = await createRoom();
  await run('tick');
  await run('addContainer', { volume: 1, label: 'can' });
  const [checkpoint, replay] = [await run('saveCheckpoint'), await run('saveReplay')];
  await run('openFile', { bytes: checkpoint.bytes });
  await run('removeContainer', { container: 'can' });
  await run('loadReplay', { bytes: replay.bytes, tick: 0 });
  expect(await labelsOf(run)).toEqual(['room']);
  await run('returnToHead');
  expect(await labelsOf(run)).toEqual(['can', 'room']);
});

it('knows the labels that a schedule gives as it runs', async () => {
  const { run } = createBench();
  const schedule = [{ tick: 1, op: 'addContainer', volume: 1, label: 'can' }];
  await run('createProject', { scene: { members: [{ kind: 'atmos' }], schedule } });
  expect(await labelsOf(run)).toEqual([]);
  await run('tick', { count: 2 });
  await run('removeContainer', { container: 'can' });
  expect((await run('listContainers')).containers).toEqual([]);
});
