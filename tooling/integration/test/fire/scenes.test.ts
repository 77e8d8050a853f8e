import { FireFixture } from '@orrery/fire-core';
import { fireMember, startScene } from '@orrery/scenes';
import { expectError } from '@orrery/vitest';
import { expect, it, onTestFinished } from 'vitest';
import { device } from './device.js';
import { fireScenes, run } from './scene-hashes.js';

const sceneNamed = (name) => fireScenes.find((scene) => scene.name === name);

async function play(name, ticks, options) {
  const stack = startScene(sceneNamed(name), { device, ...options });
  onTestFinished(() => stack.dispose());
  const fire = stack.get(fireMember);
  for (let tick = 0; tick < ticks && !fire.isIdle; tick++) await run(stack, 1);
  return fire;
}

function burntCellsOf(fire) {
  const cells = Array.from({ length: fire.grid.cellCount }, (_, cell) => ({
    ...fire.getCell(cell),
    ...fire.grid.positionOf(cell),
  }));
  return cells.filter(({ burnHistory }) => burnHistory > 0);
}

it.each([
  ['single-ignition', (burnt) => expect(burnt.length).toBe(21 * 13)],
  [
    'line-of-fuel',
    (burnt) => expect(burnt.map(({ x, y }) => [x, y])).toEqual(Array.from({ length: 28 }, (_, x) => [x, 4])),
  ],
  [
    'water-barrier',
    (burnt) => expect([burnt.length, Math.max(...burnt.map(({ x }) => x))]).toEqual([12 * 13, 11]),
  ],
  ['vertical-fuel-column', (burnt) => expect(burnt.map(({ z }) => z)).toEqual([0, 1, 2, 3, 4, 5, 6, 7])],
  ['sparse-forest', (burnt) => expect(burnt.length).toBeGreaterThan(150)],
  ['building-cluster', (burnt) => expect(new Set(burnt.map(({ targetId }) => targetId)).size).toBe(13)],
  [
    'mixed-terrain',
    (burnt) => expect(new Set(burnt.filter(({ x }) => x > 24).map(({ z }) => z)).size).toBeGreaterThan(2),
  ],
])('%s burns as described, and is idle by its last tick', async (name, check) => {
  const fire = await play(name, sceneNamed(name).ticks);
  expect(fire.isIdle).toBe(true);
  check(burntCellsOf(fire));
});

it('wildfire spreads downwind at its full size', async () => {
  const fire = await play('wildfire', 25);
  expect(fire.grid.size).toEqual({ x: 256, y: 256, z: 32 });
  expect(fire.burningCount).toBeGreaterThan(100);
});

it.each(fireScenes)('$name ignites at any size and seed', async ({ name }) => {
  for (const [seed, x, y, z] of [
    [1, 1, 1, 1],
    [-7, 12, 9, 1],
    [2 ** 40, 9, 3, 11],
  ]) {
    const fire = await play(name, 1, { seed, size: { x, y, z } });
    expect([fire.grid.size, fire.seed, fire.burningCount]).toEqual([{ x, y, z }, seed, 1]);
  }
});

it('draws a scene without a GPU, differently for each seed, but does not run one', () => {
  const scene = sceneNamed('sparse-forest');
  const [first, again, other] = [1, 1, 2].map((seed) => FireFixture.hash(scene.createFireField({ seed })));
  expect([again === first, other === first]).toEqual([true, false]);
  expectError(() => startScene(scene), 'no-gpu', 'requestNodeDevice');
});
