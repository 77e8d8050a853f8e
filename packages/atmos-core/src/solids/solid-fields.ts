import { builtInField } from '../storage/built-in-fields.js';
import type { Chunk } from '../storage/chunk.js';
import type { FieldSpec } from '../storage/field.js';

/** J/K. It is 0 for a voxel with no material, which then takes no part. */
export const CAPACITY: FieldSpec = /* @__PURE__ */ builtInField('solids/capacity');
/** W/(m·K). */
export const CONDUCTIVITY: FieldSpec = /* @__PURE__ */ builtInField('solids/conductivity');
export const EMISSIVITY: FieldSpec = /* @__PURE__ */ builtInField('solids/emissivity');
export const ENERGY: FieldSpec = /* @__PURE__ */ builtInField('solids/energy', 'quanta');

/** A chunk's materials and their heat, by voxel index. */
export interface Solids {
  readonly capacity: Float64Array;
  readonly conductivity: Float64Array;
  readonly emissivity: Float64Array;
  readonly energy: Float64Array;
}

export function solidsOf({ fields }: Chunk): Solids | undefined {
  const capacity = fields.find(CAPACITY);
  if (!capacity) return undefined;
  // A field of zeros is not saved, so a restore may have dropped the others.
  return {
    capacity: capacity.values as Float64Array,
    conductivity: fields.open(CONDUCTIVITY).values as Float64Array,
    emissivity: fields.open(EMISSIVITY).values as Float64Array,
    energy: fields.open(ENERGY).values as Float64Array,
  };
}

/** The energy quanta of a chunk's solids, by voxel. */
export function solidEnergyOf({ fields }: Chunk): Float64Array | undefined {
  return fields.find(ENERGY)?.values as Float64Array | undefined;
}

/** Takes a voxel's material away, and books its heat as removed. */
export function removeMaterial(chunk: Chunk, slot: number): void {
  const solids = solidsOf(chunk);
  const index = solids ? chunk.layout.indexOf(slot) : 0;
  if (!solids?.capacity[index]) return;
  chunk.store.ledger.bookHeat('removed', solids.energy[index]!);
  for (const spec of [CAPACITY, CONDUCTIVITY, EMISSIVITY, ENERGY])
    chunk.fields.open(spec).fill(0, index, index + 1);
  chunk.markGasChanged();
}
