// Condensation. The saturation pressure follows Clausius-Clapeyron, with a constant latent heat ΔH:
//
//   Psat(T) = 101,325 Pa · exp(−(ΔH / R) · (1/T − 1/Tboil))
//
// Each mole that condenses releases ΔH − RT, which raises Psat. So bisection finds the amount that reaches
// saturation, and a tick removes half of it.
import { exp } from '@orrery/maths';
import type { Parcel } from '../gas/parcel.js';
import type { GasRules } from '../gas/rules.js';
import { gasConstant, quantaPerJoule, quantaPerMole } from '../gas/units.js';
import type { ChunkMemory } from '../storage/chunk-memory.js';

const ATMOSPHERE = 101_325;
/** Pa. Less than this above saturation stays in the air, which lets a chunk come to rest. */
const SUPERSATURATION = 0.25;
const BISECTIONS = 24;
/** K. Above this, a voxel is screened as if it were at this temperature. */
const TABLE_END = 1023;

interface Vapor {
  readonly id: number;
  readonly molarHeatCapacity: number;
  readonly boilingPoint: number;
  readonly latentHeat: number;
  /** By whole kelvins: the quanta times kelvins that a voxel surely holds without condensing. */
  readonly surelyDry: Float64Array;
}

function saturationPressure(vapor: Pick<Vapor, 'boilingPoint' | 'latentHeat'>, temperature: number): number {
  return ATMOSPHERE * exp((-vapor.latentHeat / gasConstant) * (1 / temperature - 1 / vapor.boilingPoint));
}

/** How far a vapour's partial pressure is above saturation, in pascals. */
function excessPressure(vapor: Vapor, moles: number, temperature: number, volume: number): number {
  return (moles * gasConstant * temperature) / volume - saturationPressure(vapor, temperature);
}

/** Removes half of what it would take to reach saturation, and returns whether there was any. */
function condenseVapor(vapor: Vapor, gas: Parcel, volume: number): boolean {
  const held = gas.amounts[vapor.id]! / quantaPerMole;
  if (held === 0) return false;
  const temperature = Math.max(gas.temperature, 1);
  if (excessPressure(vapor, held, temperature, volume) <= SUPERSATURATION) return false;

  const capacity = gas.capacity / quantaPerMole;
  const released = Math.max(0, vapor.latentHeat - gasConstant * temperature);
  let low = 0;
  let high = held;
  for (let i = 0; i < BISECTIONS; i++) {
    const moles = (low + high) / 2;
    const warmed = temperature + (moles * released) / (capacity - moles * vapor.molarHeatCapacity);
    if (excessPressure(vapor, held - moles, warmed, volume) > 0) low = moles;
    else high = moles;
  }
  const quanta = Math.trunc((low / 2) * quantaPerMole);
  gas.energy += Math.trunc(
    quanta * ((released * quantaPerJoule) / quantaPerMole - vapor.molarHeatCapacity * gas.heat),
  );
  gas.amounts[vapor.id]! -= quanta;
  return quanta > 0;
}

/** Turns vapour above its saturation pressure into liquid, which leaves the simulation. */
export class Condensation {
  readonly #vapors: readonly Vapor[];

  constructor({ gases, voxelVolume }: GasRules) {
    const scale = (voxelVolume * quantaPerMole) / gasConstant;
    this.#vapors = gases.flatMap(({ molarHeatCapacity, condensation }, id) => {
      if (!condensation) return [];
      const surelyDry = Float64Array.from({ length: TABLE_END + 1 }, (_, kelvins) =>
        kelvins === 0 ? -1 : scale * (saturationPressure(condensation, kelvins) + SUPERSATURATION / 2),
      );
      return [{ id, molarHeatCapacity, ...condensation, surelyDry }];
    });
  }

  /** The first voxel from an index on that may be saturated, or -1. `temperatures` points to a field. */
  findNext(
    { store, layout: { slots }, amounts }: ChunkMemory,
    temperatures: number,
    _: number,
    from: number,
  ): number {
    const { f64 } = store.heap;
    let end = slots.length;
    for (let i = 0; i < this.#vapors.length; i++) {
      const { id, surelyDry } = this.#vapors[i]!;
      const held = amounts[id]! >> 3;
      for (let index = from; held !== 0 && index < end; index++) {
        const slot = slots[index]!;
        const temperature = f64[(temperatures >> 3) + slot]!;
        const quanta = f64[held + slot]!;
        if (quanta * temperature > surelyDry[Math.min(temperature, TABLE_END) | 0]! && quanta > 0)
          end = index;
      }
    }
    return end < slots.length ? end : -1;
  }

  /** Whether any of some gases, given by id as non-zero entries, can condense. */
  canHappenAmong(present: ArrayLike<number>): boolean {
    for (const { id } of this.#vapors) if (present[id] !== 0) return true;
    return false;
  }

  /** Advances `gas` by one tick, and returns whether anything condensed. */
  apply(gas: Parcel, volume: number): boolean {
    let hasCondensed = false;
    for (const vapor of this.#vapors) if (condenseVapor(vapor, gas, volume)) hasCondensed = true;
    return hasCondensed;
  }
}
