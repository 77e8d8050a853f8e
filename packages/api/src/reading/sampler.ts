import { quantaPerMole } from '@orrery/atmos-core';
import { type Chunk, type GasRules, Parcel, Reading } from '@orrery/atmos-core/internal';
import { pow, type Vec3 } from '@orrery/maths';
import { type Classification, decodeClassification } from '../positions.js';

/** One voxel's readings. Pass one back to `sample` to have it filled again. */
export interface GasSample {
  classification: Classification;
  /** Pa. */
  pressure: number;
  /** K, and 0 in vacuum. */
  temperature: number;
  totalMoles: number;
  /** m/s. */
  readonly wind: Vec3;
}

/** An object for `sample` to fill. */
export function createGasSample(): GasSample {
  return { classification: 'open', pressure: 0, temperature: 0, totalMoles: 0, wind: { x: 0, y: 0, z: 0 } };
}

/** Turns stored quanta into readings under one configuration, without allocating. */
export class Sampler {
  /** Scratch: what the last read found. */
  readonly parcel: Parcel;
  readonly #reading = new Reading();
  /** The speed of gas that crosses a whole voxel in one substep. */
  readonly #voxelSpeed: number;

  constructor(rules: GasRules, tickRate: number) {
    this.parcel = new Parcel(rules.gases);
    this.#voxelSpeed = pow(rules.voxelVolume, 1 / 3) * tickRate * rules.substeps;
  }

  sample(chunk: Chunk, slot: number, out: GasSample): GasSample {
    const reading = this.#reading.take(chunk.read(slot, this.parcel), chunk.store.rules);
    out.pressure = reading.pressure;
    out.temperature = reading.temperature;
    out.totalMoles = reading.amount / quantaPerMole;
    out.classification = decodeClassification(chunk.classificationAt(slot));
    const { f64 } = chunk.store.heap;
    const { rowSlots, planeSlots, isFlat } = chunk.layout;
    const x = chunk.flowIndex(0, slot);
    const y = chunk.flowIndex(1, slot);
    const z = chunk.flowIndex(2, slot);
    // The wind is the mean of the flows through a voxel's two faces, over the gas that it holds.
    const scale = out.totalMoles === 0 ? 0 : this.#voxelSpeed / (2 * quantaPerMole * out.totalMoles);
    out.wind.x = (f64[x]! + f64[x - 1]!) * scale + 0;
    out.wind.y = (f64[y]! + f64[y - rowSlots]!) * scale + 0;
    out.wind.z = isFlat ? 0 : (f64[z]! + f64[z - planeSlots]!) * scale + 0;
    return out;
  }
}
