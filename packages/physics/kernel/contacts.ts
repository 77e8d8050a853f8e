// Keeps each pair's manifolds, and whether it is touching, up to date.

import {
  CAPSULE,
  DYNAMIC,
  ENTER,
  EXIT,
  KINEMATIC,
  MEASURED,
  STAY,
  TOUCHING,
  TRIGGER,
} from '../src/state/codes';
import { Frame, staticFrame } from './algebra/frame';
import { staticQuat } from './algebra/quat';
import { greatest, least, staticVec, Vec } from './algebra/vec';
import { areSolidGrids, passesFilters } from './broad-phase/filter';
import { removePair, reportPair } from './broad-phase/pairs';
import { applyContactRules, hasContactRules } from './contact-rules';
import { Event, Pair, Pose } from './generated/records';
import { wake } from './islands';
import { collide, collidersOverlap } from './narrow-phase/collide';
import { loadPoseAhead, POSE_BYTES, rockingLead } from './narrow-phase/lead';
import {
  chores,
  EVERYTHING,
  isClear,
  isCurved,
  isStillMeasured,
  MEETING_GAP,
  markMeasured,
  SETTLE,
  surveyPairs,
  travelOf,
} from './narrow-phase/survey';
import { surrounds } from './shapes/inside';
import { areMixed, fatAabbsMeet, sweptAabbsMeet } from './shapes/prisms';
import { Body, bodyAt } from './state/body';
import { clock } from './state/clock';
import { manifoldAt, pairAt, pairs, releaseManifolds, wasPushed } from './state/pair';
import { CONTACT_MARGIN, LOOK_AHEAD, SLOP, settings } from './state/settings';

const frameA = staticFrame();
const frameB = staticFrame();
const relative = staticFrame();
const aheadA = staticFrame();
const relativeAhead = staticFrame();
const relativeRotation = staticQuat();
const velocity = staticVec();
const normal = staticVec();
const point = staticVec();
const arm = staticVec();
const localVelocity = staticVec();
const ahead = changetype<Pose>(memory.data(POSE_BYTES, 16));

function loadRelativePose(a: Body, b: Body): void {
  a.loadFrame(frameA);
  frameA.untransform(relative.origin, b.position);
  relativeRotation.setProduct(a.rotation, -1, b.rotation);
  relative.setRotation(relativeRotation);
}

function loadFrameAhead(out: Frame, body: Body, seconds: f64): void {
  loadPoseAhead(ahead, body, seconds);
  out.setRotation(ahead.rotation);
  out.origin.copy(ahead.position);
}

/** Works out the manifolds `lead` seconds ahead, from the relative pose and `velocity` that are in hand. Returns as `collide`. */
function measure(pair: Pair, a: Body, b: Body, lead: f32, margin: f64): f64 {
  if (lead > 0) {
    loadFrameAhead(aheadA, a, lead);
    loadFrameAhead(frameB, b, lead);
    relativeAhead.setRelative(aheadA, frameB);
  }
  const place = lead > 0 ? relativeAhead : relative;
  (lead > 0 ? aheadA : frameA).unrotate(localVelocity, velocity);
  const landing = collide(pair, a, b, place, localVelocity, margin, settings.horizon - lead);
  if (hasContactRules(a, b)) applyContactRules(pair, a, b, place);
  pair.lead = lead;
  pair.flags |= MEASURED;
  return landing;
}

/** Brings the manifolds up to date. A touched pair is always worked out afresh. */
function refresh(slot: i32, a: Body, b: Body, isTouched: bool): void {
  const pair = pairAt(slot);
  velocity.setDifference(b.linearVelocity, a.linearVelocity);
  if (isTouched) {
    if (a.is(DYNAMIC)) velocity.add(a.force, -settings.deltaSeconds / a.mass);
    if (b.is(DYNAMIC)) velocity.add(b.force, settings.deltaSeconds / b.mass);
  }
  const travel = travelOf(a, b, velocity.toLanes());
  if (!isTouched && !hasContactRules(a, b) && isStillMeasured(pair, a, b, travel)) return;
  loadRelativePose(a, b);
  const lead = isCurved(a, b) && (pair.flags & TOUCHING) !== 0 ? rockingLead(pair, a, b) : 0;
  const margin = CONTACT_MARGIN + least(travel, LOOK_AHEAD);
  const landing = measure(pair, a, b, lead, margin);
  if (landing < Infinity && a.is(DYNAMIC) && a.geometry.kind <= CAPSULE) {
    // A's arm is to B's point as it is at the lead. Anywhere but where they meet, a push would spin a ball.
    const clearance = pair.clearance;
    measure(pair, a, b, lead + f32(landing), margin);
    pair.clearance = clearance;
  }
  markMeasured(slot, a, b);
}

/** The least gap among a pair's points. With `outPoint`, also where it touches and along which `normal`, in A's frame. */
function leastGapOf(pair: Pair, outPoint: Vec | null): f64 {
  let leastGap: f64 = Infinity;
  let weights: f64 = 0;
  if (outPoint) outPoint.set(0, 0, 0);
  for (let at = pair.firstManifold; at !== 0; at = manifoldAt(at - 1).next) {
    const manifold = manifoldAt(at - 1);
    velocity.loadFloats(manifold.normal);
    for (let i = 0; i < manifold.pointCount; i++) {
      arm.loadFloats(manifold.anchor(i));
      relative.transform(arm, arm);
      const gap = velocity.dot(arm) - manifold.level(i);
      if (outPoint) {
        if (gap < leastGap) normal.copy(velocity);
        const weight = gap < SLOP ? 1 : 1e-9 / gap;
        outPoint.add(arm, weight);
        weights += weight;
      }
      leastGap = least(leastGap, gap);
    }
  }
  if (outPoint && weights > 0) outPoint.scale(1 / weights);
  return leastGap;
}

function speedAlongNormal(body: Body, at: Vec): f64 {
  body.loadFrame(frameB);
  body.loadCenter(arm, frameB);
  arm.setSum(body.position, arm, 1);
  arm.setDifference(at, arm);
  arm.setCross(body.angularVelocity, arm);
  arm.add(body.linearVelocity, 1);
  return arm.dot(normal);
}

function reportTouch(phase: i32, pair: Pair): void {
  const event = reportPair(phase, pair);
  if (pair.firstManifold === 0) return;
  const a = bodyAt(pair.a);
  const b = bodyAt(pair.b);
  loadRelativePose(a, b);
  leastGapOf(pair, point);
  frameA.transform(event.point, point);
  frameA.rotate(normal, normal);
  event.normal.setScaled(normal, event.idA === a.id ? 1 : -1);
  event.approachSpeed = greatest(0, speedAlongNormal(a, event.point) - speedAlongNormal(b, event.point));
  if (pair.solvedAt !== clock.step) return;
  event.impulse = pair.impulse;
  event.approachSpeed = greatest(event.approachSpeed, pair.approachSpeed);
}

/** A contact begins when the shapes meet or push, and lasts until they are the slop apart. */
function isInContact(pair: Pair, a: Body, b: Body): bool {
  if (pair.firstManifold === 0) return false;
  if (wasPushed(pair)) return true;
  const wasTouching = (pair.flags & TOUCHING) !== 0;
  if (!wasTouching && isClear(pair, a, b)) return false;
  loadRelativePose(a, b);
  return leastGapOf(pair, null) <= (wasTouching ? SLOP : MEETING_GAP);
}

function setTouching(slot: i32, isTouching: bool): void {
  const pair = pairAt(slot);
  if (isTouching === ((pair.flags & TOUCHING) !== 0) || pair.enteredAt === clock.step) return;
  pair.flags ^= TOUCHING;
  pair.enteredAt = clock.step;
  pairs.markChanged(slot);
  if (isTouching) reportTouch(ENTER, pair);
  else reportPair(EXIT, pair);
}

/** Measures a pair at the moment of an impact that is `seconds` away, and tells where that will land. */
export function speculateContact(slot: i32, seconds: f64, outPoint: Vec, outNormal: Vec): void {
  const pair = pairAt(slot);
  const a = bodyAt(pair.a);
  const b = bodyAt(pair.b);
  velocity.setDifference(b.linearVelocity, a.linearVelocity);
  measure(pair, a, b, f32(greatest(seconds, 1e-12)), CONTACT_MARGIN);
  // No pose is near this one, so the manifolds are never used again.
  pair.measuredRotation = f32x4.splat(0);
  pair.clearance = 0;
  pairs.markChanged(slot);
  relative.copy(relativeAhead);
  leastGapOf(pair, point);
  aheadA.transform(outPoint, point);
  aheadA.rotate(outNormal, normal);
}

/** Begins a contact that a sweep has found. It lasts until the next tick, even if the bodies have already parted. Returns its event, if it is new. */
export function beginSweptContact(slot: i32, at: Vec | null, along: Vec | null): Event | null {
  const pair = pairAt(slot);
  if ((pair.flags & TOUCHING) !== 0) return null;
  pair.flags |= TOUCHING;
  pair.enteredAt = clock.step;
  pairs.markChanged(slot);
  const event = reportPair(ENTER, pair);
  if (!at || !along) return event;
  event.point.copy(at);
  event.normal.setScaled(along, event.idA === bodyAt(pair.a).id ? 1 : -1);
  event.impulse = pair.impulse;
  event.approachSpeed = pair.approachSpeed;
  return event;
}

export function dropManifolds(slot: i32): void {
  const pair = pairAt(slot);
  if ((pair.flags & MEASURED) === 0) return;
  releaseManifolds(pair.firstManifold);
  pair.firstManifold = 0;
  pair.flags &= ~MEASURED;
  pairs.markChanged(slot);
}

/** Wakes `other` if `body` can disturb it. */
// @inline
function disturb(body: Body, other: Body, otherSlot: i32, isTouched: bool): void {
  if (body.is(DYNAMIC)) {
    if (other.isAsleep && !body.isAsleep) wake(otherSlot);
  } else if (body.changedAt === clock.step && (isTouched || (body.is(KINEMATIC) && body.hasVelocity))) {
    wake(otherSlot);
  }
}

function settle(slot: i32, isBeforeSolver: bool): void {
  const pair = pairAt(slot);
  const a = bodyAt(pair.a);
  const b = bodyAt(pair.b);
  if (!isBeforeSolver) setTouching(slot, isInContact(pair, a, b));
  if (pair.firstManifold === 0) return;
  disturb(a, b, pair.b, isBeforeSolver);
  disturb(b, a, pair.a, isBeforeSolver);
}

function updatePair(slot: i32, isBeforeSolver: bool): void {
  const pair = pairAt(slot);
  const a = bodyAt(pair.a);
  const b = bodyAt(pair.b);
  const isParted = areMixed(a, b) && settings.mixes === 0;
  if (isParted || (isBeforeSolver && (!passesFilters(a, b) || areSolidGrids(a, b)))) {
    removePair(slot);
  } else if (!sweptAabbsMeet(a, b)) {
    if (!fatAabbsMeet(a, b) && pair.enteredAt !== clock.step) removePair(slot);
    else if ((pair.flags & (MEASURED | TOUCHING)) !== 0) {
      dropManifolds(slot);
      if (!isBeforeSolver) setTouching(slot, false);
    }
  } else if (((a.flags | b.flags) & TRIGGER) === 0) {
    refresh(slot, a, b, isBeforeSolver);
    settle(slot, isBeforeSolver);
  } else if (!isBeforeSolver) {
    loadRelativePose(a, b);
    setTouching(slot, collidersOverlap(a, b, relative) || surrounds(a, b) || surrounds(b, a));
  }
}

/** Before the solver: visits the pairs of what the host has touched. */
export function updateTouchedContacts(): void {
  for (let slot = 0; slot < pairs.count; slot++) {
    const pair = pairAt(slot);
    if (pair.flags === 0) continue;
    if (bodyAt(pair.a).changedAt === clock.step || bodyAt(pair.b).changedAt === clock.step)
      updatePair(slot, true);
  }
}

/** After the solver: visits the pairs of all that has changed in this step. Only now do contacts begin and end. */
export function updateContacts(): void {
  surveyPairs();
  for (let slot = 0; slot < pairs.count; slot++) {
    const chore = load<u8>(chores.pointer + slot);
    if (chore === EVERYTHING) updatePair(slot, false);
    else if (chore === SETTLE) settle(slot, false);
  }
}

/** Sleeping does not end a contact, so this reports sleeping pairs too. */
export function reportStays(): void {
  for (let slot = 0; slot < pairs.count; slot++) {
    const pair = pairAt(slot);
    if ((pair.flags & TOUCHING) === 0 || pair.enteredAt === clock.step) continue;
    if (settings.runs(bodyAt(pair.a).isPlanar)) reportTouch(STAY, pair);
  }
}
