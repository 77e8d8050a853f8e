import { expect, it, vi } from 'vitest';
import { defineEdit, definePass, SandWorld, type SandWorldOptions } from '../src/index.js';
import { run, settle, withCode } from './support.js';

// The real limits, a thousand times smaller.
vi.mock('../src/storage/limits.js', () => ({
  MAX_LOADED_CHUNKS: 64,
  MAX_WORKING_CHUNKS: 48,
  MAX_STEPPED_CHUNKS: 32,
}));

const floor = definePass({
  key: 'floor',
  version: 1,
  generate: (canvas) => canvas.fillRect({ x: canvas.x, y: 20, width: 64, height: 1, material: 'stone' }),
});

it('refuses the request that would wake more than a tick can hold, and takes it once those sleep', () => {
  const world = new SandWorld();
  const request = (i: number) =>
    world.requestChunks({ key: `${i}`, x: 256 * i, y: 0, width: 256, height: 256 });
  request(0);
  request(1);
  const hash = world.computeStateHash();
  expect(() => request(2)).toThrow(withCode('limit-exceeded'));
  expect(world.computeStateHash()).toBe(hash);
  request(1);
  settle(world);
  request(2);
  expect(world.stats.awakeChunks).toBe(16);
});

function scatter(unloading: SandWorldOptions['unloading'], afterTick: (world: SandWorld) => void) {
  const world = new SandWorld({ passes: [floor], unloading });
  for (let i = 0; i < 12; i++) {
    world.setCell({ x: 256 * i + 30, y: 18, material: 'sand' });
    world.createBody({ x: 256 * i + 40, y: 12, width: 2, height: 2 });
  }
  for (let i = 0; i < 70; i++) world.addParticle({ x: -64 * i - 30, y: 19.5, material: 'gravel' });
  while (!world.isSettled) {
    world.tick();
    afterTick(world);
  }
  return world;
}

it('ticks a world whose edits, particles and bodies need more than memory, with one result', () => {
  const world = scatter(false, ({ stats }) => expect(stats.loadedChunks).toBeLessThanOrEqual(64));
  const floorRow = { x: -4500, y: 19, width: 7600, height: 1 };
  expect(world.countMaterials(floorRow)).toMatchObject({ sand: 12, gravel: 70 });
  expect(world.stats.loadedChunks).toBeLessThanOrEqual(64);
  expect(scatter({}, (other) => other.unloadChunks()).computeStateHash()).toBe(world.computeStateHash());
});

it('undoes an edit that changes more than memory holds', () => {
  const pave = defineEdit({
    key: 'pave',
    apply(count: number, editor) {
      for (let i = 0; i < count; i++) editor.setCell({ x: 64 * i, y: 0, material: 'stone' });
      editor.countMaterials({ x: 0, y: 640, width: 6400, height: 1 });
    },
  });
  const world = new SandWorld({ edits: [pave] });
  const row = { x: 0, y: 0, width: 6400, height: 1 };
  expect(() => world.edit(pave, 49)).toThrow(withCode('limit-exceeded'));
  expect(world.countMaterials(row).stone).toBe(0);
  world.edit(pave, 48);
  run(world, 3);
  expect(world.countMaterials(row).stone).toBe(48);
});
