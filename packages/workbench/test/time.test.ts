import { defineGame, defineSystem } from '@orrery/runtime';
import { expect, it } from 'vitest';
import { createBench, createRoom } from './bench.js';

const position = { x: 0, y: 0 };
const gauge = { name: 'gauge', quantity: 'pressure', position: { x: 3, y: 3 } };
const gameOf = (tick) =>
  defineGame({
    id: 'mine',
    version: 1,
    create: () => ({ members: [defineSystem({ key: 'score', version: 1, state: { n: 0 }, tick })] }),
  });

it('seeks, branches and continues, and its probes follow', async () => {
  const { run, hash, refuses } = await createRoom();
  const readings = async () =>
    [...(await run('readProbes')).probes[0].values].map((value) => Math.round(value / 1000));
  await run('addProbe', gauge);
  await run('tick', { count: 9 });
  const calm = await hash();
  await run('seekTick', { tick: 3 });
  await refuses('tick', {}, 'in-past', 'tick 3 of 9');
  await refuses('clearVoxelGas', { position }, 'in-past');

  await run('createBranch', { name: 'leak' });
  await run('setVoxelClassification', { position, classification: 'void' });
  await run('tick', { count: 30 });
  const leaking = await readings();
  expect([leaking.length, leaking[2]]).toEqual([34, 101]);
  expect(leaking[33]).toBeLessThan(50);
  expect((await run('listBranches')).branches[1]).toMatchObject({
    fork: { branch: 'main', tick: 3 },
    head: { tick: 33 },
  });

  await run('selectBranch', { name: 'main', tick: 7 });
  await run('deleteBranch', { name: 'leak' });
  expect(await run('stepForward', { count: 2 })).toEqual({ tick: 9, ticksRun: 2 });
  expect([await hash(), await readings()]).toEqual([calm, Array(10).fill(101)]);
  await run('stepForward');
  await run('seekTick', { tick: 0, sequence: 1 });
  expect((await run('listChunks')).chunks).toEqual([]);
  expect(await run('returnToHead')).toMatchObject({ tick: 10 });
  await run('seekTick', { tick: 4 });
  await run('continueBranch');
  expect(await run('timelineInfo')).toMatchObject({
    isAtHead: true,
    head: { tick: 4 },
    branches: { length: 1 },
  });
  await run('removeProbe', { name: 'gauge' });
  expect((await run('readProbes')).probes).toEqual([]);
});

it('writes probes to CSV, with names that stay text in a spreadsheet', async () => {
  const { run, disk, refuses } = await createRoom();
  await run('addBody', { shape: { type: 'sphere', radius: 1 }, label: 'ball' });
  const names = ['=1+1', ' @x', 'a,"b"\nc', '1-2', 'Küche'];
  const probes = names.map((name) => ({ name, quantity: 'speed', body: 'ball' }));
  await refuses('tick', { csv: { path: 'locked/a.csv', probes } }, 'file-error', 'permission denied');
  await refuses(
    'tick',
    { csv: { probes: [{ name: 'p', quantity: 'pressure' }] } },
    'invalid-argument',
    'needs a position',
  );
  await run('tick', { count: 60, csv: { path: 'a.csv', every: 30, probes } });
  const [header, ...rows] = Buffer.from(disk.get('a.csv')).toString().trimEnd().split('\r\n');
  expect(header).toBe(`\uFEFFtick,time (s),'=1+1 (m/s),' @x (m/s),"a,""b""\nc (m/s)",1-2 (m/s),Küche (m/s)`);
  const speeds = rows.map((row) => row.split(',', 3).map(Number));
  expect(speeds).toEqual([
    [0, 0, 0],
    [30, 0.5, expect.closeTo(4.9)],
    [60, 1, expect.closeTo(9.8)],
  ]);
});

it('stops at a time budget, though never before the first tick', async () => {
  const { run } = await createRoom();
  expect(await run('tick', { count: 100, maxMilliseconds: 0 })).toEqual({ tick: 1, ticksRun: 1 });
});

it("reports a game's fault, and recovers by a seek", async () => {
  const game = gameOf((state) => {
    if (++state.n === 3) throw new Error('boom');
  });
  const { run, refuses } = createBench({ game });
  await run('openScene', { scene: 'mine' });
  await refuses('tick', { count: 5 }, 'failed', 'tick: boom');
  expect((await run('status')).project).toMatchObject({ tick: 2, fault: 'boom' });
  await run('seekTick', { tick: 1 });
  expect((await run('getState', { member: 'score' })).header).toEqual({ state: { n: 1 } });
});

it('finds state that a game keeps outside the world', async () => {
  let hidden = 0;
  const verify = async (tick) => {
    const { run } = createBench({ game: gameOf(tick) });
    await run('openScene', { scene: 'mine' });
    await run('tick', { count: 3 });
    return run('verifyDeterminism');
  };
  expect((await verify((state) => void state.n++)).isDeterministic).toBe(true);
  expect(await verify((state) => void Object.assign(state, { n: hidden++ }))).toMatchObject({
    isDeterministic: false,
    replayProblem: expect.stringContaining('tick 3'),
    divergence: { tickCount: 4, differences: [{ member: 'score', field: 'state.n' }] },
  });
});

it('says which operations recover from a fault', async () => {
  const { run, refuses } = createBench();
  const schedule = [{ tick: 1, op: 'removeBody', body: 'ball' }];
  await run('createProject', { scene: { members: [{ kind: 'physics' }], schedule } });
  await refuses('tick', { count: 2 }, 'invalid-argument', 'at tick 1');
  for (const op of ['tick', 'saveCheckpoint']) await refuses(op, {}, 'faulted', 'returnToHead');
  await run('returnToHead');
  await run('addBody', { shape: { type: 'sphere', radius: 1 } });
  expect((await run('status')).project.fault).toBeUndefined();
});
