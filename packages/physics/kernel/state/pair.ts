import { Vec } from '../algebra/vec';
import { staticTable } from './table';

const PAIR_BYTES = 112;
const MANIFOLD_BYTES = 144;

/** Two colliders whose loose bounds overlap. A is the larger, and contacts are worked out in its frame. */
@unmanaged
export class Pair {
  flags: i32;
  a: i32;
  b: i32;
  /** A slot plus 1, or 0. */
  firstManifold: i32;
  /** The last normal, from A to B in A's frame, from which the next search starts. */
  axisX: f32;
  axisY: f32;
  axisZ: f32;
  /** Seconds ahead at which the manifolds describe it: see `lead.ts`. */
  lead: f32;
  /** B's pose in A's frame when the manifolds were computed. */
  measuredRotation: v128;
  measuredX: f64;
  measuredY: f64;
  measuredZ: f64;
  // The rest is not saved.
  solvedAt: i32;
  enteredAt: i32;
  /** Over the step `solvedAt`. */
  impulse: f32;
  approachSpeed: f32;

  // @inline
  get axis(): usize {
    return changetype<usize>(this) + offsetof<Pair>('axisX');
  }

  // @inline
  get measuredPosition(): Vec {
    return changetype<Vec>(changetype<usize>(this) + offsetof<Pair>('measuredX'));
  }
}

/** A pair's place in the list of one of its colliders. Link `2·slot + side + 1` names it, and 0 ends a list. */
@unmanaged
export class Link {
  next: i32;
  previous: i32;
}

/** Up to four contact points with one normal, and the impulses that they last carried in a substep. */
@unmanaged
export class Manifold {
  pointCount: i32;
  /** A slot plus 1, or 0. */
  next: i32;
  staticFriction: f32;
  dynamicFriction: f32;
  restitution: f32;
  twistImpulse: f32;

  /** Three floats: from A to B, in A's frame. */
  // @inline
  get normal(): usize {
    return changetype<usize>(this) + 24;
  }

  /** Three floats, in world axes. */
  // @inline
  get frictionImpulse(): usize {
    return changetype<usize>(this) + 36;
  }

  /** Three floats: the point on B, in B's frame. */
  // @inline
  anchor(point: i32): usize {
    return changetype<usize>(this) + 48 + point * 12;
  }

  // @inline
  impulse(point: i32): f32 {
    return load<f32>(changetype<usize>(this) + point * 4, 96);
  }

  // @inline
  setImpulse(point: i32, value: f32): void {
    store<f32>(changetype<usize>(this) + point * 4, value, 96);
  }

  /** Where A's surface lies along the normal, in A's frame. A double, because A may be kilometres wide. */
  // @inline
  level(point: i32): f64 {
    return load<f64>(changetype<usize>(this) + point * 8, 112);
  }

  // @inline
  setLevel(point: i32, value: f64): void {
    store<f64>(changetype<usize>(this) + point * 8, value, 112);
  }
}

export const pairs = staticTable(PAIR_BYTES);
export const manifolds = staticTable(MANIFOLD_BYTES);

// @inline
export function pairAt(slot: i32): Pair {
  return changetype<Pair>(pairs.pointer + slot * PAIR_BYTES);
}

// @inline
export function manifoldAt(slot: i32): Manifold {
  return changetype<Manifold>(manifolds.pointer + slot * MANIFOLD_BYTES);
}

// @inline
export function pairSlotOf(link: i32): i32 {
  return (link - 1) >> 1;
}

// @inline
export function linkAt(link: i32): Link {
  return changetype<Link>(changetype<usize>(pairAt(pairSlotOf(link))) + 96 + ((link - 1) & 1) * 8);
}

/** The slot of the collider at the pair's other end. */
// @inline
export function farEndOf(link: i32): i32 {
  const pair = pairAt(pairSlotOf(link));
  return (link & 1) !== 0 ? pair.b : pair.a;
}

/** Frees a chain of manifolds, given as a slot plus 1. */
export function releaseManifolds(first: i32): void {
  for (let at = first; at !== 0; ) {
    const next = manifoldAt(at - 1).next;
    manifolds.release(at - 1);
    at = next;
  }
}
