// Keeps each pair's manifolds, and whether it is touching, up to date.

import { DYNAMIC, ENTER, EXIT, KINEMATIC, MEASURED, STAY, TOUCHING, TRIGGER } from '../src/state/codes';
import { staticFrame } from './algebra/frame';
import { staticQuat } from './algebra/quat';
import { greatest, least, staticVec, Vec } from './algebra/vec';
import { rimSpeed } from './broad-phase/aabbs';
import { areSolidGrids, passesFilters } from './broad-phase/filter';
import { removePair, reportPair } from './broad-phase/pairs';
import { applyContactRules, hasContactRules } from './contact-rules';
import { Pair } from './generated/records';
import { wake } from './islands';
import { collide, collidersOverlap } from './narrow-phase/collide';
import { loadFrameAhead, rockingLead } from './narrow-phase/lead';
import { surrounds } from './shapes/inside';
import { areMixed, fatAabbsMeet, sweptAabbsMeet } from './shapes/prisms';
import { Body, bodyAt } from './state/body';
import { clock } from './state/clock';
import { manifoldAt, pairAt, pairs, releaseManifolds } from './state/pair';
import { CONTACT_MARGIN, LOOK_AHEAD, SLOP, settings } from './state/settings';

/** Metres. Until B has drifted this far relative to A, the old manifolds still describe the pair. */
const REUSE_DRIFT: f64 = 0.01;
/** The same, as a share of B's size. */
const REUSE_SHARE: f64 = 0.02;
/** A point left behind on a rolling surface would push it along, so curved shapes get far less. */
const CURVED_REUSE_SHARE: f64 = 2e-4;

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

function loadRelativePose(a: Body, b: Body): void {
  a.loadFrame(frameA);
  frameA.untransform(relative.origin, b.position);
  relativeRotation.setProduct(a.rotation, -1, b.rotation);
  relative.setRotation(relativeRotation);
}

/** Works out the manifolds `lead` seconds ahead, from the relative pose and `velocity` that are in hand. */
function measure(pair: Pair, a: Body, b: Body, lead: f32, margin: f64): void {
  if (lead > 0) {
    loadFrameAhead(aheadA, arm, a, lead);
    loadFrameAhead(frameB, arm, b, lead);
    relativeAhead.setRelative(aheadA, frameB);
  }
  (lead > 0 ? aheadA : frameA).unrotate(velocity, velocity);
  collide(pair, a, b, lead > 0 ? relativeAhead : relative, velocity, margin);
  if (hasContactRules(a, b)) applyContactRules(pair, a, b, lead > 0 ? relativeAhead : relative);
  pair.lead = lead;
  pair.flags |= MEASURED;
}

/** Brings the manifolds up to date. A touched pair is always worked out afresh. */
function refresh(slot: i32, a: Body, b: Body, isTouched: bool): void {
  const pair = pairAt(slot);
  const deltaSeconds = settings.deltaSeconds;
  velocity.setDifference(b.linearVelocity, a.linearVelocity);
  if (isTouched) {
    if (a.is(DYNAMIC)) velocity.add(a.force, -deltaSeconds / a.mass);
    if (b.is(DYNAMIC)) velocity.add(b.force, deltaSeconds / b.mass);
  }
  const travel = (velocity.length() + rimSpeed(a) + rimSpeed(b)) * deltaSeconds;
  const rotation = f32x4.replace_lane(relativeRotation.vector.toLanes(), 3, f32(relativeRotation.w));
  const isCurved = a.geometry.mayBeCurved || b.geometry.mayBeCurved;
  if (!isTouched && (pair.flags & MEASURED) !== 0 && !hasContactRules(a, b)) {
    const change = f32x4.sub(rotation, pair.measuredRotation);
    const squares = f32x4.mul(change, change);
    const halves = f32x4.add(squares, f32x4.shuffle(squares, squares, 2, 3, 0, 1));
    const turn = 2 * f64(sqrt(f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1)));
    const reach = b.geometry.reach;
    const drift = sqrt(relative.origin.squaredDistance(pair.measuredPosition)) + turn * reach;
    const share = isCurved ? CURVED_REUSE_SHARE : REUSE_SHARE;
    if (drift < share * reach && drift + travel < REUSE_DRIFT) return;
  }
  const lead = isCurved && (pair.flags & TOUCHING) !== 0 ? rockingLead(a, b) : 0;
  measure(pair, a, b, f32(lead), CONTACT_MARGIN + least(travel, LOOK_AHEAD));
  pair.measuredPosition.copy(relative.origin);
  pair.measuredRotation = rotation;
  pairs.markChanged(slot);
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

// @inline
export function wasPushed(pair: Pair): bool {
  return pair.solvedAt === clock.step && pair.impulse > 0;
}

/** A contact begins when the shapes meet or push, and lasts until they are the slop apart. */
function isInContact(pair: Pair): bool {
  if (pair.firstManifold === 0) return false;
  if (wasPushed(pair)) return true;
  return leastGapOf(pair, null) <= ((pair.flags & TOUCHING) !== 0 ? SLOP : 1e-6);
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
  pairs.markChanged(slot);
  relative.copy(relativeAhead);
  leastGapOf(pair, point);
  aheadA.transform(outPoint, point);
  aheadA.rotate(outNormal, normal);
}

/** Begins a contact that a sweep has found. It lasts until the next tick, even if the bodies have already parted. */
export function beginSweptContact(slot: i32, at: Vec | null, along: Vec | null): void {
  const pair = pairAt(slot);
  if ((pair.flags & TOUCHING) !== 0) return;
  pair.flags |= TOUCHING;
  pair.enteredAt = clock.step;
  pairs.markChanged(slot);
  const event = reportPair(ENTER, pair);
  if (!at || !along) return;
  event.point.copy(at);
  event.normal.setScaled(along, event.idA === bodyAt(pair.a).id ? 1 : -1);
  event.impulse = pair.impulse;
  event.approachSpeed = pair.approachSpeed;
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

/**
 * Visits the pairs of every body that has changed in this step. It runs before the solver for what the host has
 * touched, and after it for all that has moved; only then do contacts begin and end.
 */
export function updateContacts(isBeforeSolver: bool): void {
  const step = clock.step;
  for (let slot = 0; slot < pairs.count; slot++) {
    const pair = pairAt(slot);
    if (pair.flags === 0) continue;
    const a = bodyAt(pair.a);
    const b = bodyAt(pair.b);
    if (a.changedAt !== step && b.changedAt !== step) continue;
    const isParted = areMixed(a, b) && settings.mixes === 0;
    if (isParted || (isBeforeSolver && (!passesFilters(a, b) || areSolidGrids(a, b)))) {
      removePair(slot);
    } else if (!sweptAabbsMeet(a, b)) {
      if (!fatAabbsMeet(a, b) && pair.enteredAt !== step) removePair(slot);
      else if ((pair.flags & (MEASURED | TOUCHING)) !== 0) {
        dropManifolds(slot);
        if (!isBeforeSolver) setTouching(slot, false);
      }
    } else if (((a.flags | b.flags) & TRIGGER) !== 0) {
      if (isBeforeSolver) continue;
      loadRelativePose(a, b);
      setTouching(slot, collidersOverlap(a, b, relative) || surrounds(a, b) || surrounds(b, a));
    } else {
      loadRelativePose(a, b);
      refresh(slot, a, b, isBeforeSolver);
      if (!isBeforeSolver) setTouching(slot, isInContact(pair));
      if (pair.firstManifold === 0) continue;
      disturb(a, b, pair.b, isBeforeSolver);
      disturb(b, a, pair.a, isBeforeSolver);
    }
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
