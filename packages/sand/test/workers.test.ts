import type { Worker } from 'node:worker_threads';
import { OrreryError, WorkerPool } from '@orrery/runtime/engine';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { definePass, SandWorld } from '../src/index.js';
import { run, withCode } from './support.js';

const dunes = definePass({
  key: 'dunes',
  version: 1,
  generate: (canvas) => canvas.fillRect({ x: canvas.x, y: 50, width: 40, height: 14, material: 'sand' }),
});
const bounds = { x: 0, y: 0, width: 256, height: 192 };
const worlds: SandWorld[] = [];

/** Its sand is about to fall into chunks that have never changed. */
function createWorld(workers: number) {
  const world = new SandWorld({ bounds, passes: [dunes], workers });
  world.requestChunks({ key: 'top', ...bounds, height: 64 });
  worlds.push(world);
  return world;
}

function hashAfter(world: SandWorld, ticks: number) {
  run(world, ticks);
  return world.computeStateHash();
}

afterEach(() => {
  vi.restoreAllMocks();
  for (const world of worlds.splice(0)) world.dispose();
});

describe('a worker that dies', () => {
  it('between ticks gives one error, and nothing is lost', async () => {
    const started = new Promise<Worker>((resolve) => process.once('worker', resolve));
    const world = createWorld(2);
    await world.whenWorkersStarted();
    const hash = hashAfter(world, 3);
    await (await started).terminate();
    expect(() => world.tick()).toThrow(withCode('worker-died'));
    expect([world.workerCount, world.computeStateHash()]).toEqual([1, hash]);
    expect(hashAfter(world, 9)).toBe(hashAfter(createWorld(1), 12));
  });

  it('in mid-tick faults the world, and a restore undoes what the tick had written', () => {
    const world = createWorld(2);
    const checkpoint = world.captureCheckpoint();
    const before = world.readRegion(bounds);
    // When a real thread dies is up to the scheduler, so the pool reports it here, once cells have fallen.
    const runPhase = WorkerPool.prototype.run;
    let phases = 0;
    vi.spyOn(WorkerPool.prototype, 'run').mockImplementation(function (this: WorkerPool, ...args) {
      runPhase.apply(this, args);
      if (++phases === 3) throw new OrreryError('worker-died', 'tick', 'a worker thread has died.');
    });
    const isAsBefore = () => world.readRegion(bounds).every((cell, i) => cell === before[i]);
    expect(() => world.tick()).toThrow(withCode('worker-died'));
    expect(() => world.tick()).toThrow(/restore/i);
    expect(isAsBefore()).toBe(false);
    world.restoreCheckpoint(checkpoint);
    expect(isAsBefore()).toBe(true);
    expect(hashAfter(world, 12)).toBe(hashAfter(createWorld(1), 12));
  });
});
