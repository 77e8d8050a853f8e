import type { Barrier } from '../storage/chunk-barriers.js';
import type { VoxelVessel } from '../storage/voxel.js';

/** Places, changes or removes the barrier on a voxel's positive face along an axis. No gas moves. */
export function setBarrier(voxel: VoxelVessel, axis: number, barrier: Barrier | undefined): void {
  const { chunk, slot } = voxel;
  const old = chunk.barriers.get(slot, axis);
  if (old?.open === barrier?.open && old?.conductance === barrier?.conductance) return;
  const side = chunk.layout.sides[2 * axis + 1]!;
  const beyond = voxel.across(side);
  const copies = [voxel];
  if (beyond && beyond.chunk !== chunk) copies.push(beyond);
  for (const copy of copies) copy.chunk.barriers.allocate('setBarrier');

  chunk.barriers.set(slot, axis, barrier);
  for (const copy of copies) {
    copy.chunk.barriers.mirror(copy === voxel ? slot : copy.slot - side.toHalo, axis, barrier);
    copy.chunk.markCellsChanged();
  }
}
