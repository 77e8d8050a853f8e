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

/** A MagicaVoxel file at one frame. z is up. */
export interface VoxWorld {
  readonly format: 'vox';
  /** Of the smallest box round the visible instances. */
  readonly size: Int3;
  /** The editor's coordinates of that box's first cell. */
  readonly origin: Int3;
  readonly models: readonly VoxModel[];
  readonly instances: readonly VoxInstance[];
  /** Red, green, blue and alpha for each of the 256 colour indices. */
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
