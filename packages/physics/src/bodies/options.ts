import type { MaterialOptions } from '../materials.js';
import type { Shape } from '../shapes/types.js';
import type { Angular, Dimension, Rotation, Vector } from '../space.js';

/** The solver moves a dynamic body, the host moves a kinematic one, and a static one stays where it is put. */
export type MotionType = 'dynamic' | 'kinematic' | 'static';

/** World axes. `'position'` and `'rotation'` stand for all of their kind. */
export type FrozenAxis<D extends Dimension = '3d'> =
  | 'position'
  | 'rotation'
  | 'x'
  | 'y'
  | (D extends '2d' ? never : 'z' | 'rotation-x' | 'rotation-y' | 'rotation-z');

/** What is left out stays as it is. */
export interface Pose<D extends Dimension = '3d'> {
  readonly position?: Vector<D> | undefined;
  /** A quaternion of any length is normalised, and one of none is the identity. */
  readonly rotation?: Rotation<D> | undefined;
}

/**
 * Continuous collision detection (CCD). `'auto'` sweeps in any tick in which the body travels farther than the radius
 * of the largest ball that fits inside it, or inside its thinnest part. A kinematic body that sweeps is stopped by the
 * first collider that is not dynamic and that it would sink 5 mm into; its agent gets that pose in the same tick.
 */
export type ContinuousCollision = 'discrete' | 'continuous' | 'auto';

export interface ColliderProperties<D extends Dimension = Dimension> {
  /** Default: the shape's, or `materials.default`. In `configure`, the fields that it leaves out stay as they are. */
  readonly material?: MaterialOptions | undefined;
  /** From 0 to 31. Default 0. */
  readonly layer?: number | undefined;
  /** Bit `1 << layer` makes it pass through that layer. Default 0. */
  readonly ignoredLayerMask?: number | undefined;
  /** Its descendants belong to its family, and not to that of any parent that it has itself. Default false. */
  readonly isTopParent?: boolean | undefined;
  /** For 2D only: the world Y of its middle, or Z if `plane2D` is 'xy'. Default 0. With an agent, it is the transform's. */
  readonly elevation?: number | undefined;
  /**
   * For 2D only: metres that it reaches above and below `elevation`, whatever its scale. Default null: the context's.
   */
  readonly halfThickness?: number | null | undefined;
  /** Makes it a one-way platform, which stops only what comes from the side that its own `y` points to. Default false. */
  readonly isOneWay?: boolean | undefined;
  /** Makes it a conveyor: metres a second, along its own axes, at which its surface slides. Default: none. */
  readonly surfaceVelocity?: Vector<D> | undefined;
  /** Shows its contacts to the context's `onPreSolve` hooks. Default false. */
  readonly preSolve?: boolean | undefined;
}

export interface BodyProperties<D extends Dimension = '3d'> extends ColliderProperties<D> {
  /** Kilograms. Default 1. */
  readonly mass?: number | undefined;
  /** Instead of `mass`: kilograms a cubic metre, or a square metre in 2D and for a shell. The mass then follows the size. */
  readonly density?: number | undefined;
  /**
   * Moves the centre of mass from the shape's, in metres along the body's axes. The inertia about it stays the same.
   */
  readonly centerOfMassOffset?: Vector<D> | undefined;
  /** Per second. Default 0. */
  readonly linearDamping?: number | undefined;
  /** Per second. Default 0. */
  readonly angularDamping?: number | undefined;
  /**
   * Square metres: its drag coefficient times the area that meets the air. The force is half of this times
   * `airDensity` and the speed squared. Default 0.
   */
  readonly dragArea?: number | undefined;
  /** Default `'inherit'`: its nearest ancestor's, or else the context's. */
  readonly continuousCollision?: ContinuousCollision | 'inherit' | undefined;
  /** Its own gravity, or null for the environment's, which is the default. */
  readonly gravity?: Vector<D> | null | undefined;
  /** Multiplies its gravity. Default 1. */
  readonly gravityScale?: number | undefined;
  /** Default: none. A dynamic body stays dynamic even with every axis frozen. */
  readonly frozenAxes?: readonly FrozenAxis<D>[] | undefined;
  /** False keeps its whole island awake. Default true. */
  readonly canSleep?: boolean | undefined;
}

interface Placement<D extends Dimension> extends Pose<D> {
  readonly shape: Shape<D>;
  /**
   * A unique name, which is saved. A restore hands its handles and agent to whichever collider has the key there, and
   * the handles take on that one's `id` and `identity`. They become stale if there is none, or if it has another
   * dimension or differs in having a body.
   *
   * Saves of state version 1 have no identities. With those, a handle that was made before the first tick goes by its
   * id, unless its collider or the saved one has a key.
   */
  readonly key?: string | undefined;
  /** Above 0 on every axis. With an agent, the scale is its transform's. */
  readonly scale?: Vector<D> | undefined;
}

export interface ColliderDescription<D extends Dimension = '3d'> extends Placement<D>, ColliderProperties<D> {
  /** A trigger (sensor) stops nothing, and reports the bodies that overlap it. Default false. */
  readonly isTrigger?: boolean | undefined;
}

/** `position` and `rotation` place its shape along the axes of what carries it. */
export interface AttachmentOptions<D extends Dimension = '3d'>
  extends Omit<ColliderDescription<D>, 'scale' | 'isTopParent'> {}

export interface BodyDescription<D extends Dimension = '3d'> extends Placement<D>, BodyProperties<D> {
  /** Default `'dynamic'`. */
  readonly motionType?: MotionType | undefined;
  /** Metres a second. */
  readonly linearVelocity?: Vector<D> | undefined;
  /** Radians a second. */
  readonly angularVelocity?: Angular<D> | undefined;
}
