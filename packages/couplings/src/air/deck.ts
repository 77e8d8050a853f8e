import type { AtmosSimulation, AtmosSimulationId, AtmosWorld } from '@orrery/api';
import type { CouplingOptions } from '../coupling.js';

export interface AirCouplingOptions<Other extends string> extends CouplingOptions<'atmos' | Other> {
  /** Which of the gas world's simulations it couples. Default: the first. While that is missing, it does nothing. */
  readonly simulation?: AtmosSimulationId | undefined;
}

export function deckOf(world: AtmosWorld, id: AtmosSimulationId | undefined): AtmosSimulation | undefined {
  return id === undefined ? world.simulations[0] : world.getSimulation(id);
}
