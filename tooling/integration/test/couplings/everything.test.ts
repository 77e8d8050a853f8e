import { defineMember, replayAsync, startRecording } from '@orrery/runtime';
import { builtInScenes, startScene } from '@orrery/scenes';
import { decodeSave, encodeSave } from '@orrery/serialization';
import { expectError } from '@orrery/vitest';
import { expect, it, onTestFinished } from 'vitest';
import { device } from '../fire/device.js';

const scene = builtInScenes.find(({ name }) => name === 'everything');

function start() {
  const stack = startScene(scene, { device });
  onTestFinished(() => stack.dispose());
  return stack;
}

it('tells its story through every coupling, and replays from a file', async () => {
  const stack = start();
  const [atmos, physics, fire, sand, ecs] = ['atmos', 'physics', 'fire', 'sand', 'ecs'].map((name) =>
    stack.get(defineMember(name)),
  );
  const { body, position, flammable, exposure } = ecs.registry;
  const entitiesWith = (part) => ecs.createGroup({ include: [part] }).toArray();
  const pressure = () => atmos.simulations[0].sample({ x: 12, y: 4 }).pressure;
  const grains = () => sand.countMaterials({ ...sand.bounds, particles: true }).sand;
  const before = { grains: grains(), furniture: entitiesWith(flammable).length };
  const most = { pressure: 0, particles: 0 };
  const recorder = startRecording(stack, { hashInterval: 20, checkpointInterval: 420 });
  while (stack.tickCount < scene.ticks) {
    await stack.whenReady();
    stack.tick();
    most.pressure = Math.max(most.pressure, pressure());
    most.particles = Math.max(most.particles, sand.stats.particles);
  }

  expect(most.pressure).toBeGreaterThan(120_000);
  expect(pressure()).toBeLessThan(20_000);
  expect(fire.burningCount).toBe(0);
  expect(stack.stateOf({ key: 'fire-air' }).counters.smothered).toBeGreaterThan(0);
  expect(entitiesWith(flammable).length).toBeGreaterThan(0);
  expect(entitiesWith(flammable).length).toBeLessThan(before.furniture - 8);
  expect(entitiesWith(exposure).some((person) => ecs.get(person, exposure.burns) === 'burned')).toBe(true);
  const inDunes = entitiesWith(position)
    .map((entity) => ecs.get(entity, position))
    .filter(({ x, y }) => x > 20 && y > -7);
  expect(inDunes.length).toBeGreaterThanOrEqual(8);
  expect([most.particles > 50, grains()]).toEqual([true, before.grains]);
  // The floor, six legs, the walls and the dunes have no entity.
  expect(physics.colliderCount).toBe(entitiesWith(body).length + 9);

  // From the checkpoint in mid-breach, in a world whose couplings remember nothing.
  const { recording } = decodeSave(encodeSave(recorder.stop()));
  const copy = start();
  await replayAsync(copy, recording, { to: { tickCount: scene.ticks - 1 } });
  await copy.whenReady();
  copy.tick();
  expect(copy.computeStateHash()).toBe(stack.computeStateHash());
});

it('says that it needs a GPU', () => {
  expectError(() => startScene(scene), 'no-gpu', '"everything" runs on a GPU');
});
