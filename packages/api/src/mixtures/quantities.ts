// Between the moles and joules of the API and the quanta of storage.
import { quantaPerJoule, quantaPerMole } from '@orrery/atmos-core';
import { Parcel } from '@orrery/atmos-core/internal';
import {
  invalidArgument,
  isRecord,
  requireArray,
  requireNumber,
  requireOptions,
  wrongValue,
} from '@orrery/runtime/engine';
import { type GasKey, requireGas } from '../config/gas-registry.js';
import { ROOM_TEMPERATURE } from '../config/presets.js';
import type { WorldState } from '../engine/world-state.js';

export interface GasAddition {
  readonly gas: GasKey;
  readonly moles: number;
  /** K. Default 293.15. */
  readonly temperature?: number | undefined;
}

/** How much of a mixture to take. Give at most one measure; none means all, and so does more than there is. */
export interface GasPortion {
  readonly moles?: number;
  /** From 0 to 1. */
  readonly ratio?: number;
  /** m³ of the mixture's volume. */
  readonly volume?: number;
  /** Takes only these gases, as a filter does. */
  readonly gases?: readonly GasKey[];
}

/** Gas outside the world, as plain data. Its numbers are exact, so adding it back loses nothing. */
export interface GasParcel {
  readonly moles: Readonly<Record<string, number>>;
  /** J. */
  readonly energy: number;
}

export function toQuanta(operation: string, name: string, moles: unknown, min: number = 0): number {
  return Math.round(requireNumber(operation, name, moles, min) * quantaPerMole) + 0;
}

export function requireTemperature(operation: string, name: string, kelvins: unknown): number {
  return requireNumber(operation, name, kelvins, 0.001);
}

export function parcelOf(
  operation: string,
  state: WorldState,
  moles: Iterable<readonly [GasKey, number]>,
  temperature: number = ROOM_TEMPERATURE,
): Parcel {
  const parcel = new Parcel(state.gas.store.rules.gases);
  for (const [key, amount] of moles) {
    const { id, name } = requireGas(operation, state.config.gases, key);
    parcel.amounts[id]! += toQuanta(operation, `the moles of ${name}`, amount);
  }
  parcel.temperature = requireTemperature(operation, 'the temperature', temperature);
  parcel.requireWithin(operation);
  return parcel;
}

export function readParcel(operation: string, state: WorldState, given: GasParcel): Parcel {
  if (!isRecord(given?.moles)) throw wrongValue(operation, 'the parcel', '{ moles, energy }', given);
  const parcel = parcelOf(operation, state, Object.entries(given.moles));
  const maxEnergy = parcel.amount > 0 ? Infinity : 0;
  parcel.energy = Math.round(requireNumber(operation, 'energy', given.energy, 0, maxEnergy) * quantaPerJoule);
  return parcel;
}

/** Gases that are absent are left out. */
export function molesIn({ gases, amounts }: Parcel): Record<string, number> {
  return Object.fromEntries(
    gases.flatMap(({ name }, id) => (amounts[id] ? [[name, amounts[id] / quantaPerMole]] : [])),
  );
}

export function describeParcel(parcel: Parcel): GasParcel {
  return { moles: molesIn(parcel), energy: parcel.energy / quantaPerJoule };
}

export function takePortion(
  operation: string,
  state: WorldState,
  contents: Parcel,
  volume: number,
  portion: GasPortion,
): Parcel {
  requireOptions(operation, portion, ['moles', 'ratio', 'volume', 'gases']);
  if (['moles', 'ratio', 'volume'].filter((measure) => measure in portion).length > 1) {
    throw invalidArgument(operation, 'give only one of moles, ratio and volume.');
  }
  if (portion.gases !== undefined) requireArray(operation, 'gases', portion.gases);
  const only = portion.gases && [
    ...new Set(portion.gases.map((key) => requireGas(operation, state.config.gases, key).id)),
  ];
  const available = only ? only.reduce((sum, id) => sum + contents.amounts[id]!, 0) : contents.amount;
  let ratio = 1;
  if ('moles' in portion) ratio = toQuanta(operation, 'moles', portion.moles) / Math.max(available, 1);
  if ('ratio' in portion) ratio = requireNumber(operation, 'ratio', portion.ratio, 0, 1);
  if ('volume' in portion) ratio = requireNumber(operation, 'volume', portion.volume, 0) / volume;
  return contents.takeShare(Math.min(1, ratio), only);
}
