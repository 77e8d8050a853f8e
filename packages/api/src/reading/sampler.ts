import { quantaPerMole } from '@orrery/atmos-core';
import { type Chunk, type GasRules, Parcel } from '@orrery/atmos-core/internal';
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

export function createSample(): GasSample {
  return { classification: 'open', pressure: 0, temperature: 0, totalMoles: 0, wind: { x: 0, y: 0, z: 0 } };
}

/** Turns stored quanta into readings under one configuration, without allocating. */
export class Sampler {
  /** Scratch: what the last read found. */
  readonly parcel: Parcel;
  readonly #volume: number;
  /** The speed of gas that crosses a whole voxel in one substep. */
  readonly #voxelSpeed: number;

  constructor(rules: GasRules, tickRate: number) {
    this.parcel = new Parcel(rules.gases);
    this.#volume = rules.voxelVolume;
    this.#voxelSpeed = pow(rules.voxelVolume, 1 / 3) * tickRate * rules.substeps;
  }

  sample(chunk: Chunk, slot: number, out: GasSample): GasSample {
    const parcel = chunk.read(slot, this.parcel);
    const { amount } = parcel;
    out.classification = decodeClassification(chunk.classificationAt(slot));
    out.pressure = parcel.pressureIn(this.#volume);
    out.temperature = parcel.temperature;
    out.totalMoles = amount / quantaPerMole;
    const speedPerQuantum = amount === 0 ? 0 : this.#voxelSpeed / amount;
    out.wind.x = meanFlow(chunk, slot, 0) * speedPerQuantum + 0;
    out.wind.y = meanFlow(chunk, slot, 1) * speedPerQuantum + 0;
    out.wind.z = chunk.layout.isFlat ? 0 : meanFlow(chunk, slot, 2) * speedPerQuantum + 0;
    return out;
  }
}

function meanFlow(chunk: Chunk, slot: number, axis: number): number {
  const { f64 } = chunk.store.heap;
  const at = chunk.flowIndex(axis, slot);
  return (f64[at]! + f64[at - chunk.layout.strides[axis]!]!) / 2;
}
