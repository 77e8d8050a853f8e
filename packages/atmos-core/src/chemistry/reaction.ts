import { KELVIN_SCALE } from '../gas/model.js';
import type { Parcel } from '../gas/parcel.js';
import { type FlameSpec, type GasRules, gasIdOf, type ReactionSpec } from '../gas/rules.js';
import { quantaPerJoule, quantaPerMole } from '../gas/units.js';
import { byGas, compileRate } from './rate.js';

/** Less than 0.0001 mol does not react. */
export const SMALLEST_AMOUNT: number = 1e-4 * quantaPerMole;
/** K, at which flammability limits are stated. */
const STANDARD_TEMPERATURE = 293.15;
/** Makes up for the heat that a kindling voxel loses. */
const IGNITION_MARGIN = 1.1;
/** K. For a fuel that ignites near room temperature or below it. */
const LEAST_RISE = 100;

type Counts = readonly (readonly [id: number, count: number])[];

/** One reaction, in gas ids and quanta. Its extent is the quanta of reaction that have happened. */
export class Reaction {
  /** Energy quanta for each quantum of extent. */
  readonly heat: number;
  readonly minTemperature: number;
  readonly flame: FlameSpec | undefined;
  readonly rate: ReturnType<typeof compileRate>;
  /** What a quantum of extent draws from each stock: the gases by id, then energy. */
  readonly draws: Float64Array;
  readonly #inputs: Counts;
  readonly #outputs: Counts;
  readonly #fuel: number;

  constructor(rules: GasRules, spec: ReactionSpec) {
    this.heat = (spec.heat * quantaPerJoule) / quantaPerMole;
    this.minTemperature = spec.minTemperature;
    this.flame = spec.flame;
    this.rate = compileRate(rules, spec.rate);
    this.#inputs = byGas(rules, spec.inputs);
    this.#outputs = byGas(rules, spec.outputs);
    this.#fuel = spec.flame ? gasIdOf(rules, spec.flame.fuel) : -1;
    this.draws = new Float64Array(rules.gases.length + 1);
    for (const [id, count] of this.#inputs) this.draws[id] = count;
    this.draws[rules.gases.length] = Math.max(0, -this.heat);
  }

  /** Whether all its inputs are among some gases, given by id as non-zero entries. */
  canHappenAmong(present: ArrayLike<number>): boolean {
    const inputs = this.#inputs;
    for (let i = 0; i < inputs.length; i++) if (present[inputs[i]![0]] === 0) return false;
    return true;
  }

  /**
   * The extent that would use up an input, or 0 outside the flammability limits. By the Burgess-Wheeler law, heat
   * stands in for fuel at the lean limit, so a mixture that has begun to burn does not become too lean to finish.
   */
  burnableIn(gas: Parcel): number {
    const { flame } = this;
    const { amounts, amount } = gas;
    let extent = amount < SMALLEST_AMOUNT ? 0 : Infinity;
    for (const [id, count] of this.#inputs) extent = Math.min(extent, amounts[id]! / count);
    if (!flame || extent < 1) return extent;
    const warmth = (gas.energy - (gas.capacity * STANDARD_TEMPERATURE) / KELVIN_SCALE) / this.heat;
    const isLean = (extent + warmth) * this.draws[this.#fuel]! < flame.leanLimit * amount;
    return isLean || amounts[this.#fuel]! > flame.richLimit * amount ? 0 : extent;
  }

  /** Returns whether anything reacted. */
  advance(gas: Parcel, wanted: number): boolean {
    const extent = Math.trunc(wanted);
    // A step too small to use a quantum of each input would make its outputs from nothing.
    for (const [, count] of this.#inputs) if (extent * count < 1) return false;
    for (const [id, count] of this.#inputs)
      gas.amounts[id]! -= Math.min(gas.amounts[id]!, Math.trunc(extent * count));
    for (const [id, count] of this.#outputs) gas.amounts[id]! += Math.trunc(extent * count);
    gas.energy += Math.trunc(extent * this.heat);
    return true;
  }

  /** Burns enough for a share of the rise to its ignition point, and from there all. Returns whether anything burnt. */
  burn(gas: Parcel, share: number): boolean {
    const burnable = this.burnableIn(gas);
    const { capacity, temperature } = gas;
    const rise = share * IGNITION_MARGIN * Math.max(this.minTemperature - STANDARD_TEMPERATURE, LEAST_RISE);
    const isAlight = temperature + rise >= this.minTemperature;
    return this.advance(
      gas,
      isAlight ? burnable : Math.min(burnable, (capacity * rise) / KELVIN_SCALE / this.heat),
    );
  }

  /** Burns all that can burn, if that leaves gas in which the reaction would go on. Returns whether it did. */
  ignite(gas: Parcel, volume: number): boolean {
    if (this.heat <= 0 || this.minTemperature === 0) return false;
    const burnt = gas.clone();
    if (!this.advance(burnt, this.burnableIn(gas))) return false;
    const { temperature } = burnt;
    if (temperature < this.minTemperature || !(this.rate(gas, temperature, volume) > 0)) return false;
    gas.copyFrom(burnt);
    return true;
  }
}
