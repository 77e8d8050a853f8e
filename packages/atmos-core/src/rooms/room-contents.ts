import { Int3 } from '@orrery/maths';
import { Parcel } from '../gas/parcel.js';
import type { Chunk } from '../storage/chunk.js';
import { VoxelVessel } from '../storage/voxel.js';
import { isPassable, type Part } from './parts.js';
import type { Region } from './region.js';
import type { RoomMap } from './room-map.js';

export function forEachVoxelOf(parts: Iterable<Part>, visit: (chunk: Chunk, slot: number) => void): void {
  for (const part of parts) {
    const { home, first } = part;
    const { slots } = home.chunk.layout;
    for (let index = first; index < slots.length; index++)
      if (home.partAt(slots[index]!) === part) visit(home.chunk, slots[index]!);
  }
}

/** Whole quanta, summed in two halves, so that the sum is exact and the order of the voxels cannot show. */
const SPLIT = 2 ** 24;

/** All the gas of a room together. */
export function measureRegion({ grid }: RoomMap, { parts }: Region): Parcel {
  const { gases } = grid.store.rules;
  const [voxel, total] = [new Parcel(gases), new Parcel(gases)];
  const [high, low] = [new Float64Array(gases.length + 1), new Float64Array(gases.length + 1)];
  forEachVoxelOf(parts, (chunk, slot) => {
    chunk.read(slot, voxel);
    for (let row = 0; row < high.length; row++) {
      const quanta = row < gases.length ? voxel.amounts[row]! : voxel.energy;
      const upper = Math.floor(quanta / SPLIT);
      high[row]! += upper;
      low[row]! += quanta - upper * SPLIT;
    }
  });
  const sums = high.map((upper, row) => upper * SPLIT + low[row]!);
  total.amounts.set(sums.subarray(0, gases.length));
  total.energy = sums[gases.length]!;
  return total;
}

/** The faces through which a room is open to space, as a voxel of the room and a side, in order. */
export function findOpenings(map: RoomMap, { openParts }: Region): { position: Int3; side: number }[] {
  const openings: { position: Int3; side: number }[] = [];
  forEachVoxelOf(openParts, (chunk, slot) => {
    const voxel = new VoxelVessel(chunk, slot);
    for (const side of chunk.layout.sides) {
      const beyond = voxel.across(side);
      if (beyond && map.partsOf(beyond.chunk).isSpaceAt(beyond.slot) && isPassable(chunk, slot, side))
        openings.push({ position: voxel.position, side: side.index });
    }
  });
  return openings.sort((a, b) => Int3.compare(a.position, b.position) || a.side - b.side);
}
