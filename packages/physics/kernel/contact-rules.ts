// What a collider may ask of its contacts: to hold from above only, to slide like a belt, or to be put to the host.

import { CONTACT_RULES, DROPPING, ONE_WAY, PRE_SOLVE, TOUCHING } from '../src/state/codes';
import { Frame, staticFrame } from './algebra/frame';
import { least, staticVec, Vec } from './algebra/vec';
import { Pair, PreSolve } from './generated/records';
import { askHost } from './host';
import { Body, bodyAt } from './state/body';
import { clock } from './state/clock';
import { farEndOf, linkAt, Manifold, manifoldAt, manifolds, pairAt, pairSlotOf, pairs } from './state/pair';

/** The least part of a normal that must point up for a one-way collider to hold. */
const UPWARD: f64 = 0.3;
/** Metres. What is farther into a one-way collider than this has come from below, unless it was being held. */
export const ONE_WAY_DEPTH: f64 = 0.01;

/** The contact that the host's hooks are looking at. */
export const preSolve = changetype<PreSolve>(memory.data(offsetof<PreSolve>(), 8));

const frame = staticFrame();
const local = staticVec();
const anchor = staticVec();
const normal = staticVec();
const point = staticVec();

// @inline
export function hasContactRules(a: Body, b: Body): bool {
  return ((a.flags | b.flags) & CONTACT_RULES) !== 0;
}

/** `sense` is 1 if `direction` points out of the collider. */
function holds(body: Body, direction: Vec, sense: f64): bool {
  if (!body.is(ONE_WAY)) return true;
  frame.setRotation(body.rotation);
  return sense * frame.axis(body.isPlanar ? 2 : 1).dot(direction) > UPWARD;
}

/** Whether two colliders stop each other at `at`, with a world normal from A to B. `isThrough` is for one-way ones. */
function blocks(a: Body, b: Body, at: Vec, along: Vec, gap: f64, isThrough: bool): bool {
  const flags = a.flags | b.flags;
  if ((flags & ONE_WAY) !== 0 && (isThrough || !holds(a, along, 1) || !holds(b, along, -1))) return false;
  if ((flags & PRE_SOLVE) === 0) return true;
  preSolve.idA = a.id;
  preSolve.idB = b.id;
  preSolve.gap = gap;
  preSolve.point.copy(at);
  preSolve.normal.copy(along);
  return askHost();
}

/** The same for a sweep, which has no manifold. */
export function blocksSweep(a: Body, b: Body, at: Vec, along: Vec, isThrough: bool): bool {
  preSolve.dynamicFriction = sqrt(a.material.dynamicFriction * b.material.dynamicFriction);
  preSolve.restitution = 0.5 * (a.material.restitution + b.material.restitution);
  return blocks(a, b, at, along, 0, isThrough);
}

/** Returns the least gap, and leaves its `point` and the `normal` in world axes. */
function locate(manifold: Manifold, a: Body, relative: Frame): f64 {
  let leastGap: f64 = Infinity;
  local.loadFloats(manifold.normal);
  for (let i = 0; i < manifold.pointCount; i++) {
    anchor.loadFloats(manifold.anchor(i));
    relative.transform(anchor, anchor);
    const gap = local.dot(anchor) - manifold.level(i);
    if (gap < leastGap) point.copy(anchor);
    leastGap = least(leastGap, gap);
  }
  a.loadFrame(frame);
  frame.transform(point, point);
  frame.rotate(normal, local);
  return leastGap;
}

/** Removes or changes the manifolds that have just been measured. `relative` is B's frame as seen from A. */
export function applyContactRules(pair: Pair, a: Body, b: Body, relative: Frame): void {
  const isHeld = (pair.flags & TOUCHING) !== 0 || (pair.solvedAt === clock.step && pair.impulse > 0);
  const depth = ONE_WAY_DEPTH + (isHeld ? 0.5 * (a.is(ONE_WAY) ? b : a).geometry.innerRadius : 0);
  const isDropping = (pair.flags & DROPPING) !== 0;
  let leastGap: f64 = Infinity;
  for (let at = pair.firstManifold, last = 0; at !== 0; ) {
    const manifold = manifoldAt(at - 1);
    const next = manifold.next;
    const gap = locate(manifold, a, relative);
    leastGap = least(leastGap, gap);
    preSolve.staticFriction = manifold.staticFriction;
    preSolve.dynamicFriction = manifold.dynamicFriction;
    preSolve.restitution = manifold.restitution;
    if (blocks(a, b, point, normal, gap, isDropping || gap < -depth)) {
      manifold.staticFriction = f32(preSolve.staticFriction);
      manifold.dynamicFriction = f32(preSolve.dynamicFriction);
      manifold.restitution = f32(preSolve.restitution);
      last = at;
    } else {
      if (last === 0) pair.firstManifold = next;
      else manifoldAt(last - 1).next = next;
      manifolds.release(at - 1);
    }
    at = next;
  }
  // Once it is in, its depth lets it through.
  if (abs(leastGap) > 2 * ONE_WAY_DEPTH && !isHeld) pair.flags &= ~DROPPING;
}

/** Has the one-way colliders that a body rests on let it through. The caller touches it. */
export function dropThrough(slot: i32): void {
  for (let link = bodyAt(slot).firstLink; link !== 0; link = linkAt(link).next) {
    const pair = pairAt(pairSlotOf(link));
    if (!bodyAt(farEndOf(link)).is(ONE_WAY) || (pair.flags & TOUCHING) === 0) continue;
    pair.flags |= DROPPING;
    pairs.markChanged(pairSlotOf(link));
  }
}
