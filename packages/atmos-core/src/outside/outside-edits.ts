import { type Box, forEachVoxelIn } from '../edits/box.js';
import type { Parcel } from '../gas/parcel.js';
import type { Chunk } from '../storage/chunk.js';
import type { Grid } from '../storage/grid.js';
import { holdOutside, setOutside } from './outside-fields.js';

/** Makes the open voxels of a box hold an atmosphere, from now on, and returns how many those are. */
export function fillOutside(grid: Grid, box: Box, atmosphere: Parcel): number {
  const operation = 'outside.fill';
  grid.store.requireStaying(operation, atmosphere);
  atmosphere.requireWithin(operation);
  const chunks = new Set<Chunk>();
  let count = 0;
  forEachVoxelIn(grid, box, (chunk, slot) => {
    if (!chunk.holdsGasAt(slot)) return;
    // Only the first call can be refused, for want of memory.
    chunk.ensureGasesOf(atmosphere, operation);
    setOutside(chunk, slot, atmosphere);
    chunks.add(chunk);
    count++;
  });
  holdOutside(grid.store, [...chunks]);
  return count;
}

export function clearOutside(grid: Grid, box: Box): void {
  forEachVoxelIn(grid, box, (chunk, slot) => setOutside(chunk, slot));
}
