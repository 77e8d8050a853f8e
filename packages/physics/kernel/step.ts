import {
  ACTIVE,
  AWAKE,
  FOLLOWED_TARGET,
  HAS_TARGET,
  KINEMATIC,
  SWEEPS_ALWAYS,
  SWEEPS_IF_FAST,
  TOUCHED,
} from '../src/state/codes';
import { clamp } from './algebra/frame';
import { staticQuat, wrapAngle } from './algebra/quat';
import { Vec } from './algebra/vec';
import { lendSolverIndices, moveAttachments, startAttachments, wakeAttachments } from './attachments';
import { refitFatAabb, updateAabbs, updateSweptAabb } from './broad-phase/aabbs';
import { findNewPairs } from './broad-phase/search';
import { addSpeculativeContacts, clampMotion } from './ccd/ccd';
import { reportStays, updateContacts, updateTouchedContacts } from './contacts';
import { inParallel } from './jobs';
import { wakeCarried } from './joints/edits';
import { reportSleep } from './sleep-events';
import { addMover, clearMovers, moverAt, movers, startMovers } from './solver/movers';
import { solveMovers } from './solver/solve';
import { Body, bodies, bodyAt } from './state/body';
import { clock } from './state/clock';
import { staticList } from './state/list';
import { settings } from './state/settings';
import { reportHostImpacts } from './touches';

const searchers = staticList(4);
const change = staticQuat();

function toRate(vector: Vec): void {
  for (let axis = 0; axis < 3; axis++) {
    vector.setAt(axis, clamp(vector.at(axis) / settings.deltaSeconds, -1048576, 1048576));
  }
  vector.snap();
}

/** Gives a kinematic body the velocities that take it to its target, so that it pushes and carries others. */
function aim(body: Body): void {
  if (body.hasVelocity) body.status |= TOUCHED;
  body.stop();
  body.status &= ~FOLLOWED_TARGET;
  if ((body.status & HAS_TARGET) === 0) return;
  body.linearVelocity.setDifference(body.targetPosition, body.position);
  if (body.isPlanar) {
    body.angularVelocity.y = -wrapAngle(body.targetRotation.x - body.angle);
  } else {
    change.setDifference(body.targetRotation, body.rotation);
    change.toTurn(body.angularVelocity);
  }
  toRate(body.linearVelocity);
  toRate(body.angularVelocity);
  // A target that is already reached must not keep the riders awake.
  if (body.hasVelocity) body.status |= TOUCHED;
}

// @inline
function isRunning(body: Body): bool {
  return body.is(ACTIVE) && settings.runs(body.isPlanar);
}

/** Brings the contacts of what the host has changed up to date. Returns whether there was any such thing. */
function absorbHostChanges(): bool {
  searchers.count = 0;
  for (let slot = 0; slot < bodies.count; slot++) {
    const body = bodyAt(slot);
    if ((body.status & (TOUCHED | HAS_TARGET | FOLLOWED_TARGET)) === 0 || !isRunning(body)) continue;
    if ((body.status & (HAS_TARGET | FOLLOWED_TARGET)) !== 0) aim(body);
    bodies.markChanged(slot);
    if ((body.status & TOUCHED) === 0) continue;
    body.status &= ~TOUCHED;
    body.changedAt = clock.step;
    updateAabbs(slot, false);
    searchers.pushInt(slot);
  }
  if (searchers.count === 0) return false;
  findNewPairs(searchers);
  updateTouchedContacts();
  for (let i = 0; i < searchers.count; i++) reportSleep(searchers.intAt(i));
  return true;
}

/** Returns whether any body may sweep against more than scenery. */
function listMovers(): bool {
  let flags = i32(settings.sweepMode);
  clearMovers();
  for (let slot = 0; slot < bodies.count; slot++) {
    const body = bodyAt(slot);
    body.solverIndex = 0;
    flags |= body.flags;
    const isMoving = (body.status & (AWAKE | HAS_TARGET)) !== 0 || (body.is(KINEMATIC) && body.hasVelocity);
    if (isMoving && isRunning(body)) addMover(slot);
  }
  startMovers(1);
  return (flags & (SWEEPS_ALWAYS | SWEEPS_IF_FAST)) !== 0;
}

function addWokenMovers(): void {
  const first = movers.count;
  for (let slot = 0; slot < bodies.count; slot++) {
    const body = bodyAt(slot);
    if (body.solverIndex === 0 && (body.status & AWAKE) !== 0 && isRunning(body)) addMover(slot);
  }
  startMovers(first);
}

function sweepAabbs(start: i32, end: i32): void {
  for (let index = start; index < end; index++)
    moverAt(index).needsRefit = !updateSweptAabb(bodyAt(moverAt(index).slot));
}

/** Integrates, then collides: contacts and their events describe the poses in which a tick ends. */
export function step(): void {
  clock.step++;
  clock.sweepCount = 0;
  startAttachments();
  const wasTouched = absorbHostChanges();
  wakeCarried();
  wakeAttachments();
  const maySweep = listMovers();
  if (movers.count > 1) {
    addSpeculativeContacts(maySweep);
    if (maySweep) {
      wakeAttachments();
      addWokenMovers();
    }
    lendSolverIndices();
    solveMovers();
  }
  reportHostImpacts();
  if (movers.count > 1) clampMotion(maySweep);
  searchers.count = 0;
  moveAttachments(searchers);
  inParallel(1, movers.count, 512, sweepAabbs);
  for (let index = 1; index < movers.count; index++) {
    const slot = moverAt(index).slot;
    reportSleep(slot);
    if (!moverAt(index).needsRefit) continue;
    refitFatAabb(slot);
    searchers.pushInt(slot);
  }
  findNewPairs(searchers);
  if (wasTouched || movers.count > 1) updateContacts();
  if (settings.reportsStays !== 0) reportStays();
}
