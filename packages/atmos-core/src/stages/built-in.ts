import type { GasWorld } from '../gas-world.js';
import { conductThroughLinks, moveGasThroughLinks } from '../links/transport.js';
import { runAdvection, runConduction } from './grid-stages.js';

/** In their default order. */
export const builtInStages: Readonly<Record<string, (world: GasWorld) => void>> = {
  advection: ({ store, awake }) => runAdvection(store, awake.list),
  'explicit-gas-transport': ({ links, store, awake }) => {
    for (const group of links.network.groups.touching(awake.list)) moveGasThroughLinks(group, store.rules);
  },
  thermodynamics: ({ store, awake }) => runConduction(store, awake.list),
  'explicit-thermal-transport': ({ links, store, awake }) => {
    for (const group of links.network.groups.touching(awake.list)) conductThroughLinks(group, store.rules);
  },
  condensation: (world) => world.chemistry.condense(world),
  'gas-reactions': (world) => world.chemistry.react(world),
};
