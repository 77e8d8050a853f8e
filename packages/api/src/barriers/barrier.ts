import { type Chunk, type Grid, VoxelVessel } from '@orrery/atmos-core/internal';
import { Int3 } from '@orrery/maths';
import { requireChoice } from '@orrery/runtime/engine';
import type { Sampler } from '../reading/sampler.js';

/** One side of a voxel. A voxel's `'+x'` face is the `'-x'` face of the next one. */
export type Face = '-x' | '+x' | '-y' | '+y' | '-z' | '+z';

/** What is left out stays as it was, or is 0 in a new barrier. */
export interface BarrierOptions {
  /** The share of the face that gas can cross: 0 for a window or a shut door, 0.001 for a leaky seal, up to 1. */
  readonly open?: number | undefined;
  /** W/(m²·K), through the rest of the face. A single pane of glass has about 6. */
  readonly conductance?: number | undefined;
}

/** A wall of no thickness on one face of a voxel, as it was when it was read. */
export interface Barrier {
  readonly position: Int3;
  readonly face: Face;
  readonly open: number;
  /** W/(m²·K). */
  readonly conductance: number;
  /** Pa: the pressure in the voxel at `position`, less that beyond the face. Solid and void have none. */
  readonly pressureDifference: number;
}

export const faces: readonly Face[] = ['-x', '+x', '-y', '+y', '-z', '+z'];

/** A face as the engine keeps it: the positive one of the voxel at `lower`, along an axis. */
export function locateFace(
  operation: string,
  { layout }: Grid,
  position: Int3,
  face: Face,
): { readonly lower: Int3; readonly axis: number; readonly isPositive: boolean } {
  const choices = faces.slice(0, layout.sides.length);
  const { index, step } = layout.sides[faces.indexOf(requireChoice(operation, 'face', face, choices))]!;
  const isPositive = (index & 1) === 1;
  return { lower: isPositive ? position : Int3.add(position, step), axis: index >> 1, isPositive };
}

/** The barrier on a voxel's positive face, seen from that voxel. */
export function readBarrier({ parcel }: Sampler, voxel: VoxelVessel, axis: number): Barrier | undefined {
  const stored = voxel.chunk.barriers.get(voxel.slot, axis);
  if (!stored) return undefined;
  const pressureIn = (place: VoxelVessel | undefined): number =>
    place?.read(parcel).pressureIn(place.volume) ?? 0;
  const side = voxel.chunk.layout.sides[2 * axis + 1]!;
  return {
    position: voxel.position,
    face: faces[side.index]!,
    open: stored.open,
    conductance: stored.conductance,
    pressureDifference: pressureIn(voxel) - pressureIn(voxel.across(side)),
  };
}

export function listBarriers(sampler: Sampler, chunk: Chunk): Barrier[] {
  return chunk.barriers
    .list()
    .map(({ slot, axis }) => readBarrier(sampler, new VoxelVessel(chunk, slot), axis)!);
}
