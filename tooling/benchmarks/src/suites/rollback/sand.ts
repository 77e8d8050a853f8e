import { ok } from 'node:assert';
import { SandWorld } from '@orrery/sand';
import type { Subject } from './cycle.js';

const SIDE = 64;
const ROW = 100;

/** Chunks that the game has built in, left alone until they are stored, and one of falling sand above them. */
export function downpour(chunkCount: number): Subject {
  const world = new SandWorld();
  for (let i = 0; i < chunkCount; i++) {
    world.fillRect({
      x: SIDE * (i % ROW) + 8,
      y: SIDE * Math.floor(i / ROW) + 8,
      width: 48,
      height: 4,
      material: 'stone',
    });
    if (i % ROW === 0) world.tick();
  }
  while (world.stats.loadedChunks > 0) world.tick();
  world.fillRect({ x: 0, y: -4 * SIDE, width: SIDE, height: SIDE - 8, material: 'sand' });
  world.tick();
  return { world, check: () => ok(!world.isSettled && world.stats.changedChunks > chunkCount) };
}
