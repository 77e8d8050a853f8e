import type { Barrier } from '../storage/chunk-barriers.js';
import type { VoxelVessel } from '../storage/voxel.js';

/**
 * Places, changes or removes the barrier on a voxel's positive face along an axis. No gas moves, but the flow through
 * the face shrinks with its opening.
 */
export function setBarrier(voxel: VoxelVessel, axis: number, barrier: Barrier | undefined): void {
  const { chunk, slot } = voxel;
  const old = chunk.barriers.get(slot, axis);
  if (old?.open === barrier?.open && old?.conductance === barrier?.conductance) return;
  const side = chunk.layout.sides[2 * axis + 1]!;
  const beyond = voxel.across(side);
  const copies = [voxel];
  if (beyond && beyond.chunk !== chunk) copies.push(beyond);
  for (const copy of copies) copy.chunk.barriers.allocate('setBarrier');

  const [before, after] = [old?.open ?? 1, barrier?.open ?? 1];
  const { f64 } = chunk.store.heap;
  chunk.barriers.set(slot, axis, barrier);
  for (const copy of copies) {
    const face = copy === voxel ? slot : copy.slot - side.toHalo;
    const flow = copy.chunk.flowIndex(axis, face);
    if (after < before) f64[flow] = Math.trunc(f64[flow]! * (after / before)) + 0;
    copy.chunk.barriers.mirror(face, axis, barrier);
    copy.chunk.markCellsChanged();
  }
}
