import { OrreryError } from '@orrery/runtime/engine';
import { KELVIN_SCALE, MAX_GAMMA } from './model.js';
import type { GasRules, GasSpec } from './rules.js';
import { gasConstant, quantaPerJoule, quantaPerMole } from './units.js';

/** The most that an edit may leave in one place. Flow may then gather eight times this before it faults. */
export const MAX_QUANTA: number = 2 ** 47;

export function pressureScaleOf(volume: number): number {
  return gasConstant / volume / KELVIN_SCALE;
}

/** Some gas, in quanta: the working copy that every change outside the kernel reads, alters and writes back. */
export class Parcel {
  readonly gases: readonly GasSpec[];
  /** By gas id. */
  readonly amounts: Float64Array;
  energy: number = 0;

  constructor(gases: readonly GasSpec[]) {
    this.gases = gases;
    this.amounts = new Float64Array(gases.length);
  }

  get amount(): number {
    let amount = 0;
    for (let id = 0; id < this.amounts.length; id++) amount += this.amounts[id]!;
    return amount;
  }

  /** In quanta · J/(mol·K). */
  get capacity(): number {
    let capacity = 0;
    for (let id = 0; id < this.amounts.length; id++) {
      capacity += this.amounts[id]! * this.gases[id]!.molarHeatCapacity;
    }
    return capacity;
  }

  /** Energy for each unit of capacity. */
  get heat(): number {
    return this.energy / Math.max(this.capacity, 1);
  }

  /** K, and 0 when empty. */
  get temperature(): number {
    return this.heat * KELVIN_SCALE;
  }

  set temperature(kelvins: number) {
    this.energy = Math.round((this.capacity * kelvins) / KELVIN_SCALE);
  }

  get isNothing(): boolean {
    for (let id = 0; id < this.amounts.length; id++) if (this.amounts[id] !== 0) return false;
    return this.energy === 0;
  }

  pressureIn(volume: number): number {
    return this.amount * this.heat * pressureScaleOf(volume);
  }

  equals(other: Parcel): boolean {
    return this.energy === other.energy && this.amounts.every((quanta, id) => quanta === other.amounts[id]);
  }

  clear(): this {
    // For a few values, a loop is much quicker than a call of fill.
    for (let id = 0; id < this.amounts.length; id++) this.amounts[id] = 0;
    this.energy = 0;
    return this;
  }

  copyFrom(other: Parcel): this {
    return this.clear().add(other);
  }

  clone(): Parcel {
    return new Parcel(this.gases).add(this);
  }

  add(other: Parcel, sign: 1 | -1 = 1): this {
    for (let id = 0; id < this.amounts.length; id++) this.amounts[id]! += sign * other.amounts[id]!;
    this.energy += sign * other.energy;
    return this;
  }

  /** Removes a share of each gas, or of those in `only`, with its heat, and returns it. */
  takeShare(ratio: number, only?: readonly number[]): Parcel {
    const taken = new Parcel(this.gases);
    for (const id of only ?? this.amounts.keys()) taken.amounts[id] = Math.round(this.amounts[id]! * ratio);
    // The ratio of capacities is exactly 1 when everything goes, so no energy stays behind without gas.
    taken.energy = Math.round(this.energy * (taken.capacity / Math.max(this.capacity, 1)));
    this.add(taken, -1);
    return taken;
  }

  fitsWithin(limit: number): boolean {
    return this.amount <= limit && this.energy <= limit;
  }

  requireWithin(operation: string, limit: number = MAX_QUANTA): void {
    if (this.fitsWithin(limit)) return;
    const [moles, joules] = [this.amount / quantaPerMole, this.energy / quantaPerJoule];
    throw new OrreryError(
      'limit-exceeded',
      operation,
      `one place would hold ${moles.toPrecision(4)} mol and ${joules.toPrecision(4)} J, but the limits are ${limit / quantaPerMole} mol and ${limit / quantaPerJoule} J. Use less gas or heat.`,
    );
  }
}

/** A parcel's getters, all read at once. V8 boxes a double that a call returns, so loops that run each tick use this. */
export class Reading {
  amount: number = 0;
  capacity: number = 0;
  heat: number = 0;
  temperature: number = 0;
  /** If it filled one voxel. */
  pressure: number = 0;
  /** Cp/Cv with expansion work, and otherwise 1: the energy that flowing gas carries, over what it holds. */
  gamma: number = 1;

  take({ amounts, gases, energy }: Parcel, { voxelVolume, expansionWork }: GasRules): this {
    this.amount = 0;
    this.capacity = 0;
    for (let id = 0; id < amounts.length; id++) {
      this.amount += amounts[id]!;
      this.capacity += amounts[id]! * gases[id]!.molarHeatCapacity;
    }
    this.heat = energy / Math.max(this.capacity, 1);
    this.temperature = this.heat * KELVIN_SCALE;
    this.pressure = this.amount * this.heat * pressureScaleOf(voxelVolume);
    this.gamma = expansionWork
      ? Math.min(1 + (gasConstant * this.amount) / Math.max(this.capacity, 1), MAX_GAMMA)
      : 1;
    return this;
  }
}

/** A place that holds gas: a voxel or a container. */
export interface Vessel {
  /** m³. */
  readonly volume: number;
  read(out: Parcel): Parcel;
  /** Throws if `write` could not store this, and otherwise makes sure that it can. Changes no state. */
  prepare(operation: string, contents: Parcel): void;
  write(contents: Parcel): void;
}
