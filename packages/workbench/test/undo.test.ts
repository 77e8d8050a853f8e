import { Random } from '@orrery/maths';
import { expect, it } from 'vitest';
import { createBench, createRoom } from './bench.js';

const wall = (x, more) => ({ position: { x, y: 1 }, classification: 'solid', ...more });
const branchNames = async (run) => (await run('listBranches')).branches.map(({ name }) => name);

it('undoes an edit at tick 0, and redoes it with the ticks that followed', async () => {
  const { run, hash, refuses } = createBench();
  await run('openScene', { scene: 'docking' });
  const fresh = await hash();
  await refuses('undo', {}, 'not-found', 'nothing to undo');
  await run('setVoxelClassification', wall(3));
  await run('tick', { count: 5 });
  const edited = await hash();
  expect(await run('undo')).toMatchObject({ action: 'setVoxelClassification', tick: 0, sequence: 0 });
  expect([await hash(), (await run('status')).project.timeline.isAtHead]).toEqual([fresh, true]);
  expect(await run('redo')).toMatchObject({ tick: 5 });
  expect(await hash()).toBe(edited);
});

it('undoes a stroke as one, with the branch that it started', async () => {
  const { run, voxel } = await createRoom();
  await run('tick', { count: 4 });
  await run('seekTick', { tick: 2 });
  for (const x of [0, 1, 2])
    await run('setVoxelClassification', wall(x, { startsBranch: true, undoGroup: 'a' }));
  await run('setVoxelClassification', wall(3, { undoGroup: 'b' }));
  await run('undo');
  expect([(await voxel(2, 1)).classification, (await voxel(3, 1)).classification]).toEqual(['solid', 'open']);
  expect(await run('undo')).toMatchObject({ branch: 'main', tick: 2 });
  expect([await branchNames(run), (await voxel(0, 1)).classification]).toEqual([['main'], 'open']);
});

it('a refused edit in the past leaves no branch', async () => {
  const { run, refuses } = await createRoom();
  await run('tick', { count: 4 });
  await run('seekTick', { tick: 2 });
  await refuses(
    'injectGas',
    { position: { x: 1, y: 1 }, gas: 'aether', moles: 1, startsBranch: true },
    'unknown-gas',
  );
  expect((await run('status')).project).toMatchObject({
    tick: 2,
    timeline: { branches: [{ name: 'main' }] },
  });
});

it("brings a probe's readings back with their branch", async () => {
  const { run } = await createRoom();
  const values = async () => [...(await run('readProbes')).probes[0].values];
  await run('addProbe', { name: 'air', quantity: 'totalMoles' });
  await run('injectGas', { position: { x: 1, y: 1 }, gas: 'oxygen', moles: 50 });
  await run('tick', { count: 3 });
  const before = await values();
  await run('undo');
  await run('tick', { count: 3 });
  expect((await values())[2]).toBeCloseTo(before[2] - 50, 3);
  await run('redo');
  expect(await values()).toEqual(before);
});

it('undoes any run of edits and changes to the branches, and redoes it', async () => {
  const random = Random.create(26);
  const { run, hash } = await createRoom();
  const describe = async () => {
    const { timeline } = (await run('status')).project;
    const branches = timeline.branches.toSorted((a, b) => a.name.localeCompare(b.name));
    return { hash: await hash(), branch: timeline.branch, branches };
  };
  const start = await describe();
  let steps = 0;
  for (let turn = 0; turn < 40; turn++) {
    const { timeline } = (await run('status')).project;
    const { name } = timeline.branches[Random.int(random, 0, timeline.branches.length)];
    const heat = { position: { x: 1, y: 1 }, temperature: 300 + turn, startsBranch: true };
    const choice = turn === 0 ? 0 : Random.int(random, 0, 8);
    if (choice < 2) await run('setVoxelTemperature', heat);
    else if (choice === 2) await run('createBranch');
    else if (choice === 3) await run('continueBranch');
    else if (choice === 4 && timeline.branches.length > 1) await run('deleteBranch', { name });
    else {
      await run('selectBranch', { name });
      const { tick } = await run('tick', { count: 2 });
      await run('seekTick', { tick: Random.int(random, 0, tick + 1) });
      continue;
    }
    steps++;
  }
  const end = await describe();
  for (let step = 0; step < steps; step++) await run('undo');
  expect(await describe()).toEqual(start);
  for (let step = 0; step < steps; step++) await run('redo');
  expect(await describe()).toEqual(end);
});
