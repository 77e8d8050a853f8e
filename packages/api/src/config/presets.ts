import { gasConstant } from '@orrery/atmos-core';
import { requireNumber, requireOptions } from '@orrery/runtime/engine';
import type { GasOptions } from './gas-registry.js';
import type { ReactionOptions } from './options.js';

/** K. */
export const ROOM_TEMPERATURE = 293.15;

/** kg/mol, of 21% oxygen and 79% nitrogen as `realGases` has them. */
export const AIR_MOLAR_MASS = 0.02885085;

/** Eight common gases, with their heat capacities at room temperature. Only water vapour condenses. */
export const realGases: readonly GasOptions[] = [
  { name: 'oxygen', molarHeatCapacity: 21.1, molarMass: 0.031999 },
  { name: 'nitrogen', molarHeatCapacity: 20.8, molarMass: 0.028014 },
  { name: 'carbon-dioxide', molarHeatCapacity: 28.8, molarMass: 0.044009 },
  {
    name: 'water-vapor',
    molarHeatCapacity: 25.3,
    molarMass: 0.018015,
    condensation: { boilingPoint: 373.15, latentHeat: 40_660 },
  },
  { name: 'methane', molarHeatCapacity: 27.4, molarMass: 0.016043 },
  { name: 'hydrogen', molarHeatCapacity: 20.5, molarMass: 0.002016 },
  { name: 'helium', molarHeatCapacity: 12.5, molarMass: 0.004003 },
  { name: 'argon', molarHeatCapacity: 12.5, molarMass: 0.039948 },
];

/**
 * CH₄ + 2 O₂ → CO₂ + 2 H₂O among `realGases`, with its real ignition point and flammability limits. A mole really
 * releases 802 kJ, but hot gas soaks up a third of that in vibration and dissociation, which the model lacks. With the
 * rest, the best mixture in a sealed room ends at the real 2,600 K.
 */
export const methaneCombustion: ReactionOptions = {
  name: 'methane-combustion',
  inputs: { methane: 1, oxygen: 2 },
  outputs: { 'carbon-dioxide': 1, 'water-vapor': 2 },
  heat: 545_000,
  minTemperature: 810,
  rate: { type: 'arrhenius', factor: 2000, activationEnergy: 60_000 },
  flame: { fuel: 'methane', leanLimit: 0.05, richLimit: 0.15 },
};

/**
 * The moles of 21% oxygen and 79% nitrogen in a volume, such as a container's. Defaults: 101,325 Pa, 293.15 K and
 * 1 m³. To fill voxels, use `editBox` with `air`.
 */
export function airMoles(
  options: {
    readonly pressure?: number | undefined;
    readonly temperature?: number | undefined;
    readonly volume?: number | undefined;
  } = {},
): { oxygen: number; nitrogen: number } {
  requireOptions('airMoles', options, ['pressure', 'temperature', 'volume']);
  const { pressure = 101_325, temperature = ROOM_TEMPERATURE, volume = 1 } = options;
  requireNumber('airMoles', 'pressure', pressure, 0);
  requireNumber('airMoles', 'temperature', temperature, 0.001);
  requireNumber('airMoles', 'volume', volume, 0);
  const moles = (pressure * volume) / (gasConstant * temperature);
  return { oxygen: 0.21 * moles, nitrogen: 0.79 * moles };
}
