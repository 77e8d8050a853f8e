import type { GasWorld } from '../gas-world.js';
import { conductThroughLinks, moveGasThroughLinks } from '../links/transport.js';
import { runAdvection, runConduction } from './grid-stages.js';

export type StageName =
  | 'advection'
  | 'explicit-gas-transport'
  | 'thermodynamics'
  | 'explicit-thermal-transport'
  | 'condensation'
  | 'gas-reactions';

/** In their default order. */
export const builtInStages: Readonly<Record<StageName, (world: GasWorld) => void>> = {
  advection: ({ store }) => runAdvection(store),
  'explicit-gas-transport': ({ links, store }) => moveGasThroughLinks(links.network, store.rules),
  thermodynamics: ({ store }) => runConduction(store),
  'explicit-thermal-transport': ({ links, store }) => conductThroughLinks(links.network, store.rules),
  condensation: (world) => world.chemistry.condense(world),
  'gas-reactions': (world) => world.chemistry.react(world),
};
