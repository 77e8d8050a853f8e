import type { GasWorld } from '../gas-world.js';
import { conductHeat, moveGas } from './transport.js';

type Stage = (world: GasWorld, pipeline: { isEnabled(name: string): boolean }) => void;

/** In their default order. */
export const builtInStages: Readonly<Record<string, Stage>> = {
  advection: (world, pipeline) => moveGas(world, true, pipeline.isEnabled('explicit-gas-transport')),
  'explicit-gas-transport'(world, pipeline) {
    if (!pipeline.isEnabled('advection')) moveGas(world, false, true);
  },
  thermodynamics: (world, pipeline) =>
    conductHeat(world, true, pipeline.isEnabled('explicit-thermal-transport')),
  'explicit-thermal-transport'(world, pipeline) {
    if (!pipeline.isEnabled('thermodynamics')) conductHeat(world, false, true);
  },
  condensation: (world) => world.chemistry.condense(world),
  'gas-reactions': (world) => world.chemistry.react(world),
};
