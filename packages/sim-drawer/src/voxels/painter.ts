import type { Int3 } from '@orrery/maths';
import type { Legend } from '../colors/legend.js';

/** A block of voxels, whose arrays are indexed by `x + y·width + z·width·height`. Treat one as immutable. */
export interface VoxelChunk {
  /** In the chunk grid. */
  readonly position: Int3;
  /** The global coordinates of index 0. */
  readonly origin: Int3;
  readonly size: Int3;
}

/** Global voxel coordinates. Both corners are inside it. */
export interface VoxelBox {
  readonly min: Int3;
  readonly max: Int3;
}

// What a voxel is to the mesher. In a relief, a higher kind stands taller.
export const HIDDEN = 0;
export const FLUID = 1;
export const SOLID = 2;

/** Decides which voxels of one kind of chunk are drawn, and in what colour. */
export interface VoxelPainter<Chunk extends VoxelChunk> {
  readonly legend: Legend;
  /** Painters with equal keys show the same voxels of any chunk. */
  readonly shapeKey: string;
  /** Writes each voxel's kind: 0 hidden, 1 fluid or 2 solid. */
  classify(chunk: Chunk, kinds: Uint8Array): void;
  /** A quick test. True promises that `classify` gives the same for both; false promises nothing. */
  hasSameShape(before: Chunk, after: Chunk): boolean;
  /** Writes the colour of each listed voxel, as a word whose bytes are red, green, blue and alpha. */
  paint(chunk: Chunk, voxels: Uint32Array, colors: Uint32Array): void;
}

export function voxelCountOf({ size }: VoxelChunk): number {
  return size.x * size.y * size.z;
}

/** The smallest box around the chunks, or undefined if there are none. */
export function boundsOf(chunks: Iterable<VoxelChunk>): VoxelBox | undefined {
  const min = { x: Infinity, y: Infinity, z: Infinity };
  const max = { x: -Infinity, y: -Infinity, z: -Infinity };
  for (const { origin, size } of chunks) {
    for (const axis of ['x', 'y', 'z'] as const) {
      min[axis] = Math.min(min[axis], origin[axis]);
      max[axis] = Math.max(max[axis], origin[axis] + size[axis] - 1);
    }
  }
  return min.x <= max.x ? { min, max } : undefined;
}
