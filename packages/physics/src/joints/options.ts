import type { Pose } from '../bodies/options.js';
import type { Angular, Dimension, Rotation, Vector } from '../space.js';

export type JointType<D extends Dimension = '3d'> = D extends '2d'
  ? 'distance' | 'pin' | 'weld' | 'prismatic' | 'wheel' | 'general'
  : 'ball-socket' | 'hinge' | 'cone-twist' | 'fixed' | 'slider' | 'distance' | 'wheel' | 'general';

/** In metres along a body's axes. A hinge turns about its X, a slider runs along X, and a cone opens along Z. */
export interface JointFrame<D extends Dimension = '3d'> {
  readonly position: Vector<D>;
  readonly rotation: Rotation<D>;
}

interface Range {
  readonly min?: number | undefined;
  readonly max?: number | undefined;
}

/** Metres, or radians, which may span several turns except in a cone. What is left out is not limited. */
export interface JointLimits extends Range {
  /** For a cone-twist joint, instead of `min` and `max`: how far the axes may part. */
  readonly swing?: number | undefined;
  /** Likewise: how far B may turn about its axis, either way or as a range. */
  readonly twist?: number | Range | undefined;
}

/** For a ball-socket or cone-twist joint, targets are rotations and speeds are vectors, both in A's frame. */
export interface JointMotor<D extends Dimension = '3d'> {
  /** Where it takes the joint: without limits, the short way round if this is within ±π. Without one, it keeps `speed`. */
  readonly target?: number | Rotation<D> | undefined;
  /** Metres or radians a second. Default 0, which with a `maxForce` is friction. */
  readonly speed?: number | Angular<D> | undefined;
  /** The fastest that it goes to `target`, unless it has a `stiffness`. Default: no limit. */
  readonly maxSpeed?: number | undefined;
  /**
   * Newtons, or newton metres for a joint that turns. A tick's impulse is capped at this times `deltaSeconds`.
   * Default: no limit.
   */
  readonly maxForce?: number | undefined;
  /** Makes it yield: its force for each metre or radian short of `target`. */
  readonly stiffness?: number | undefined;
  /** The same for each metre or radian a second short of `speed`. */
  readonly damping?: number | undefined;
}

export interface JointSpring<D extends Dimension = '3d'> {
  /** Newtons a metre, or newton metres a radian. */
  readonly stiffness: number;
  /** The same for speed. Default 0. */
  readonly damping?: number | undefined;
  /** Where it has no force. Default: where the frames agree, or a distance joint's `length`. */
  readonly rest?: number | Rotation<D> | undefined;
}

/** Of a general joint's frame on A. */
export type JointAxis<D extends Dimension = '3d'> =
  'x' | 'y' | (D extends '2d' ? 'rotation' : 'z' | 'rotation-x' | 'rotation-y' | 'rotation-z');

/** An object leaves the axis free within its `limits`, with a motor or a spring. All its values are numbers. */
export type AxisSetting =
  | 'locked'
  | 'free'
  | {
      readonly limits?: Range | undefined;
      readonly motor?: JointMotor<'2d'> | undefined;
      readonly spring?: JointSpring<'2d'> | undefined;
    };

/** Null stands for none. For a wheel joint, `limits` and `spring` are the suspension's, and `motor` spins the wheel. */
export interface JointProperties<D extends Dimension = '3d'> {
  readonly limits?: JointLimits | null | undefined;
  readonly motor?: JointMotor<D> | null | undefined;
  readonly spring?: JointSpring<D> | null | undefined;
  /** What a distance joint keeps unless it has limits, a motor or a spring. Default: how far apart its anchors start. */
  readonly length?: number | undefined;
  /**
   * For a general joint. An axis that is left out is locked, or in `configure` stays as it is. The rotation that can turn
   * least must stay well within a quarter turn, unless all three are free.
   */
  readonly axes?: { readonly [Axis in JointAxis<D>]?: AxisSetting | undefined } | undefined;
  /** For a 3D wheel joint: radians about its suspension, from -π/2 to π/2, and to the left above 0. Default 0. */
  readonly steering?: number | undefined;
  /** Newtons. It breaks in the first substep that asks more of it, so whatever broke it carries on. */
  readonly breakForce?: number | null | undefined;
  /** Newton metres. */
  readonly breakTorque?: number | null | undefined;
  /** Whether its two bodies collide. Default `'suppress'`. */
  readonly collision?: 'suppress' | 'allow' | undefined;
  /** Default true. While it is false, its two bodies collide. True also mends a broken joint. */
  readonly isEnabled?: boolean | undefined;
}

/** A field that is left out stays as it is, and null puts it back to its default. */
type FieldChanges<T> = { readonly [Key in keyof T]?: T[Key] | null | undefined };

export interface JointChanges<D extends Dimension = '3d'>
  extends Omit<JointProperties<D>, 'limits' | 'motor' | 'spring'> {
  readonly limits?: FieldChanges<JointLimits> | null | undefined;
  /** Fields that do not fit its present kind make it another kind, which keeps only the fields that it has too. */
  readonly motor?: FieldChanges<JointMotor<D>> | null | undefined;
  readonly spring?: FieldChanges<JointSpring<D>> | null | undefined;
}

export interface JointDescription<D extends Dimension = '3d'> extends JointProperties<D> {
  readonly type: JointType<D>;
  /** A name that no other joint has. It is saved, and ties its handles to it as a collider's does. */
  readonly key?: string | undefined;
  /** A world point. Default: B's origin; for a distance joint, each body's own. */
  readonly anchor?: Vector<D> | undefined;
  /** The same for one body alone. */
  readonly anchorA?: Vector<D> | undefined;
  readonly anchorB?: Vector<D> | undefined;
  /**
   * The world direction of a hinge, a slider, a cone or a general joint's X. Default X, and Z for a cone. For a wheel, its
   * axle, by default A's own X, and its suspension runs along A's own Y. In 2D, its suspension.
   */
  readonly axis?: Vector<D> | undefined;
  /**
   * In metres along each body's own axes, whatever its scale. If only one is given, the other is put where that one is
   * now.
   */
  readonly frameA?: Pose<D> | undefined;
  readonly frameB?: Pose<D> | undefined;
}
