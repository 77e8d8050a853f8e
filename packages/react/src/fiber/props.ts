// The names and defaults are those that users of @react-three/rapier know.

import type { Body, ColliderId, ContactEvent } from '@orrery/physics';
import type { ReactNode, Ref } from 'react';
import type { Object3D } from 'three';

export type Triple = readonly [x: number, y: number, z: number];

/** The shape that is fitted to each mesh inside a body, or false for none. */
export type AutoCollider = 'cuboid' | 'ball' | 'hull' | 'trimesh' | false;

/** A touch that has begun or ended. Handlers run after the frame's ticks, so they may change anything. */
export interface BodyEvent {
  /** The other collider. `body` and `object` are those of its `<RigidBody>`, if it has one and is still there. */
  readonly other: {
    readonly id: ColliderId;
    readonly body: Body | undefined;
    readonly object: Object3D | undefined;
  };
  /** For a collision: its point, normal and impulse. */
  readonly contact: ContactEvent | undefined;
}

export interface EventProps {
  onCollisionEnter?(event: BodyEvent): void;
  onCollisionExit?(event: BodyEvent): void;
  /** Heard by a sensor, and by the body that meets one. */
  onIntersectionEnter?(event: BodyEvent): void;
  onIntersectionExit?(event: BodyEvent): void;
}

/** In the parent's axes. */
export interface PlacementProps {
  readonly position?: Triple | undefined;
  /** Euler angles in radians, in the order XYZ. */
  readonly rotation?: Triple | undefined;
  readonly quaternion?: readonly [x: number, y: number, z: number, w: number] | undefined;
  readonly scale?: number | Triple | undefined;
}

/** On a body, these are the defaults for its colliders. */
export interface SurfaceProps {
  /** Default 0.5. */
  readonly friction?: number | undefined;
  /** Default 0. */
  readonly restitution?: number | undefined;
  /** A sensor (trigger) stops nothing, and reports what enters it. */
  readonly sensor?: boolean | undefined;
}

export interface ColliderProps extends PlacementProps, SurfaceProps, EventProps {
  readonly children?: ReactNode;
}

/** Changing `position` or `rotation` teleports it. Changing another prop changes the body in place. */
export interface RigidBodyProps extends ColliderProps {
  /** Gets the `Body` once it exists, which is before the effects of the component that renders it. */
  readonly ref?: Ref<Body> | undefined;
  /** Default `'dynamic'`. Both kinematic types take `moveTo` as well as velocities. */
  readonly type?: 'dynamic' | 'fixed' | 'kinematicPosition' | 'kinematicVelocity' | undefined;
  /** Default: that of `<Physics>`. Meshes are measured when the body mounts, or when its shape props change. */
  readonly colliders?: AutoCollider | undefined;
  /** These two are its group's, which events give as `other.object`. */
  readonly name?: string | undefined;
  readonly userData?: Record<string, unknown> | undefined;
  /** Kilograms. By default it follows from `density`. */
  readonly mass?: number | undefined;
  /** Kilograms a cubic metre. Default 1. */
  readonly density?: number | undefined;
  readonly linearVelocity?: Triple | undefined;
  readonly angularVelocity?: Triple | undefined;
  readonly linearDamping?: number | undefined;
  readonly angularDamping?: number | undefined;
  readonly gravityScale?: number | undefined;
  readonly lockTranslations?: boolean | undefined;
  readonly lockRotations?: boolean | undefined;
  readonly enabledTranslations?: readonly [boolean, boolean, boolean] | undefined;
  readonly enabledRotations?: readonly [boolean, boolean, boolean] | undefined;
  /** Continuous collision detection against other moving bodies. */
  readonly ccd?: boolean | undefined;
  readonly canSleep?: boolean | undefined;
  /** From 0 to 31. */
  readonly layer?: number | undefined;
  /** Bit `1 << layer` makes it pass through that layer. */
  readonly ignoredLayerMask?: number | undefined;
}
