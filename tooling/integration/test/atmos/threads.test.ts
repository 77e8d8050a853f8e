import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { AtmosWorld } from '@orrery/api';
import { runInChromium } from '@orrery/chromium';
import { Int3 } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { build, randomScene } from './random-scenes.js';
import { runBlast } from './threads-page.js';

afterEach(() => vi.unstubAllGlobals());

/** A world of many jobs, with void, and with gases that spread into new chunks. */
async function start(workers) {
  const scene = { ...randomScene(3), size: Int3.create(40, 32, 24), flat: false };
  const threads = [];
  const collect = (worker) => threads.push(worker);
  process.on('worker', collect);
  const world = new AtmosWorld({ config: scene.config, workers });
  onTestFinished(() => world.dispose());
  const simulation = build(scene, { world, chunkSize: Int3.create(8, 8, 8) });
  simulation.editBox({ min: Int3.create(0, 0, 20), max: Int3.create(39, 31, 23), classification: 'void' });
  simulation.editBox({ min: Int3.create(9, 0, 0), max: Int3.create(30, 31, 17), gases: { 'gas 0': 40 } });
  await world.whenWorkersStarted();
  process.off('worker', collect);
  return { world, threads };
}

function hashAfter(world, ticks) {
  for (let i = 0; i < ticks; i++) world.tick();
  return world.computeStateHash();
}

it('any number of workers gives the same hash, also across a restore', async () => {
  const expected = hashAfter((await start(1)).world, 12);
  for (const workers of [2, 5]) {
    const { world, threads } = await start(workers);
    const checkpoint = world.captureCheckpoint();
    expect([world.workerCount, threads.length, hashAfter(world, 12)]).toEqual([
      workers,
      workers - 1,
      expected,
    ]);
    world.restoreCheckpoint(checkpoint);
    expect(hashAfter(world, 12)).toBe(expected);
  }
});

it('without shared memory a world runs on one thread, and says so', async () => {
  vi.stubGlobal('crossOriginIsolated', false);
  const { world } = await start(2);
  expect([world.workerCount, hashAfter(world, 2)]).toEqual([1, hashAfter((await start(1)).world, 2)]);
});

it('a worker that dies between ticks gives one error, and nothing is lost', async () => {
  const { world, threads } = await start(2);
  world.tick();
  await threads[0].terminate();
  expectError(() => world.tick(), 'worker-died', 'one thread');
  expect([world.workerCount, hashAfter(world, 2)]).toEqual([1, hashAfter((await start(1)).world, 3)]);
});

it('a worker that dies in mid-tick never hangs the world or corrupts it unnoticed', async () => {
  const { world, threads } = await start(2);
  const checkpoint = world.captureCheckpoint();
  const exited = once(threads[0], 'exit');
  world.solvers.onStage({ start: () => world.tickCount === 2 && threads[0].terminate() });
  // Whether it holds a job when it dies is up to the scheduler: the error comes at once or after its exit.
  const errors = [];
  for (const ticks of [5, 1]) {
    try {
      hashAfter(world, ticks);
    } catch ({ code }) {
      errors.push(code);
    }
    await exited;
  }
  expect(errors[0]).toBe('worker-died');
  world.restoreCheckpoint(checkpoint);
  expect(hashAfter(world, 4)).toBe(hashAfter((await start(1)).world, 4));
});

it('an idle pool lets Node exit', () => {
  const program = `
    import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';
import { AtmosWorld } from '@orrery/api';
    new AtmosWorld({ workers: 2 }).tick();
    const world = new AtmosWorld({ workers: 3 });
    await world.whenWorkersStarted();
    console.log('threads', String(world.workerCount));`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', program], {
    encoding: 'utf8',
    timeout: 60_000,
  });
  expect(printed).toBe('threads 3\n');
});

it.each([
  [true, 2],
  [false, 1],
])(
  'a page (cross-origin isolated: %s) gives a world in a worker %i threads, and the hash of Node',
  async (isIsolated, threads) => {
    const { hash } = await runBlast(1);
    const page = fileURLToPath(new URL('threads-page.ts', import.meta.url));
    expect(await runInChromium(page, null, { isIsolated })).toEqual({
      onMainThread: { threads: 1, hash },
      inWorker: { threads, hash },
    });
  },
);
