import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AtmosSimulation } from '@orrery/api';
import { workspaceRoot } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { createBench, createRoom } from './bench.js';

it('runs requests in order, streams its log and tells of changes', async () => {
  const { workbench, run } = createBench();
  const [heard, ticks] = [[], []];
  workbench.onLog(({ level, message }) => heard.push(`${level} ${message}`));
  const stop = workbench.onChange(({ project }) => ticks.push(project?.tick));
  await Promise.allSettled([
    run('openScene', { scene: 'docking' }),
    run('tick', { count: 4 }),
    run('fly'),
    run('observe'),
    run('resetSolvers'),
    run('closeProject'),
  ]);
  stop();
  expect(ticks).toEqual([0, 4, 4, undefined]);
  expect(heard).toEqual([
    'info Opened docking at tick 0, with atmos.',
    'error run: there is no operation "fly". listOperations lists them.',
    'info resetSolvers {}',
    'info Closed docking.',
  ]);
  expect((await run('getLog', { after: 3 })).entries).toMatchObject([
    { sequence: 4, message: 'Closed docking.' },
  ]);
});

it('refuses bad requests by field, and keeps the project', async () => {
  const { workbench, run, refuses, hash } = await createRoom();
  const before = await hash();
  await refuses('tick', { count: 1e7 }, 'invalid-argument', 'tick: count must be at most');
  await refuses('tick', { cuont: 1 }, 'invalid-argument', 'cuont is not a known field');
  await refuses('constructor', {}, 'unknown-operation');
  await refuses('removeBody', { body: 'toString' }, 'invalid-argument', 'nothing has the label');
  await refuses(
    'openScene',
    { scene: 'pile-3d', openDoors: true },
    'invalid-argument',
    'no option "openDoors"',
  );
  await refuses('openFile', { path: 'gone.vox' }, 'file-error', 'cannot read gone.vox: no such file');
  await refuses('sampleVoxels', { min: { x: 0, y: 0 }, max: { x: 1e6, y: 1e6 } }, 'limit-exceeded');
  await expect(workbench.run(null)).rejects.toThrow('an object with an "op"');
  expect(await hash()).toBe(before);
  await run('closeProject');
  await refuses('tick', {}, 'no-project');
  await workbench.dispose();
  await refuses('status', {}, 'disposed');
});

it("works on a host's own world, and leaves it running", async () => {
  const deck = new AtmosSimulation({ flat: true, config: { gases: [{ name: 'air' }] } });
  deck.createChunk({ x: 0, y: 0 });
  const plain = createBench({ simulation: deck.world });
  await plain.run('injectGas', { position: { x: 1, y: 1 }, gas: 'air', moles: 3 });
  deck.tick();
  expect([deck.getTotals().moles, (await plain.run('status')).project.tick]).toEqual([3, 1]);
  await plain.refuses('seekTick', { tick: 0 }, 'no-history');
  await plain.workbench.dispose();

  const { run, workbench } = createBench({ simulation: deck.world, keepsHistory: true });
  for (let tick = 0; tick < 5; tick++) deck.tick();
  await run('seekTick', { tick: 2 });
  await workbench.dispose();
  deck.tick();
  expect(deck.world.tickCount).toBe(3);
});

it('describes every operation, and has each that the manual lists', async () => {
  const manual = readFileSync(join(workspaceRoot, 'docs/workbench.md'), 'utf8');
  const table = /^\| To .*?\n\n/ms.exec(manual)[0];
  const listed = [...table.matchAll(/`(\w+)`/g)].map(([, op]) => op);
  const { operations } = await createBench().run('listOperations');
  expect(listed).toContain('openScene');
  expect(operations.map(({ op }) => op)).toEqual(expect.arrayContaining(listed));
  expect(operations.filter(({ description }) => !description)).toEqual([]);
  expect(operations.find(({ op }) => op === 'seekTick').schema).toMatchObject({ required: ['tick'] });
});
