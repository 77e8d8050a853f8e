// The first look at each pair after the solver, which threads share. Most pairs need no more: their manifolds still hold,
// or they are two simple shapes that can be measured in place. Whatever claims a record, reports or wakes is left to
// `contacts.ts`.

import {
  BOX,
  CAPSULE,
  CONTACT_RULES,
  DYNAMIC,
  MEASURED,
  PLANAR,
  SPHERE,
  TOUCHING,
  TRIGGER,
} from '../../src/state/codes';
import { addProduct, all, sub, zeros } from '../algebra/lanes';
import { dot, lengths, relativeRotation, scaled, storePacked, unrotated } from '../algebra/packed';
import { Vec } from '../algebra/vec';
import { overlaps } from '../broad-phase/bvh';
import { Pair } from '../generated/records';
import { claim, inParallel, release } from '../jobs';
import { Body, bodyAt } from '../state/body';
import { clock } from '../state/clock';
import { sharedList } from '../state/list';
import { manifoldAt, manifolds, pairAt, pairs, wasPushed } from '../state/pair';
import { CONTACT_MARGIN, LOOK_AHEAD, MAX_SIMPLE_REACH, SLOP, settings } from '../state/settings';
import { collideBoxes } from './boxes';
import { resistsRolling, rockingLead, turned } from './lead';
import { collideRounds, collideSphereAndBox } from './rounds';
import { rewriteManifold, TOUCH_BYTES, Touch } from './touch';
import { WHIRL } from './whirl';

// What is left to do for a pair.
const NOTHING = 0;
/** Its manifolds are right, but it may have begun or ceased to touch, or may wake a body. */
export const SETTLE = 1;
export const EVERYTHING = 2;

/** Metres. Until B has drifted this far relative to A, the old manifolds still describe the pair. */
const REUSE_DRIFT: f32 = 0.01;
/** The same, as a share of B's size. */
const REUSE_SHARE: f32 = 0.02;
/** A point left behind on a rolling surface would push it along, so curved shapes that may touch get far less. */
const CURVED_REUSE_SHARE: f32 = 2e-4;
const RESISTED_REUSE_SHARE: f32 = 2e-3;
/** Metres. Shapes nearer than this touch. */
export const MEETING_GAP: f32 = 1e-6;

/** A byte for each pair. */
export const chores = sharedList();
chores.stride = 1;

// @inline
function rimOf(body: Body): f32 {
  return body.geometry.kind === SPHERE ? 0 : f32(body.geometry.reach);
}

// @inline
function offsetOf(a: Body, b: Body): v128 {
  return unrotated(a.rotation.toLanes(), b.position.offsetFrom(a.position));
}

// @inline
function loadExactOffset(out: Vec, a: Body, b: Body): void {
  out.setDifference(b.position, a.position);
  a.rotation.unrotate(out, out);
}

// @inline
function rotationOf(a: Body, b: Body): v128 {
  return relativeRotation(a.rotation.toLanes(), b.rotation.toLanes());
}

/** Metres: an upper limit on how far the surfaces can close in the next tick, with `velocity` between the centres. */
// @inline
export function travelOf(a: Body, b: Body, velocity: v128): f32 {
  const speeds = lengths(velocity, a.angularVelocity.toLanes(), b.angularVelocity.toLanes(), velocity);
  const rims = f32x4.extract_lane(speeds, 1) * rimOf(a) + f32x4.extract_lane(speeds, 2) * rimOf(b);
  return (f32x4.extract_lane(speeds, 0) + rims) * f32(settings.deltaSeconds);
}

/** Metres: an upper limit on how far B has moved relative to A since the pair was measured. */
// @inline
function driftOf(pair: Pair, a: Body, b: Body, offset: v128, rotation: v128): f32 {
  let shift = sub(offset, pair.measuredPosition.toLanes());
  if (a.geometry.reach >= MAX_SIMPLE_REACH) {
    const exact = claim<Vec>(32);
    loadExactOffset(exact, a, b);
    shift = exact.offsetFrom(pair.measuredPosition);
    release(exact);
  }
  const sizes = lengths(shift, sub(rotation, pair.measuredRotation), shift, shift);
  return f32x4.extract_lane(sizes, 0) + 2 * f32x4.extract_lane(sizes, 1) * f32(b.geometry.reach);
}

// @inline
export function isCurved(a: Body, b: Body): bool {
  return a.geometry.mayBeCurved || b.geometry.mayBeCurved;
}

// @inline
function stillHolds(pair: Pair, a: Body, b: Body, drift: f32, travel: f32): bool {
  if ((pair.flags & MEASURED) === 0) return false;
  const room = pair.clearance - drift - travel;
  if (pair.firstManifold === 0 && room > f32(CONTACT_MARGIN) - REUSE_DRIFT) return true;
  const share = drift / f32(b.geometry.reach);
  if (!(share < REUSE_SHARE && drift + travel < REUSE_DRIFT)) return false;
  if (share < CURVED_REUSE_SHARE || room >= drift || !isCurved(a, b)) return true;
  return share < RESISTED_REUSE_SHARE && resistsRolling(pair, b);
}

/** Notes the present poses as those that the pair was measured at. */
// @inline
export function markMeasured(slot: i32, a: Body, b: Body): void {
  const pair = pairAt(slot);
  loadExactOffset(pair.measuredPosition, a, b);
  pair.measuredRotation = rotationOf(a, b);
  pair.flags |= MEASURED;
  pairs.markChanged(slot);
}

// @inline
function collideSimple(out: Touch, a: Body, b: Body, offset: v128, rotation: v128, margin: f32): bool {
  const shapeA = a.geometry;
  const shapeB = b.geometry;
  if (shapeA.kind !== BOX && shapeB.kind !== BOX)
    return collideRounds(out, shapeA, shapeB, offset, rotation, margin, a.isPlanar);
  if (shapeA.kind === SPHERE || shapeB.kind === SPHERE)
    return collideSphereAndBox(out, shapeA, shapeB, offset, rotation, margin);
  if (shapeA.kind === CAPSULE || shapeB.kind === CAPSULE) return false;
  if (a.isPlanar)
    collideBoxes(out, shapeA.half.toLanes(), shapeB.half.toLanes(), offset, rotation, margin, true);
  else collideBoxes(out, shapeA.half.toLanes(), shapeB.half.toLanes(), offset, rotation, margin, false);
  return true;
}

/** Whether two shapes that seem about to meet may yet miss, which `approach.ts` and `whirl.ts` find out. */
function mayPassBy(a: Body, b: Body, touch: Touch): bool {
  const seconds = f32(settings.horizon);
  const shift = scaled(
    unrotated(a.rotation.toLanes(), b.linearVelocity.offsetFrom(a.linearVelocity)),
    seconds,
  );
  const closing = -dot(shift, touch.normal);
  if (touch.gap < closing && dot(shift, shift) - closing * closing > f32(SLOP * SLOP)) return true;
  return travelOf(a, b, zeros()) > WHIRL * f32(b.geometry.reach);
}

/** Measures two simple dynamic shapes, at B's present `offset` and `rotation`. Returns false if it cannot. */
function measureInPlace(slot: i32, a: Body, b: Body, offset: v128, rotation: v128, travel: f32): bool {
  const pair = pairAt(slot);
  const lead = (pair.flags & TOUCHING) !== 0 && isCurved(a, b) ? rockingLead(pair, a, b) : 0;
  let offsetAhead = offset;
  let rotationAhead = rotation;
  if (lead > 0) {
    if (!a.isCentred || !b.isCentred) return false;
    const rotationA = turned(a.rotation.toLanes(), scaled(a.angularVelocity.toLanes(), lead));
    const velocity = b.linearVelocity.offsetFrom(a.linearVelocity);
    offsetAhead = unrotated(rotationA, addProduct(b.position.offsetFrom(a.position), velocity, all(lead)));
    rotationAhead = relativeRotation(
      rotationA,
      turned(b.rotation.toLanes(), scaled(b.angularVelocity.toLanes(), lead)),
    );
  }
  const margin = f32(CONTACT_MARGIN) + min(travel, f32(LOOK_AHEAD));
  const touch = claim<Touch>(TOUCH_BYTES);
  const isDone = collideSimple(touch, a, b, offsetAhead, rotationAhead, margin);
  release(touch);
  const first = pair.firstManifold;
  if (!isDone || (touch.count === 0) !== (first === 0) || (first !== 0 && manifoldAt(first - 1).next !== 0))
    return false;
  if (touch.gap > 0 && touch.gap < 2 * travel && travel > f32(SLOP) && mayPassBy(a, b, touch)) return false;
  if (first !== 0) {
    rewriteManifold(manifoldAt(first - 1), touch, offsetAhead);
    manifolds.markChanged(first - 1);
  }
  storePacked(pair.axis, touch.normal);
  pair.clearance = touch.gap;
  pair.lead = lead;
  pair.measuredPosition.setLanes(offset);
  pair.measuredRotation = rotation;
  pair.flags |= MEASURED;
  pairs.markChanged(slot);
  return true;
}

/** Whether the pair certainly touches, or does not, as it did. */
// @inline
function isUnchanged(pair: Pair, drift: f32): bool {
  const isTouching = (pair.flags & TOUCHING) !== 0;
  if (pair.firstManifold === 0) return !isTouching;
  if (wasPushed(pair)) return isTouching;
  return isTouching ? pair.clearance + drift < f32(SLOP) : pair.clearance - drift > MEETING_GAP;
}

// @inline
function survey(slot: i32, step: i32): i32 {
  const pair = pairAt(slot);
  if (pair.flags === 0) return NOTHING;
  const a = bodyAt(pair.a);
  const b = bodyAt(pair.b);
  if (a.changedAt !== step && b.changedAt !== step) return NOTHING;
  if (((a.flags ^ b.flags) & PLANAR) !== 0) return EVERYTHING;
  if (!overlaps(a.sweptLower, a.sweptUpper, b.sweptLower, b.sweptUpper)) {
    const isIdle =
      (pair.flags & (MEASURED | TOUCHING)) === 0 && overlaps(a.fatLower, a.fatUpper, b.fatLower, b.fatUpper);
    return isIdle ? NOTHING : EVERYTHING;
  }
  if (((a.flags | b.flags) & (TRIGGER | CONTACT_RULES)) !== 0) return EVERYTHING;
  const offset = offsetOf(a, b);
  const rotation = rotationOf(a, b);
  const travel = travelOf(a, b, b.linearVelocity.offsetFrom(a.linearVelocity));
  const areDynamic = (a.flags & b.flags & DYNAMIC) !== 0;
  let drift = driftOf(pair, a, b, offset, rotation);
  if (!stillHolds(pair, a, b, drift, travel)) {
    // Scenery has seams to glide over, which only the general search knows about.
    const isSimple =
      areDynamic && max(a.geometry.kind, b.geometry.kind) <= BOX && a.geometry.reach < MAX_SIMPLE_REACH;
    if (!isSimple || !measureInPlace(slot, a, b, offset, rotation, travel)) return EVERYTHING;
    drift = 0;
  }
  if (!isUnchanged(pair, drift)) return SETTLE;
  const mayWake = a.isAsleep || b.isAsleep || (!areDynamic && a.changedAt === b.changedAt);
  return mayWake && pair.firstManifold !== 0 ? SETTLE : NOTHING;
}

function surveyRange(start: i32, end: i32): void {
  const step = clock.step;
  for (let slot = start; slot < end; slot++) store<u8>(chores.pointer + slot, survey(slot, step));
}

/** Fills `chores`. */
export function surveyPairs(): void {
  chores.reserve(pairs.count);
  inParallel(0, pairs.count, 512, surveyRange);
}

/** For a pair that the survey has left: whether its manifolds still hold. */
export function isStillMeasured(pair: Pair, a: Body, b: Body, travel: f32): bool {
  return stillHolds(pair, a, b, driftOf(pair, a, b, offsetOf(a, b), rotationOf(a, b)), travel);
}

/** Whether a pair is too far apart to touch, whatever its manifolds say. Those of an approach describe a later pose. */
export function isClear(pair: Pair, a: Body, b: Body): bool {
  return pair.clearance - driftOf(pair, a, b, offsetOf(a, b), rotationOf(a, b)) > MEETING_GAP;
}
