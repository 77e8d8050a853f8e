import { gasConstant } from '@orrery/atmos-core';
import { requireNumber, requireOptions } from '@orrery/runtime/engine';
import type { GasOptions } from './gas-registry.js';
import type { ReactionOptions } from './options.js';

/** K. */
export const ROOM_TEMPERATURE = 293.15;

/** Eight common gases, with their heat capacities at room temperature. Only water vapour condenses. */
export const realGases: readonly GasOptions[] = [
  { name: 'oxygen', molarHeatCapacity: 21.1 },
  { name: 'nitrogen', molarHeatCapacity: 20.8 },
  { name: 'carbon-dioxide', molarHeatCapacity: 28.8 },
  {
    name: 'water-vapor',
    molarHeatCapacity: 25.3,
    condensation: { boilingPoint: 373.15, latentHeat: 40_660 },
  },
  { name: 'methane', molarHeatCapacity: 27.4 },
  { name: 'hydrogen', molarHeatCapacity: 20.5 },
  { name: 'helium', molarHeatCapacity: 12.5 },
  { name: 'argon', molarHeatCapacity: 12.5 },
];

/** CH₄ + 2 O₂ → CO₂ + 2 H₂O among `realGases`. Its heat and ignition point are real; its rate suits metre voxels. */
export const methaneCombustion: ReactionOptions = {
  name: 'methane-combustion',
  inputs: { methane: 1, oxygen: 2 },
  outputs: { 'carbon-dioxide': 1, 'water-vapor': 2 },
  heat: 802_000,
  minTemperature: 810,
  rate: { type: 'arrhenius', factor: 2000, activationEnergy: 60_000 },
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
