// Reaction kinetics, by one explicit Euler step a tick. Each reaction wants the extent ξ = rate · V · Δt, all from
// the same starting mixture. Where they would overdraw a gas, or 75% of the heat, its users shrink by one factor.
// Then each amount changes by its stoichiometric count times ξ, and the energy by the heat of reaction times ξ.
import { MAX_OUTFLOW } from '../gas/model.js';
import { type Parcel, Reading } from '../gas/parcel.js';
import type { GasRules } from '../gas/rules.js';
import { quantaPerJoule, quantaPerMole } from '../gas/units.js';
import { byGas, compileRate } from './rate.js';

/** Less than 0.0001 mol does not react. */
const SMALLEST_AMOUNT = 1e-4 * quantaPerMole;
/** Keeps an explosive rate finite, so that reactions can still be compared. */
const LARGEST_EXTENT = 1e200;

interface Reaction {
  readonly inputs: readonly (readonly [id: number, count: number])[];
  readonly outputs: readonly (readonly [id: number, count: number])[];
  /** Energy quanta for each quantum of extent. */
  readonly heat: number;
  readonly minTemperature: number;
  readonly rate: ReturnType<typeof compileRate>;
  /** What a quantum of extent draws from each stock: the gases by id, then energy. */
  readonly draws: Float64Array;
}

/** Runs every reaction of a configuration from one starting mixture. */
export class Reactions {
  readonly #reactions: readonly Reaction[];
  readonly #extents: Float64Array;
  readonly #deltaSeconds: number;
  readonly #rules: GasRules;
  readonly #reading = new Reading();

  constructor(rules: GasRules, deltaSeconds: number) {
    this.#deltaSeconds = deltaSeconds;
    this.#rules = rules;
    this.#extents = new Float64Array(rules.reactions.length);
    this.#reactions = rules.reactions.map((spec) => {
      const inputs = byGas(rules, spec.inputs);
      const heat = (spec.heat * quantaPerJoule) / quantaPerMole;
      const draws = new Float64Array(rules.gases.length + 1);
      for (const [id, count] of inputs) draws[id] = count;
      draws[rules.gases.length] = Math.max(0, -heat);
      const rate = compileRate(rules, spec.rate);
      return {
        inputs,
        outputs: byGas(rules, spec.outputs),
        heat,
        minTemperature: spec.minTemperature,
        rate,
        draws,
      };
    });
  }

  /** Whether any reaction finds all its inputs among some gases, given by id as non-zero entries. */
  canHappenAmong(present: ArrayLike<number>): boolean {
    for (const reaction of this.#reactions) if (hasInputs(reaction, present)) return true;
    return false;
  }

  /** Advances `gas` by one tick, and returns whether anything reacted. */
  apply(gas: Parcel, volume: number): boolean {
    if (!this.#request(gas, volume)) return false;
    this.#limit(gas);
    let hasReacted = false;
    for (let i = 0; i < this.#reactions.length; i++) {
      const { inputs, outputs, heat } = this.#reactions[i]!;
      const extent = Math.trunc(this.#extents[i]!);
      // A step too small to use a quantum of each input would make its outputs from nothing.
      if (inputs.some(([, count]) => extent * count < 1)) continue;
      for (const [id, count] of inputs)
        gas.amounts[id]! -= Math.min(gas.amounts[id]!, Math.trunc(extent * count));
      for (const [id, count] of outputs) gas.amounts[id]! += Math.trunc(extent * count);
      gas.energy += Math.trunc(extent * heat);
      hasReacted = true;
    }
    return hasReacted;
  }

  #request(gas: Parcel, volume: number): boolean {
    const { amount, temperature } = this.#reading.take(gas, this.#rules);
    if (amount < SMALLEST_AMOUNT) return false;
    let isAnyWanted = false;
    for (let i = 0; i < this.#reactions.length; i++) {
      const reaction = this.#reactions[i]!;
      const isPossible = temperature >= reaction.minTemperature && hasInputs(reaction, gas.amounts);
      const rate = isPossible ? reaction.rate(gas, temperature, volume) : 0;
      // Zero times infinity is NaN, and means that nothing happens.
      this.#extents[i] = Math.min(LARGEST_EXTENT, rate * volume * this.#deltaSeconds * quantaPerMole) || 0;
      isAnyWanted ||= this.#extents[i]! >= 1;
    }
    return isAnyWanted;
  }

  /** Shrinks all users of the most overdrawn stock by one factor. Extents only fall, so each stock needs one round. */
  #limit(gas: Parcel): void {
    const extents = this.#extents;
    const stockCount = gas.amounts.length + 1;
    for (let round = 0; round < stockCount; round++) {
      let worstStock = -1;
      let worstFactor = 1;
      for (let stock = 0; stock < stockCount; stock++) {
        let demand = 0;
        for (let i = 0; i < extents.length; i++) demand += extents[i]! * this.#reactions[i]!.draws[stock]!;
        const available = gas.amounts[stock] ?? MAX_OUTFLOW * gas.energy;
        if (demand * worstFactor <= available) continue;
        worstStock = stock;
        worstFactor = available / demand;
      }
      if (worstStock < 0) return;
      for (let i = 0; i < extents.length; i++)
        if (this.#reactions[i]!.draws[worstStock]) extents[i]! *= worstFactor;
    }
  }
}

function hasInputs({ inputs }: Reaction, present: ArrayLike<number>): boolean {
  for (let i = 0; i < inputs.length; i++) if (present[inputs[i]![0]] === 0) return false;
  return true;
}
