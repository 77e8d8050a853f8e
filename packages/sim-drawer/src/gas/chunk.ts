import type { VoxelChunk } from '../voxels/painter.js';

export type Readings = Float32Array | Float64Array;

/** A `ChunkSnapshot` of `@orrery/api`, or the part of one that a colouring needs. Missing readings count as 0. */
export interface GasChunk extends VoxelChunk {
  readonly isAwake: boolean;
  readonly classification: Int32Array;
  /** Pa. */
  readonly pressure: Readings;
  /** K. */
  readonly temperature?: Readings | undefined;
  /** By gas. */
  readonly moles?: Readonly<Record<string, Readings>> | undefined;
  /** m/s: x, y and z of each voxel in turn. */
  readonly wind?: Readings | undefined;
}
