// Continuous collision detection (CCD), in two passes.
//
// Before the solver, kinematic bodies are clipped at their first time of impact t. Each other impact becomes a
// speculative contact: its manifold is measured at t, and its gap is taken back to the start of the tick,
//
//   gap(0) = gap(t) - t·u,   with u the speed of parting along the normal,
//
// so the solver gives it friction, restitution and events like any other. After the solver, motion is clamped: a
// body that it has sent through something else is put back where it touched, and keeps its velocity.

import {
  ATTACHED,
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
import { greatest, least, staticVec } from '../algebra/vec';
import { updateSweptAabb } from '../broad-phase/aabbs';
import { areSolidGrids } from '../broad-phase/filter';
import { addPair, findPair } from '../broad-phase/pairs';
import { beginSweptContact, dropManifolds, speculateContact } from '../contacts';
import { Impact } from '../generated/records';
import { wake } from '../islands';
import { dropFrozen, frozenAxesOf } from '../solver/mass';
import { moverAt, movers } from '../solver/movers';
import { bodies, bodyAt } from '../state/body';
import { clock } from '../state/clock';
import { report } from '../state/events';
import { staticList } from '../state/list';
import { pairAt, wasPushed } from '../state/pair';
import { CONTACT_MARGIN, LOOK_AHEAD, SLOP, settings } from '../state/settings';
import { staticSweep } from './sweep';
import {
  FAST,
  findTargets,
  hasSceneryNear,
  indexFastMovers,
  needsCcd,
  sweepsScenery,
  targets,
} from './targets';
import { findTimeOfImpact, impact, NEVER } from './time-of-impact';

const candidates = staticList(offsetof<Impact>());
const impacts = staticList(offsetof<Impact>());
const own = staticSweep();
const other = staticSweep();
const frame = staticFrame();
const vector = staticVec();
const carry = staticVec();

/** The slot of the target that `own` meets first, or -1. `impact.time` is then when. */
function findFirst(isSolved: bool, mostDepth: f64, mayBeMoving: bool, isForScenery: bool): i32 {
  const body = own.body;
  let first = -1;
  let earliest = NEVER;
  clock.sweepCount++;
  findTargets(own, isForScenery);
  for (let i = 0; i < targets.count; i++) {
    const target = bodyAt(targets.intAt(i));
    if (target.is(TRIGGER) || areSolidGrids(body, target)) continue;
    if (target.solverIndex !== 0 && !mayBeMoving) continue;
    if (target.is(DYNAMIC)) {
      // A kinematic body pushes it aside. And the solver has the truth about an impact that it has dealt.
      if (body.is(KINEMATIC)) continue;
      const pair = findPair(body, targets.intAt(i));
      if (pair >= 0 && wasPushed(pairAt(pair))) continue;
    }
    other.set(target, isSolved);
    if (findTimeOfImpact(own, other, mostDepth) === NEVER) continue;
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
  const blocker = findFirst(false, SLOP, true, false);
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

/** Lists the impacts on `own`'s way, and returns the time of the first. The faster of two bodies deals with both. */
function listCandidates(slot: i32, meetsScenery: bool, maySweep: bool): f64 {
  const body = own.body;
  const travel = own.travel;
  const hasCcd = needsCcd(own);
  let earliest = NEVER;
  candidates.count = 0;
  if (hasCcd || meetsScenery) clock.sweepCount++;
  findTargets(own, !maySweep);
  for (let i = 0; i < targets.count; i++) {
    const targetSlot = targets.intAt(i);
    const target = bodyAt(targetSlot);
    if (target.is(TRIGGER) || !(body.is(DYNAMIC) || target.is(DYNAMIC))) continue;
    other.set(target, false);
    if (!meetsScenery || target.is(DYNAMIC)) {
      if (other.travel > travel || (other.travel === travel && targetSlot < slot)) continue;
      if (!hasCcd && !needsCcd(other)) continue;
    }
    const time = findTimeOfImpact(own, other, SLOP);
    if (impact.startGap < SLOP) continue;
    if (time === NEVER) {
      // The contact that looks ahead would deflect it from something that it passes by.
      const pair = findPair(body, targetSlot);
      if (pair >= 0 && travel > 2 * FAST) dropManifolds(pair);
      continue;
    }
    const candidate = changetype<Impact>(candidates.push());
    candidate.slot = targetSlot;
    candidate.time = time;
    earliest = least(earliest, time);
  }
  return earliest;
}

function speculate(slot: i32, meetsScenery: bool, maySweep: bool): void {
  const body = own.body;
  // After its first impact, a dynamic body's sweep is anyone's guess.
  const last =
    listCandidates(slot, meetsScenery, maySweep) + (body.is(DYNAMIC) ? CONTACT_MARGIN / own.travel : 1);
  for (let i = 0; i < candidates.count; i++) {
    const candidate = changetype<Impact>(candidates.at(i));
    if (candidate.time > last) continue;
    const hit = changetype<Impact>(impacts.push());
    const pair = findPair(body, candidate.slot);
    hit.slot = pair >= 0 ? pair : addPair(slot, candidate.slot);
    speculateContact(hit.slot, candidate.time * settings.deltaSeconds, hit.point, hit.normal);
    wake(candidate.slot);
    report(SWEEP_HIT, body.id, bodyAt(candidate.slot).id).impulse = candidate.time;
  }
}

/** `maySweep` says whether any body may sweep against more than scenery. If so, this may wake some, to be added to the movers. */
export function addSpeculativeContacts(maySweep: bool): void {
  impacts.count = 0;
  indexFastMovers(false, maySweep);
  for (let index = 1; maySweep && index < movers.count; index++) {
    if (moverAt(index).isDynamic) continue;
    own.set(bodyAt(moverAt(index).slot), false);
    if (own.body.hasVelocity && needsCcd(own)) clip(index);
  }
  for (let index = 1; index < movers.count; index++) {
    const mover = moverAt(index);
    const travel: f64 = mover.travel;
    if (travel <= FAST) continue;
    // Ordinary contacts look farther ahead than a slower body goes.
    const body = bodyAt(mover.slot);
    const meetsScenery =
      travel > 2 * FAST && sweepsScenery(body, travel) && (travel > LOOK_AHEAD || hasSceneryNear(body));
    if (!meetsScenery && !maySweep) continue;
    own.set(body, false);
    if (own.travel > FAST) speculate(mover.slot, meetsScenery, maySweep);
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
  findTargets(own, true);
  for (let i = 0; i < targets.count; i++) {
    if (!bodyAt(targets.intAt(i)).is(TRIGGER)) continue;
    other.set(bodyAt(targets.intAt(i)), true);
    if (findTimeOfImpact(own, other, SLOP) === NEVER || impact.wasTouching) continue;
    const pair = findPair(own.body, targets.intAt(i));
    beginSweptContact(pair >= 0 ? pair : addPair(slot, targets.intAt(i)), null, null);
  }
}

export function clampMotion(maySweep: bool): void {
  for (let i = 0; i < impacts.count; i++) {
    const hit = changetype<Impact>(impacts.at(i));
    if (wasPushed(pairAt(hit.slot))) beginSweptContact(hit.slot, hit.point, hit.normal);
  }
  indexFastMovers(true, maySweep);
  for (let index = 1; index < movers.count; index++) {
    const mover = moverAt(index);
    const body = bodyAt(mover.slot);
    const travel: f64 = mover.travel;
    // One that is slow and has no contacts has had nothing to turn it from the way that was looked along.
    const mayHaveStrayed = mover.isSolved || travel > 2 * FAST;
    const isForScenery = mayHaveStrayed && sweepsScenery(body, travel) && !body.is(ATTACHED);
    if (isForScenery && !hasSceneryNear(body) && updateSweptAabb(body)) continue;
    if (!isForScenery && !(maySweep && travel > 0.5 * body.geometry.innerRadius)) continue;
    own.set(body, true);
    if (!isForScenery && !needsCcd(own)) continue;
    // Being carried is a new way, on which it may meet scenery.
    for (let round = 0; round < 2 && body.is(DYNAMIC); round++) {
      const target = findFirst(true, Infinity, round === 0, isForScenery);
      if (target < 0) break;
      putBack(target, impact.time);
      if (bodyAt(target).solverIndex === 0) break;
    }
    if (!isForScenery) passTriggers(mover.slot);
  }
}
