import { type AtmosConfigOptions, type AtmosSimulation, AtmosWorld, realGases } from '@orrery/api';
import { defineMember, type MemberKey } from '@orrery/runtime';
import type { SceneOptions } from '@orrery/toolkit';

/** The gas world of a scene that has one. */
export const atmosMember: MemberKey<AtmosWorld> = /* @__PURE__ */ defineMember('atmos');

export const gasOptions: readonly (keyof SceneOptions)[] = [
  'workers',
  'sleep',
  'chunkSize',
  'breaches',
  'openDoors',
];

export function createGasWorld({ workers, sleep }: SceneOptions, config?: AtmosConfigOptions): AtmosWorld {
  return new AtmosWorld({ workers, config: { gases: realGases, ...config, sleep } });
}

export function createDeck(world: AtmosWorld, { chunkSize }: SceneOptions): AtmosSimulation {
  return world.createSimulation({ flat: true, chunkSize: chunkSize && { ...chunkSize, z: 1 } });
}
