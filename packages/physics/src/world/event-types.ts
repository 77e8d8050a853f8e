import type { ColliderId } from '../bodies/store.js';
import type { JointId } from '../joints/store.js';
import type { Dimension, Vector } from '../space.js';

export type ContactPhase = 'enter' | 'stay' | 'exit';

/** A pair keeps its order from enter to exit. At an exit, either collider may be gone, and the rest is zero. */
export interface ContactEvent<D extends Dimension = '3d'> {
  /** Of its colliders. `onContact` gives a 2D contact's `x` and `y` as they are in 2D, and a `z` of 0. */
  readonly dimension: Dimension | 'mixed';
  readonly colliderA: ColliderId;
  readonly colliderB: ColliderId;
  /** The middle of where they touch. */
  readonly point: Vector<D>;
  /** From A towards B. */
  readonly normal: Vector<D>;
  /** Newton seconds along the normal, over this tick. */
  readonly impulse: number;
  /** Metres a second at which they were closing. */
  readonly approachSpeed: number;
}

export interface TriggerEvent {
  readonly trigger: ColliderId;
  /** It has a body. At an exit, either may be gone. */
  readonly other: ColliderId;
}

export interface LimitEvent {
  readonly collider: ColliderId;
  /** A body that would leave the `'domain'` stays where it was, and is deactivated. */
  readonly limit: 'speed' | 'angular-speed' | 'domain';
}

export interface JointBreakEvent {
  /** It still exists, but holds nothing until it is enabled again. */
  readonly joint: JointId;
  /** The newtons and newton metres that were asked of it. */
  readonly force: number;
  readonly torque: number;
}

export interface BlockedEvent {
  /** A kinematic body that continuous collision has stopped short. */
  readonly collider: ColliderId;
  readonly blocker: ColliderId;
}

export interface SleepEvent {
  readonly collider: ColliderId;
}

export interface CrushEvent {
  readonly character: ColliderId;
  /** What presses on it while it has no way out. */
  readonly other: ColliderId;
}

type Phased<Event> = Event & { readonly phase: 'enter' | 'exit' };

/** What happened in the last tick, in the order in which listeners heard it. Any collider that it names may be gone. */
export interface TickEvents {
  /** Of all dimensions, with vectors as `onContact` gives them. */
  readonly contacts: readonly Phased<ContactEvent>[];
  readonly triggers: readonly Phased<TriggerEvent>[];
  readonly breaks: readonly JointBreakEvent[];
  readonly sleeps: readonly SleepEvent[];
  /** A body is listed in the first tick in which it can move again. */
  readonly wakes: readonly SleepEvent[];
  readonly limits: readonly LimitEvent[];
  readonly blocks: readonly BlockedEvent[];
  readonly crushes: readonly CrushEvent[];
}
