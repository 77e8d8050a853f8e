import { OrreryError } from '@orrery/runtime/engine';
import { type Box, forEachVoxelIn } from '../edits/box.js';
import { MAX_QUANTA } from '../gas/parcel.js';
import { quantaPerJoule } from '../gas/units.js';
import type { Chunk } from '../storage/chunk.js';
import type { Grid } from '../storage/grid.js';
import { SOLID } from '../storage/records.js';
import type { VoxelVessel } from '../storage/voxel.js';
import { CAPACITY, CONDUCTIVITY, EMISSIVITY, ENERGY, removeMaterial, solidsOf } from './solid-fields.js';

export interface Material {
  /** J/(m³·K). */
  readonly heatCapacity: number;
  /** W/(m·K). */
  readonly conductivity: number;
  readonly emissivity: number;
}

function requireStorable(operation: string, quanta: number): number {
  if (quanta <= MAX_QUANTA) return quanta;
  const problem = `one voxel would hold ${(quanta / quantaPerJoule).toPrecision(4)} J, but the limit is ${MAX_QUANTA / quantaPerJoule} J. Use less heat, or a smaller heat capacity.`;
  throw new OrreryError('limit-exceeded', operation, problem);
}

function storeEnergy(chunk: Chunk, index: number, quanta: number): void {
  const field = chunk.fields.open(ENERGY);
  const gain = quanta - field.values[index]!;
  chunk.store.ledger.bookHeat(gain > 0 ? 'added' : 'removed', Math.abs(gain));
  field.fill(quanta, index, index + 1);
  chunk.markGasChanged();
}

/** Gives the solid voxels of a box a material at a temperature, and returns how many those are. */
export function fillMaterial(grid: Grid, box: Box, material: Material, kelvins: number): number {
  const capacity = material.heatCapacity * grid.store.rules.voxelVolume;
  const energy = requireStorable('solids.fill', Math.round(capacity * kelvins * quantaPerJoule));
  let count = 0;
  forEachVoxelIn(grid, box, (chunk, slot) => {
    if (chunk.classificationAt(slot) !== SOLID) return;
    const index = chunk.layout.indexOf(slot);
    chunk.fields.open(CAPACITY).fill(capacity, index, index + 1);
    chunk.fields.open(CONDUCTIVITY).fill(material.conductivity, index, index + 1);
    chunk.fields.open(EMISSIVITY).fill(material.emissivity, index, index + 1);
    storeEnergy(chunk, index, energy);
    count++;
  });
  return count;
}

export function clearMaterial(grid: Grid, box: Box): void {
  forEachVoxelIn(grid, box, removeMaterial);
}

/** K, or undefined where there is no material. */
export function solidTemperatureOf(chunk: Chunk, slot: number): number | undefined {
  const solids = solidsOf(chunk);
  const index = chunk.layout.indexOf(slot);
  return solids?.capacity[index]
    ? solids.energy[index]! / quantaPerJoule / solids.capacity[index]
    : undefined;
}

/** Returns the joules that the voxel took: none without a material, and cooling stops at 0 K. */
export function heatSolid({ chunk, slot }: VoxelVessel, joules: number): number {
  const solids = solidsOf(chunk);
  const index = chunk.layout.indexOf(slot);
  if (!solids?.capacity[index]) return 0;
  const before = solids.energy[index]!;
  const after = Math.max(0, before + Math.round(joules * quantaPerJoule));
  storeEnergy(chunk, index, after > before ? requireStorable('solids.addHeat', after) : after);
  return (after - before) / quantaPerJoule;
}
