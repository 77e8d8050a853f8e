import { quantaPerMole } from '@orrery/atmos-core';
import { type Chunk, packClassification, type VoxelVessel } from '@orrery/atmos-core/internal';
import type { Int3 } from '@orrery/maths';
import { molesIn } from '../mixtures/quantities.js';
import { createGasSample, type GasSample, type Sampler } from './sampler.js';

/** A detached copy of a chunk. Arrays are indexed by `x + y·width + z·width·height`. */
export interface ChunkSnapshot {
  /** In the chunk grid. */
  readonly position: Int3;
  /** The global coordinates of index 0. */
  readonly origin: Int3;
  readonly size: Int3;
  /** Higher after every change, a restore included. */
  readonly revision: number;
  readonly isAwake: boolean;
  /** `classificationCodes`, or room ids. */
  readonly classification: Int32Array;
  /** Pa. */
  readonly pressure: Float64Array;
  /** K. */
  readonly temperature: Float64Array;
  readonly totalMoles: Float64Array;
  /** By gas, for the gases that the chunk holds. */
  readonly moles: Readonly<Record<string, Float64Array>>;
  /** m/s: x, y and z of each voxel in turn. */
  readonly wind: Float64Array;
}

/** A detached copy of a voxel. */
export interface VoxelSnapshot extends Readonly<GasSample> {
  readonly position: Int3;
  /** Its chunk's. */
  readonly revision: number;
  /** By gas, for the gases that the voxel holds. */
  readonly moles: Readonly<Record<string, number>>;
}

export function snapshotChunk(sampler: Sampler, chunk: Chunk): ChunkSnapshot {
  const { position, origin, revision, isAwake, layout, grid } = chunk;
  const count = layout.voxelCount;
  const pressure = new Float64Array(count);
  const temperature = new Float64Array(count);
  const totalMoles = new Float64Array(count);
  const wind = new Float64Array(3 * count);
  const sample = createGasSample();
  for (let index = 0; index < count; index++) {
    sampler.sample(chunk, layout.slots[index]!, sample);
    pressure[index] = sample.pressure;
    temperature[index] = sample.temperature;
    totalMoles[index] = sample.totalMoles;
    wind[3 * index] = sample.wind.x;
    wind[3 * index + 1] = sample.wind.y;
    wind[3 * index + 2] = sample.wind.z;
  }
  const moles: Record<string, Float64Array> = {};
  for (const id of chunk.gasIds) {
    const values = grid.pack(chunk.amounts[id]!)?.slice();
    if (!values) continue;
    for (let index = 0; index < count; index++) values[index]! /= quantaPerMole;
    moles[chunk.store.rules.gases[id]!.name] = values;
  }
  const classification = packClassification(chunk);
  return {
    position,
    origin,
    size: layout.size,
    revision,
    isAwake,
    classification,
    pressure,
    temperature,
    totalMoles,
    moles,
    wind,
  };
}

export function snapshotVoxel(sampler: Sampler, { chunk, slot, position }: VoxelVessel): VoxelSnapshot {
  const sample = sampler.sample(chunk, slot, createGasSample());
  return { position, revision: chunk.revision, ...sample, moles: molesIn(sampler.parcel) };
}
