// Writes a step's result back into the bodies, on the Q32.32 grid.

import {
  ANGULAR_SPEED_LIMIT,
  DOMAIN_LIMIT,
  DYNAMIC,
  FOLLOWED_TARGET,
  FROZEN_ROTATION,
  HAS_TARGET,
  INPUTS_CHANGED,
  SPEED_LIMIT,
} from '../../src/state/codes';
import { staticFrame } from '../algebra/frame';
import { staticQuat } from '../algebra/quat';
import { greatest, staticVec } from '../algebra/vec';
import { Body, bodies, bodyAt } from '../state/body';
import { clock } from '../state/clock';
import { report } from '../state/events';
import { settings } from '../state/settings';
import { frozenAxesOf, precess } from './mass';
import { capBoth, Motion, Mover, motionAt, moverAt } from './movers';

/** Metres. */
const DOMAIN: f64 = 1048576;
/** How much a move without velocity counts against rest. In a heap, contact points that come and go cause small ones. */
const PUSH_OUT_WEIGHT: f64 = 0.25;

const endFrame = staticFrame();
const rotation = staticQuat();
const vector = staticVec();
const shift = staticVec();
const turn = staticVec();

/** Fills `shift` and `turn`, and sets the body's new velocities. */
function takeResult(index: i32, mover: Mover, body: Body): void {
  if (mover.isSolved && body.is(DYNAMIC)) {
    const motion = changetype<usize>(motionAt(index));
    body.linearVelocity.loadFloats(motion + offsetof<Motion>('linear'));
    body.angularVelocity.loadFloats(motion + offsetof<Motion>('angular'));
    shift.loadFloats(motion + offsetof<Motion>('shift'));
    turn.loadFloats(motion + offsetof<Motion>('turn'));
    capBoth(mover, body.linearVelocity, body.angularVelocity);
    return;
  }
  // The mean of both velocities is exact under constant acceleration.
  shift.setLerp(body.linearVelocity, mover.freeLinear, 0.5);
  shift.scale(settings.deltaSeconds);
  turn.setLerp(body.angularVelocity, mover.freeAngular, 0.5);
  turn.scale(settings.deltaSeconds);
  body.linearVelocity.copy(mover.freeLinear);
  body.angularVelocity.copy(mover.freeAngular);
}

function rememberPose(body: Body): void {
  body.previousPosition.copy(body.position);
  body.previousRotation.copy(body.rotation);
  if (body.isPlanar) body.previousRotation.x = body.angle;
  body.movedAt = clock.step;
  body.changedAt = clock.step;
}

function reachTarget(body: Body): void {
  body.position.copy(body.targetPosition);
  if (body.isPlanar) body.setAngle(body.targetRotation.x);
  else body.rotation.copy(body.targetRotation);
  body.status = (body.status & ~HAS_TARGET) | FOLLOWED_TARGET;
  body.targetPosition.set(0, 0, 0);
  body.targetRotation.set(0, 0, 0, 0);
}

/** Returns false, having moved nothing, if the body would leave the domain. */
function move(mover: Mover, body: Body): bool {
  const squaredTurn = turn.dot(turn);
  const size = abs(shift.x) + abs(shift.y) + abs(shift.z) + squaredTurn;
  // NaN fails this too.
  if (!(size + body.linearVelocity.length() + body.angularVelocity.length() < Infinity)) return false;
  if (squaredTurn > 0) {
    if (body.isPlanar) body.setAngle(body.angle - turn.y);
    else {
      rotation.setTurn(turn);
      body.rotation.setProduct(rotation, 1, body.rotation);
      body.rotation.commit();
    }
    const isFree = body.is(DYNAMIC) && (frozenAxesOf(body) & (7 * FROZEN_ROTATION)) === 0;
    const mayPrecess = isFree && !mover.isSteadied && squaredTurn > 1e-6;
    const isOffCentre = mover.center.dot(mover.center) > 0;
    if (mayPrecess || isOffCentre) endFrame.setRotation(body.rotation);
    if (isOffCentre) {
      body.loadCenter(vector, endFrame);
      vector.setDifference(mover.center, vector);
      shift.add(vector, 1);
    }
    if (mayPrecess) {
      mover.frame.unrotate(vector, body.angularVelocity);
      precess(vector, body.geometry.inertia, settings.deltaSeconds);
      endFrame.rotate(body.angularVelocity, vector);
    }
  }
  shift.add(body.position, 1);
  if (greatest(abs(shift.x), greatest(abs(shift.y), abs(shift.z))) > DOMAIN) {
    if (body.isPlanar) body.setAngle(body.previousRotation.x);
    else body.rotation.copy(body.previousRotation);
    return false;
  }
  body.position.copy(shift);
  body.position.snap();
  return true;
}

/** Commits a mover's pose and velocities to the grid, and notes how long it has been at rest. */
export function commitMover(index: i32): void {
  const mover = moverAt(index);
  const body = bodyAt(mover.slot);
  bodies.markChanged(mover.slot);
  rememberPose(body);
  if ((body.status & HAS_TARGET) !== 0) {
    reachTarget(body);
    bodies.markChanged(mover.slot, INPUTS_CHANGED);
    return;
  }
  takeResult(index, mover, body);
  // Being pushed out of an overlap moves a body without giving it any velocity.
  const reach = body.geometry.reach;
  const speed = greatest(
    body.linearVelocity.length() + body.angularVelocity.length() * reach,
    (PUSH_OUT_WEIGHT * (shift.length() + turn.length() * reach)) / settings.deltaSeconds,
  );
  if (!move(mover, body)) {
    body.stop();
    report(DOMAIN_LIMIT, body.id, 0);
  }
  body.linearVelocity.snap();
  body.angularVelocity.snap();
  body.restSeconds =
    body.is(DYNAMIC) && speed <= settings.sleepSpeed ? body.restSeconds + settings.deltaSeconds : 0;
  if ((mover.limits & 1) !== 0) report(SPEED_LIMIT, body.id, 0);
  if ((mover.limits & 2) !== 0) report(ANGULAR_SPEED_LIMIT, body.id, 0);
}
