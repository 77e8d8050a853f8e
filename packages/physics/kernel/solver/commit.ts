// Writes a step's result back into the bodies, on the Q32.32 grid.

import {
  ANGULAR_SPEED_LIMIT,
  CAN_SLEEP,
  DOMAIN_LIMIT,
  FOLLOWED_TARGET,
  HAS_TARGET,
  INPUTS_CHANGED,
  SPEED_LIMIT,
} from '../../src/state/codes';
import { lengths, scaled } from '../algebra/packed';
import { Quat } from '../algebra/quat';
import { greatest, least, Vec } from '../algebra/vec';
import { claim, inParallel, release } from '../jobs';
import { Body, bodies, bodyAt } from '../state/body';
import { clock } from '../state/clock';
import { report } from '../state/events';
import { settings } from '../state/settings';
import { isAskew, mayPrecess, precess } from './gyroscope';
import { Motion, motionAt, unfold } from './motions';
import { capBoth, leverOf, Mover, moverAt, movers, OUT_OF_DOMAIN, OVER_SPEED, OVER_SPIN } from './movers';
import { isAtRest } from './rest';

/** Metres. */
const DOMAIN: f64 = 1048576;
/** Radians: the most that a free body turns in one step of its precession. */
const TUMBLE_STEP: f64 = 0.25;

/** Contacts add up, so a crowd of bodies in one place would throw the outermost off at a speed that grows with it. */
function limitSpeed(motion: Motion, limit: f32, lever: f32): void {
  const sizes = lengths(motion.linear, motion.angular, motion.shift, motion.turn);
  const speed = f32x4.extract_lane(sizes, 0) + f32x4.extract_lane(sizes, 1) * lever;
  if (speed > limit) {
    motion.linear = scaled(motion.linear, limit / speed);
    motion.angular = scaled(motion.angular, limit / speed);
  }
  const travel = f32x4.extract_lane(sizes, 2) + f32x4.extract_lane(sizes, 3) * lever;
  const share = (limit * f32(settings.deltaSeconds)) / travel;
  if (!(share < 1)) return;
  motion.shift = scaled(motion.shift, share);
  motion.turn = scaled(motion.turn, share);
}

/** Fills `shift` and `turn`, and sets the body's new velocities. */
// @inline
function takeResult(index: i32, mover: Mover, body: Body, shift: Vec, turn: Vec): void {
  if (mover.isSolved && mover.isDynamic) {
    const motion = motionAt(index);
    if (mover.isPlanar && !mover.isShared) unfold(motion);
    if (mover.speedLimit > 0 && body.firstJoint === 0)
      limitSpeed(motion, mover.speedLimit, leverOf(body, f32(mover.center.length())));
    body.linearVelocity.setLanes(motion.linear);
    body.angularVelocity.setLanes(motion.angular);
    shift.setLanes(motion.shift);
    turn.setLanes(motion.turn);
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

// @inline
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

/** Turns a 3D body by about `angle`, and lets its spin precess unless the solver has seen to that. */
// @inline
function turnSolid(mover: Mover, body: Body, turn: Vec, angle: f32): void {
  const step = claim<Quat>(32);
  const spin = claim<Vec>(32);
  const inertia = body.geometry.inertia;
  const seconds = settings.deltaSeconds;
  let precesses = angle > 1e-3 && mover.isDynamic && !(mover.isSolved && mover.isSpinner) && mayPrecess(body);
  if (precesses) {
    body.rotation.unrotate(spin, body.angularVelocity);
    precesses = isAskew(spin, inertia, seconds);
  }
  if (precesses && !mover.isSolved) {
    const count = least(32, ceil(f64(angle) / TUMBLE_STEP));
    for (let left = count; left > 0; left--) {
      precess(spin, step, inertia, seconds / count);
      body.rotation.setProduct(body.rotation, 1, step);
    }
  } else {
    if (precesses) precess(spin, step, inertia, seconds);
    step.setTurn(turn);
    body.rotation.setProduct(step, 1, body.rotation);
  }
  body.rotation.commit();
  if (precesses) body.rotation.rotate(body.angularVelocity, spin);
  release(step);
}

/** Returns false, having moved nothing, if the body would leave the domain. */
// @inline
function move(mover: Mover, body: Body, shift: Vec, turn: Vec, angle: f32): bool {
  if (angle > 0) {
    if (mover.isPlanar) body.setAngle(body.angle - turn.y);
    else turnSolid(mover, body, turn, angle);
    if (mover.center.dot(mover.center) > 0) {
      turn.setSum(body.geometry.center, body.centerOfMassOffset, 1);
      body.rotation.rotate(turn, turn);
      turn.setDifference(mover.center, turn);
      shift.add(turn, 1);
    }
  }
  shift.add(body.position, 1);
  if (greatest(abs(shift.x), greatest(abs(shift.y), abs(shift.z))) > DOMAIN) {
    if (mover.isPlanar) body.setAngle(body.previousRotation.x);
    else body.rotation.copy(body.previousRotation);
    return false;
  }
  body.position.setSnapped(shift);
  return true;
}

function commitRange(start: i32, end: i32): void {
  const shift = claim<Vec>(32);
  const turn = claim<Vec>(32);
  for (let index = start; index < end; index++) {
    const mover = moverAt(index);
    const body = bodyAt(mover.slot);
    rememberPose(body);
    if ((body.status & HAS_TARGET) !== 0) {
      reachTarget(body);
      bodies.markChanged(mover.slot, INPUTS_CHANGED);
      mover.isRestless = true;
      continue;
    }
    takeResult(index, mover, body, shift, turn);
    const shifted = shift.toLanes();
    const turned = turn.toLanes();
    const sizes = lengths(body.linearVelocity.toLanes(), body.angularVelocity.toLanes(), shifted, turned);
    const reach = f32(body.geometry.reach);
    const distance = f32x4.extract_lane(sizes, 2);
    const angle = f32x4.extract_lane(sizes, 3);
    const speed = f32x4.extract_lane(sizes, 0) + f32x4.extract_lane(sizes, 1) * reach;
    const swing = distance + angle * reach;
    mover.travel =
      distance + angle * leverOf(body, f32(abs(mover.center.x) + abs(mover.center.y) + abs(mover.center.z)));
    // NaN fails this too.
    if (!(speed + swing < Infinity) || !move(mover, body, shift, turn, angle)) {
      body.stop();
      mover.limits |= OUT_OF_DOMAIN;
    }
    body.linearVelocity.snap();
    body.angularVelocity.snap();
    const hasMoved = mover.isDynamic && (mover.limits & OUT_OF_DOMAIN) === 0;
    const isStill = hasMoved && isAtRest(body, shifted, turned, speed, swing, popcnt(mover.colours) > 1);
    const rest = isStill ? body.restSeconds + settings.deltaSeconds : 0;
    body.restSeconds = rest;
    if (rest === 0 || rest < settings.sleepSeconds || !body.is(CAN_SLEEP)) mover.isRestless = true;
  }
  release(shift);
}

/** Commits the movers' poses and velocities to the grid, and notes how long each has been at rest. */
export function commitMovers(): void {
  inParallel(1, movers.count, 256, commitRange);
  for (let index = 1; index < movers.count; index++) {
    const limits = moverAt(index).limits;
    if (limits === 0) continue;
    const id = bodyAt(moverAt(index).slot).id;
    if ((limits & OUT_OF_DOMAIN) !== 0) report(DOMAIN_LIMIT, id, 0);
    if ((limits & OVER_SPEED) !== 0) report(SPEED_LIMIT, id, 0);
    if ((limits & OVER_SPIN) !== 0) report(ANGULAR_SPEED_LIMIT, id, 0);
  }
}
