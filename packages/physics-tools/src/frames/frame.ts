import type { Int3, Vec2, Vec3 } from '@orrery/maths';
import type { Shape } from '@orrery/physics';

/** Lines that the physics engine draws of its own workings. */
export type DebugLayer = 'contacts' | 'joints' | 'bounds' | 'velocities';

/** A shape at one scale. Its `key` is never given to another. */
export type ShapeFrame = {
  readonly key: number;
  readonly isTrigger: boolean;
  readonly isStatic: boolean;
  /** What sets it apart from a plain solid or trigger. A wheel has its vehicle's id. */
  readonly look?: 'fluid' | 'one-way' | 'conveyor' | 'wheel' | undefined;
  /** For a voxel or tile grid, or a height field, whose `cells` are its holes. */
  readonly grid?:
    | {
        readonly size: Int3;
        readonly cellSize: Vec3;
        readonly cells: Uint8Array;
        readonly heights?: Float64Array;
      }
    | undefined;
} & (
  | { readonly dimension: '3d'; readonly shape: Shape; readonly scale: Vec3 }
  | {
      readonly dimension: '2d';
      readonly shape: Shape<'2d'>;
      readonly scale: Vec2;
      readonly thickness: number;
    }
);

/** The active colliders, as columns. */
export interface BodyColumns {
  readonly ids: Float64Array;
  readonly shapeKeys: Float64Array;
  /** Position x, y, z and rotation x, y, z, w of each, in the world's axes: a 2D body lies in X/Z. */
  readonly poses: Float32Array;
  /** 0 static, 1 kinematic, 2 awake, 3 asleep. */
  readonly states: Uint8Array;
  /** m/s. */
  readonly speeds: Float32Array;
}

export interface DebugColumns {
  /** Pairs of line ends, as x, y, z and as red, green, blue from 0 to 1. */
  readonly positions: Float32Array;
  readonly colors: Float32Array;
  /** The x, y and z of each contact point. */
  readonly contacts: Float32Array;
}

export interface PhysicsFrame {
  readonly member: string;
  /** Only those that are new. */
  readonly shapes: readonly ShapeFrame[];
  /** Left out if nothing about them has changed. */
  readonly bodies?: BodyColumns | undefined;
  /** Left out if they have not changed. */
  readonly lines?: DebugColumns | undefined;
}
