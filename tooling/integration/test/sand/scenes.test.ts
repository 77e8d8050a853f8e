import { formatHash } from '@orrery/maths';
import { defineMember } from '@orrery/runtime';
import type { SandWorld } from '@orrery/sand';
import { builtInScenes, startScene } from '@orrery/scenes';
import { expect, it } from 'vitest';

function start(name: string, options = {}) {
  const scene = builtInScenes.find((candidate) => candidate.name === name)!;
  const stack = startScene(scene, options);
  const sand = stack.get(defineMember<SandWorld>('sand'));
  const finish = async () => {
    await sand.whenWorkersStarted();
    for (let tick = 0; tick < scene.ticks; tick++) stack.tick();
    return formatHash(sand.computeStateHash());
  };
  return { stack, sand, finish };
}

// The hashes must be the same on every machine. If a change to the rules moves them, raise `rulesVersion`.

it.each([1, 2])('in the sandbox, sand fills the basin and the cabin burns (%i workers)', async (workers) => {
  const { stack, sand, finish } = start('sandbox', { workers });
  const before = sand.countMaterials(sand.bounds!);
  const hash = await finish();
  expect(sand.countMaterials({ x: 144, y: 172, width: 168, height: 64 }).sand).toBeGreaterThan(
    0.8 * before.sand,
  );
  expect(sand.countMaterials(sand.bounds!).wood).toBeLessThan(before.wood / 2);
  expect(hash).toBe('2bffec93526f9058');
  stack.dispose();
});

it('in the caves, the lake drains onto the lava, and boils on the crust that it makes', async () => {
  const { sand, finish } = start('caves');
  const water = () => [60, 150].map((y) => sand.countMaterials({ x: 0, y, width: 116, height: 60 }).water);
  const [lake, below] = water();
  expect(below).toBe(0);
  let quenched = 0;
  sand.onReaction(({ name }) => {
    if (name === 'quench') quenched++;
  });
  const hash = await finish();
  expect(water()[0]).toBeLessThan(lake / 4);
  expect([quenched > 60, water()[1] < lake / 4]).toEqual([true, true]);
  expect(sand.bodies.map((body) => body.isOnFloor)).toEqual([true, true]);
  expect(hash).toBe('15dd9503f77ffaa0');
});

it.each([1, 2, 3])('the caves of seed %i are made at rest', (seed) => {
  const { stack, sand } = start('caves', { seed });
  sand.requestChunks({ key: 'far', x: 5000, y: -64, width: 512, height: 448 });
  stack.tick();
  expect(sand.stats.steppedChunks).toBeGreaterThan(100);
  expect(sand.stats).toMatchObject({ awakeChunks: 0, changedChunks: 0 });
});
