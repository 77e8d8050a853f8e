import { quantaPerMole } from '@orrery/atmos-core';
import { type Chunk, type GasRules, type Pace, Parcel, Reading } from '@orrery/atmos-core/internal';
import type { Vec3 } from '@orrery/maths';
import { type Classification, decodeClassification } from '../positions.js';

/** One voxel's readings. Pass one back to `sample` to have it filled again. */
export interface GasSample {
  classification: Classification;
  /** Pa. */
  pressure: number;
  /** K, and 0 in vacuum. */
  temperature: number;
  totalMoles: number;
  /** m/s: the mean over the last tick. */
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
  /** From the stored wind, which adds up two faces over a tick, to m/s. */
  readonly #windScale: number;

  constructor({ rules, pace }: { readonly rules: GasRules; readonly pace: Pace }, tickRate: number) {
    this.parcel = new Parcel(rules.gases);
    this.#windScale = (pace.voxelSize * tickRate) / 2;
  }

  sample(chunk: Chunk, slot: number, out: GasSample): GasSample {
    const reading = this.#reading.take(chunk.read(slot, this.parcel), chunk.store.rules);
    out.pressure = reading.pressure;
    out.temperature = reading.temperature;
    out.totalMoles = reading.amount / quantaPerMole;
    out.classification = decodeClassification(chunk.classificationAt(slot));
    const { f32 } = chunk.store.heap;
    const scale = out.totalMoles === 0 ? 0 : this.#windScale;
    out.wind.x = f32[chunk.windIndex(0, slot)]! * scale + 0;
    out.wind.y = f32[chunk.windIndex(1, slot)]! * scale + 0;
    out.wind.z = chunk.layout.isFlat ? 0 : f32[chunk.windIndex(2, slot)]! * scale + 0;
    return out;
  }
}
