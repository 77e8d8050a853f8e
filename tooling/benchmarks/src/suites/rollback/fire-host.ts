import { strictEqual } from 'node:assert';
import { FireSimulation } from '@orrery/fire-gpu';
import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { defineBurnDamage, defineCellMapper, ResourceCatalog } from '@orrery/fire-host';
import { Stack } from '@orrery/runtime';
import type { Subject } from './cycle.js';

const BURNING_COUNT = 50;

/** Huts, as the manual sets them up, just before the tick in which fifty of them burn down and are removed. */
export async function village(hutCount: number): Promise<Subject> {
  const catalog = new ResourceCatalog({ log: { fuelValue: 1, flammability: 2 } });
  const huts = Array.from({ length: hutCount }, (_, i) => ({
    targetId: i + 1,
    footprint: { origin: { x: 2 * (i % 100), y: 2 * Math.floor(i / 100), z: 0 } },
  }));
  const mapper = defineCellMapper({
    size: { x: 200, y: hutCount / 50, z: 1 },
    catalog,
    sources: huts.map((hut) => ({
      ...hut,
      key: `hut ${hut.targetId}`,
      kind: 'building',
      resources: { log: 1 },
    })),
  });
  const damage = defineBurnDamage({
    catalog,
    descriptors: { hut: { material: 'building', construction: { log: 1 } } },
    onDamage({ targetId, isDestroyed }, stack) {
      if (!isDestroyed) return;
      damage.unregister(stack, [targetId]);
      mapper.remove(stack, [`hut ${targetId}`]);
    },
  });
  const fire = new FireSimulation({
    device: await requestNodeDevice(),
    field: mapper.createField(),
    parameters: { spread: 0, burnChance: 256 },
  });
  const world = new Stack({
    members: [{ name: 'fire', simulation: fire }, mapper, damage],
    commands: [...mapper.commands, ...damage.commands],
  });
  damage.register(
    world,
    huts.map((hut) => ({ ...hut, specId: 'hut' })),
  );
  for (const { footprint } of huts.slice(0, BURNING_COUNT))
    fire.registerChange({ cell: footprint.origin, heat: 15 });
  const fallenCount = (): number => hutCount - world.stateOf(damage).targets.size;
  let before = world.captureCheckpoint();
  while (fallenCount() === 0) {
    before = world.captureCheckpoint();
    await fire.whenReady();
    world.tick();
  }
  world.restoreCheckpoint(before);
  return { world, check: () => strictEqual(fallenCount(), BURNING_COUNT) };
}
