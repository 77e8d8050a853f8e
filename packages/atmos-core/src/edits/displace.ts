import { Int3 } from '@orrery/maths';
import { MAX_QUANTA, Parcel } from '../gas/parcel.js';
import type { Grid } from '../storage/grid.js';
import type { VoxelVessel } from '../storage/voxel.js';

interface Closing {
  readonly voxel: VoxelVessel;
  /** Steps to the nearest voxel that stays open, or Infinity. */
  depth: number;
}

/**
 * Pushes the gas out of open voxels that are about to become solid, layer by layer toward the nearest voxels that
 * stay open. Gas with no way out is booked as walled in.
 */
export function displaceGas({ store }: Grid, voxels: readonly VoxelVessel[]): void {
  const keyOf = ({ chunk, slot }: VoxelVessel): number => chunk.record + slot;
  const closing = new Map(voxels.map((voxel) => [keyOf(voxel), { voxel, depth: Infinity }]));
  const depthOf = (voxel: VoxelVessel): number =>
    closing.get(keyOf(voxel))?.depth ?? (voxel.chunk.holdsGasAt(voxel.slot) ? 0 : Infinity);

  const queue: Closing[] = [...closing.values()].filter(({ voxel }) =>
    voxel.reachable().some((n) => depthOf(n) === 0),
  );
  for (const entry of queue) entry.depth = 1;
  for (const { voxel, depth } of queue) {
    for (const neighbor of voxel.reachable()) {
      const entry = closing.get(keyOf(neighbor));
      if (entry?.depth !== Infinity) continue;
      entry.depth = depth + 1;
      queue.push(entry);
    }
  }

  const [contents, received] = [new Parcel(store.rules.gases), new Parcel(store.rules.gases)];
  // Deepest first, and then by position, so that the result does not depend on chunk size.
  const order = [...closing.values()]
    .map((entry) => ({ ...entry, position: entry.voxel.position }))
    .sort((a, b) => b.depth - a.depth || Int3.compare(a.position, b.position));
  for (const { voxel, depth } of order) {
    if (voxel.read(contents).isNothing) continue;
    const exits = voxel.reachable().filter((neighbor) => depthOf(neighbor) < depth);
    exits.forEach((exit, done) => {
      const share = contents.takeShare(1 / (exits.length - done));
      if (exit.read(received).add(share).fitsWithin(MAX_QUANTA)) exit.write(received);
      else store.ledger.book('walledIn', share);
    });
    store.ledger.book('walledIn', contents);
    voxel.write(contents.clear());
  }
}
