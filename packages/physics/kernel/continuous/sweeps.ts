// Continuous collision. Before the solver, kinematic bodies are clipped, and each blow that is foreseen becomes an
// ordinary contact, measured at the moment of the blow. Afterwards, a body that the solver has sent through
// something else is put back where it touched.

import {
  BLOCKED,
  DYNAMIC,
  FROZEN_POSITION,
  HAS_TARGET,
  INPUTS_CHANGED,
  KINEMATIC,
  SWEEP_HIT,
  TRIGGER,
} from '../../src/state/codes';
import { staticFrame } from '../algebra/frame';
import { wrapAngle } from '../algebra/quat';
import { greatest, least, staticVec, Vec, vecAt } from '../algebra/vec';
import { areSolidGrids } from '../broad-phase/filter';
import { addPair, findPair } from '../broad-phase/pairs';
import { beginPassing, dropManifolds, foreseeContact, wasPushed } from '../contacts';
import { wake } from '../islands';
import { dropFrozen, frozenAxesOf } from '../solver/mass';
import { moverAt, movers } from '../solver/movers';
import { bodies, bodyAt } from '../state/body';
import { clock } from '../state/clock';
import { report } from '../state/events';
import { staticList } from '../state/list';
import { pairAt } from '../state/pair';
import { CONTACT_MARGIN, SLOP, settings } from '../state/settings';
import { staticCourse } from './course';
import { findImpact, impact, NEVER } from './impact';
import { FAST, findTargets, indexFastMovers, sweeps, targets } from './targets';

@unmanaged
class Blow {
  /** The target's slot while it is a candidate, and then the pair's. */
  slot: i32;
  time: f64;

  // @inline
  get point(): Vec {
    return vecAt(changetype<usize>(this) + 16, 0);
  }

  // @inline
  get normal(): Vec {
    return vecAt(changetype<usize>(this) + 16, 1);
  }
}

const candidates = staticList(16);
const blows = staticList(64);
const own = staticCourse();
const other = staticCourse();
const frame = staticFrame();
const vector = staticVec();
const carry = staticVec();

/** The slot of the target that `own` meets first, or -1. `impact.time` is then when. */
function findFirst(isSolved: bool, mostDepth: f64, mayBeMoving: bool): i32 {
  const body = own.body;
  let first = -1;
  let earliest = NEVER;
  clock.sweepCount++;
  findTargets(own);
  for (let i = 0; i < targets.count; i++) {
    const target = bodyAt(targets.intAt(i));
    if (target.is(TRIGGER) || areSolidGrids(body, target)) continue;
    if (target.solverIndex !== 0 && !mayBeMoving) continue;
    if (target.is(DYNAMIC)) {
      // A kinematic body pushes it aside. And the solver has the truth about a blow that it has dealt.
      if (body.is(KINEMATIC)) continue;
      const pair = findPair(body, targets.intAt(i));
      if (pair >= 0 && wasPushed(pairAt(pair))) continue;
    }
    other.set(target, isSolved);
    if (findImpact(own, other, mostDepth) === NEVER) continue;
    const time = impact.wasTouching && body.is(KINEMATIC) ? 0 : impact.time;
    if (time >= earliest) continue;
    earliest = time;
    first = targets.intAt(i);
  }
  impact.time = earliest;
  return first;
}

/** Gives a kinematic body the pose at which it meets its first blocker as its target. */
function clip(index: i32): void {
  const body = own.body;
  const blocker = findFirst(false, SLOP, true);
  if (blocker < 0) return;
  const time = impact.time;
  body.targetPosition.setSum(body.position, own.shift, time);
  body.targetPosition.snap();
  if (body.isPlanar) body.targetRotation.set(wrapAngle(body.angle - own.turn.y * time), 0, 0, 0);
  else if (time === 0) body.targetRotation.copy(body.rotation);
  else {
    own.loadRotation(body.targetRotation, time);
    body.targetRotation.commit();
  }
  body.status |= HAS_TARGET;
  bodies.markChanged(moverAt(index).slot, INPUTS_CHANGED);
  body.linearVelocity.scale(time);
  body.angularVelocity.scale(time);
  body.linearVelocity.snap();
  body.angularVelocity.snap();
  moverAt(index).freeLinear.copy(body.linearVelocity);
  moverAt(index).freeAngular.copy(body.angularVelocity);
  report(BLOCKED, body.id, bodyAt(blocker).id);
}

/** Lists the blows on `own`'s way, and returns the time of the first. The faster of two bodies deals with both. */
function listCandidates(slot: i32): f64 {
  const body = own.body;
  const travel = own.travel;
  const isSweeping = sweeps(own);
  let earliest = NEVER;
  candidates.count = 0;
  if (isSweeping) clock.sweepCount++;
  findTargets(own);
  for (let i = 0; i < targets.count; i++) {
    const targetSlot = targets.intAt(i);
    const target = bodyAt(targetSlot);
    if (target.is(TRIGGER) || !(body.is(DYNAMIC) || target.is(DYNAMIC))) continue;
    other.set(target, false);
    if (other.travel > travel || (other.travel === travel && targetSlot < slot)) continue;
    if (!isSweeping && !sweeps(other)) continue;
    const time = findImpact(own, other, SLOP);
    if (impact.startGap < SLOP) continue;
    if (time === NEVER) {
      // The contact that looks ahead would deflect it from something that it passes by.
      const pair = findPair(body, targetSlot);
      if (pair >= 0 && travel > 2 * FAST) dropManifolds(pair);
      continue;
    }
    const candidate = changetype<Blow>(candidates.push());
    candidate.slot = targetSlot;
    candidate.time = time;
    earliest = least(earliest, time);
  }
  return earliest;
}

function foresee(slot: i32): void {
  const body = own.body;
  // After its first blow, a dynamic body's course is anyone's guess.
  const last = listCandidates(slot) + (body.is(DYNAMIC) ? CONTACT_MARGIN / own.travel : 1);
  for (let i = 0; i < candidates.count; i++) {
    const candidate = changetype<Blow>(candidates.at(i));
    if (candidate.time > last) continue;
    const blow = changetype<Blow>(blows.push());
    const pair = findPair(body, candidate.slot);
    blow.slot = pair >= 0 ? pair : addPair(slot, candidate.slot);
    foreseeContact(blow.slot, candidate.time * settings.deltaSeconds, blow.point, blow.normal);
    wake(candidate.slot);
    report(SWEEP_HIT, body.id, bodyAt(candidate.slot).id).impulse = candidate.time;
  }
}

/** It may wake bodies, which the caller must add to the movers. */
export function sweepAhead(): void {
  blows.count = 0;
  indexFastMovers(false);
  for (let index = 1; index < movers.count; index++) {
    const body = bodyAt(moverAt(index).slot);
    if (!body.is(KINEMATIC)) continue;
    own.set(body, false);
    if (body.hasVelocity && sweeps(own)) clip(index);
  }
  for (let index = 1; index < movers.count; index++) {
    own.set(bodyAt(moverAt(index).slot), false);
    if (own.travel > FAST) foresee(moverAt(index).slot);
  }
}

/** Puts `own`'s body where it touched the target, and lets that carry it for the rest of the tick. */
function putBack(target: i32, time: f64): void {
  const body = own.body;
  other.set(bodyAt(target), true);
  vector.setSum(own.start, own.shift, time);
  other.loadFrame(frame, time);
  frame.untransform(carry, vector);
  other.loadFrame(frame, 1);
  frame.transform(carry, carry);
  carry.add(vector, -1);
  dropFrozen(carry, frozenAxesOf(body), FROZEN_POSITION);
  own.loadFrame(frame, time);
  vector.setSum(frame.origin, carry, 1);
  if (!(greatest(abs(vector.x), greatest(abs(vector.y), abs(vector.z))) <= 1048576)) return;
  body.position.copy(vector);
  body.position.snap();
  if (body.isPlanar) body.setAngle(body.previousRotation.x - own.turn.y * time);
  else {
    own.loadRotation(body.rotation, time);
    body.rotation.commit();
  }
  report(SWEEP_HIT, body.id, other.body.id).impulse = time;
  own.set(body, true);
}

function passTriggers(slot: i32): void {
  findTargets(own);
  for (let i = 0; i < targets.count; i++) {
    if (!bodyAt(targets.intAt(i)).is(TRIGGER)) continue;
    other.set(bodyAt(targets.intAt(i)), true);
    if (findImpact(own, other, SLOP) === NEVER || impact.wasTouching) continue;
    const pair = findPair(own.body, targets.intAt(i));
    beginPassing(pair >= 0 ? pair : addPair(slot, targets.intAt(i)), null, null);
  }
}

export function sweepBehind(): void {
  for (let i = 0; i < blows.count; i++) {
    const blow = changetype<Blow>(blows.at(i));
    if (wasPushed(pairAt(blow.slot))) beginPassing(blow.slot, blow.point, blow.normal);
  }
  indexFastMovers(true);
  for (let index = 1; index < movers.count; index++) {
    const body = bodyAt(moverAt(index).slot);
    own.set(body, true);
    if (!(own.travel > 0.5 * body.geometry.innerRadius) || !sweeps(own)) continue;
    // Being carried is a new way, on which it may meet scenery.
    for (let round = 0; round < 2 && body.is(DYNAMIC); round++) {
      const target = findFirst(true, Infinity, round === 0);
      if (target < 0) break;
      putBack(target, impact.time);
      if (bodyAt(target).solverIndex === 0) break;
    }
    passTriggers(moverAt(index).slot);
  }
}
