// Reaction kinetics, by one explicit Euler step a tick. Each reaction wants the extent ξ = rate · V · Δt, all from
// the same starting mixture. Where they would overdraw a gas, or 75% of the heat, its users shrink by one factor.
// Then each amount changes by its stoichiometric count times ξ, and the energy by the heat of reaction times ξ.
import { type Parcel, Reading } from '../gas/parcel.js';
import type { GasRules } from '../gas/rules.js';
import { quantaPerMole } from '../gas/units.js';
import type { ChunkMemory } from '../storage/chunk-memory.js';
import { type Reaction, SMALLEST_AMOUNT } from './reaction.js';

/** Keeps an explosive rate finite, so that reactions can still be compared. */
const LARGEST_EXTENT = 1e200;
/** The most of a mixture's energy that reactions may absorb in a tick. */
const MOST_HEAT = 0.75;

/** Runs every reaction of a configuration from one starting mixture. */
export class Reactions {
  readonly #reactions: readonly Reaction[];
  readonly #lowestTemperature: number;
  readonly #extents: Float64Array;
  readonly #deltaSeconds: number;
  readonly #rules: GasRules;
  readonly #reading = new Reading();

  constructor(reactions: readonly Reaction[], rules: GasRules, deltaSeconds: number) {
    this.#reactions = reactions;
    this.#lowestTemperature = Math.min(...reactions.map(({ minTemperature }) => minTemperature));
    this.#extents = new Float64Array(reactions.length);
    this.#deltaSeconds = deltaSeconds;
    this.#rules = rules;
  }

  /** Whether any reaction finds all its inputs among some gases, given by id as non-zero entries. */
  canHappenAmong(present: ArrayLike<number>): boolean {
    for (const reaction of this.#reactions) if (reaction.canHappenAmong(present)) return true;
    return false;
  }

  /** The first voxel from an index on that is warm enough to react, or -1. `temperatures` points to a field. */
  findNext(
    { store, layout: { slots } }: ChunkMemory,
    temperatures: number,
    highest: number,
    from: number,
  ): number {
    const { f64 } = store.heap;
    const lowest = this.#lowestTemperature;
    for (let index = from; highest >= lowest && index < slots.length; index++) {
      if (f64[(temperatures >> 3) + slots[index]!]! >= lowest) return index;
    }
    return -1;
  }

  /** Advances `gas` by one tick, and returns whether anything reacted. */
  apply(gas: Parcel, volume: number): boolean {
    if (!this.#request(gas, volume)) return false;
    this.#limit(gas);
    let hasReacted = false;
    for (let i = 0; i < this.#reactions.length; i++) {
      if (this.#reactions[i]!.advance(gas, this.#extents[i]!)) hasReacted = true;
    }
    return hasReacted;
  }

  #request(gas: Parcel, volume: number): boolean {
    const { amount, temperature } = this.#reading.take(gas, this.#rules);
    if (amount < SMALLEST_AMOUNT) return false;
    let isAnyWanted = false;
    for (let i = 0; i < this.#reactions.length; i++) {
      const reaction = this.#reactions[i]!;
      const isPossible =
        temperature >= reaction.minTemperature &&
        reaction.canHappenAmong(gas.amounts) &&
        (!reaction.flame || reaction.burnableIn(gas) > 0);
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
        const available = gas.amounts[stock] ?? MOST_HEAT * gas.energy;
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
