import { Manifold as ManifoldRecord, Pair } from '../generated/records';
import { clock } from './clock';
import { staticTable } from './table';

/** A pair's place in the list of one of its colliders. Link `2·slot + side + 1` names it, and 0 ends a list. */
@unmanaged
class Link {
  next: i32;
  previous: i32;
}

@unmanaged
export class Manifold extends ManifoldRecord {
  // @inline
  anchor(point: i32): usize {
    return this.anchors + point * 12;
  }

  // @inline
  impulse(point: i32): f32 {
    return load<f32>(changetype<usize>(this) + point * 4, offsetof<Manifold>('impulses0'));
  }

  // @inline
  setImpulse(point: i32, value: f32): void {
    store<f32>(changetype<usize>(this) + point * 4, value, offsetof<Manifold>('impulses0'));
  }

  // @inline
  level(point: i32): f64 {
    return load<f64>(changetype<usize>(this) + point * 8, offsetof<Manifold>('levels0'));
  }

  // @inline
  setLevel(point: i32, value: f64): void {
    store<f64>(changetype<usize>(this) + point * 8, value, offsetof<Manifold>('levels0'));
  }
}

export const pairs = staticTable();
pairs.open(offsetof<Pair>());
export const manifolds = staticTable();
manifolds.open(offsetof<Manifold>());

// @inline
export function pairAt(slot: i32): Pair {
  return changetype<Pair>(pairs.pointer + slot * offsetof<Pair>());
}

// @inline
export function manifoldAt(slot: i32): Manifold {
  return changetype<Manifold>(manifolds.pointer + slot * offsetof<Manifold>());
}

// @inline
export function wasPushed(pair: Pair): bool {
  return pair.solvedAt === clock.step && pair.impulse > 0;
}

// @inline
export function pairSlotOf(link: i32): i32 {
  return (link - 1) >> 1;
}

// @inline
export function linkAt(link: i32): Link {
  return changetype<Link>(
    changetype<usize>(pairAt(pairSlotOf(link))) + offsetof<Pair>('links') + ((link - 1) & 1) * 8,
  );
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
