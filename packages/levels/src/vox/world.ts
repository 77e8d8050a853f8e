import type { Int3 } from '@orrery/maths';

export interface VoxModel {
  readonly size: Int3;
  /** Four bytes a voxel: x, y, z and a colour index from 1 to 255. */
  readonly voxels: Uint8Array;
}

/** A model's voxel `x, y, z` lies at `position + x·axes[0] + y·axes[1] + z·axes[2]`, in the editor's coordinates. */
export interface VoxInstance {
  /** An index into `models`. */
  readonly model: number;
  readonly name: string;
  /** The names of the groups that hold it and have one, the outermost first. */
  readonly groups: readonly string[];
  /** The name of its layer. */
  readonly layer: string;
  /** False if it, one of its groups, or the layer of any of them is hidden. */
  readonly isVisible: boolean;
  readonly position: Int3;
  readonly axes: readonly [Int3, Int3, Int3];
}

/**
 * A MagicaVoxel file at one frame. z is up.
 *
 * - A model turns about the cell corner at half its size, rounded down. With no scene graph, it starts at 0, 0, 0.
 * - Between keyframes, a move is spread evenly and rounded towards zero. Turns and models change at the keyframe. An
 *   object that loops repeats the frames from its first keyframe to its last. With a `PACK` chunk, each model is a
 *   frame.
 * - Bytes in a name that are not UTF-8 become U+FFFD.
 */
export interface VoxWorld {
  readonly format: 'vox';
  /** Of the smallest box round the visible instances. */
  readonly size: Int3;
  /** The editor's coordinates of that box's first cell. */
  readonly origin: Int3;
  readonly models: readonly VoxModel[];
  readonly instances: readonly VoxInstance[];
  /** Red, green, blue and alpha for each of the 256 colour indices. A file with no palette gets the default one. */
  readonly palette: Uint8Array;
  /** For each colour index, the kind of its material: `diffuse`, `metal`, `glass`, `emit` and so on. */
  readonly materials: readonly string[];
  /** One more than the last keyframe. */
  readonly frameCount: number;
  /** How the file holds it. `rotationCodes` are its distinct packed rotations. */
  readonly stored: {
    readonly version: number;
    readonly hasPalette: boolean;
    readonly transformCount: number;
    readonly rotationCodes: readonly number[];
  };
}
