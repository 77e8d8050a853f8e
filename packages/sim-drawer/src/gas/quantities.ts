import { classificationCodes } from '@orrery/api';
import type { Unit, ValueRange } from '../colors/legend.js';
import type { RampName } from '../colors/ramps.js';
import type { GasChunk, Readings } from './chunk.js';

export type GasQuantity = 'pressure' | 'temperature' | 'gas' | 'wind';
export type GasColoring = GasQuantity | 'classification' | 'sleep';

export interface GasQuantityInfo {
  readonly title: string;
  readonly unit: Unit;
  readonly ramp: RampName;
  /** In SI units. A scale narrower than this would show only noise. */
  readonly leastSpan: number;
}

export const gasQuantities: Readonly<Record<GasQuantity, GasQuantityInfo>> = {
  pressure: { title: 'Pressure', unit: { symbol: 'kPa', size: 1000 }, ramp: 'viridis', leastSpan: 1000 },
  temperature: { title: 'Temperature', unit: { symbol: 'K', size: 1 }, ramp: 'inferno', leastSpan: 20 },
  gas: { title: 'Gas', unit: { symbol: 'mol', size: 1 }, ramp: 'cividis', leastSpan: 0.1 },
  wind: { title: 'Wind speed', unit: { symbol: 'm/s', size: 1 }, ramp: 'plasma', leastSpan: 1 },
};

const speeds = /* @__PURE__ */ new WeakMap<Readings, Float32Array>();

function speedsOf(wind: Readings): Float32Array {
  let values = speeds.get(wind);
  if (!values) {
    values = new Float32Array(wind.length / 3);
    for (let index = 0, at = 0; index < values.length; index++, at += 3)
      values[index] = Math.sqrt(wind[at]! ** 2 + wind[at + 1]! ** 2 + wind[at + 2]! ** 2);
    speeds.set(wind, values);
  }
  return values;
}

/** One value for each voxel, or undefined if the chunk has none. */
export function readingsOf(chunk: GasChunk, quantity: GasQuantity, gas: string): Readings | undefined {
  if (quantity === 'wind') return chunk.wind && speedsOf(chunk.wind);
  if (quantity !== 'gas') return chunk[quantity];
  return chunk.moles && Object.hasOwn(chunk.moles, gas) ? chunk.moles[gas] : undefined;
}

/** The lowest and highest value, in SI units, among voxels that hold gas. Undefined if none does. */
export function measureGas(
  chunks: Iterable<GasChunk>,
  quantity: GasQuantity,
  gas: string = '',
): ValueRange | undefined {
  const { open } = classificationCodes;
  let min = Infinity;
  let max = -Infinity;
  for (const chunk of chunks) {
    const { classification, pressure } = chunk;
    const values = readingsOf(chunk, quantity, gas);
    for (let index = 0; index < pressure.length; index++) {
      if (pressure[index] === 0 || classification[index]! < open) continue;
      const value = values ? values[index]! : 0;
      if (value < min) min = value;
      if (value > max) max = value;
    }
  }
  return min <= max ? { min, max } : undefined;
}
