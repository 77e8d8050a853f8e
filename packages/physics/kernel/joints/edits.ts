// What the host calls for one joint, and how joints wake their bodies.

import { DYNAMIC, FIXED_JOINT, GENERAL_JOINT, KINEMATIC } from '../../src/state/codes';
import { least, staticVec, Vec } from '../algebra/vec';
import { touch } from '../edits';
import { Reading } from '../generated/records';
import { wake } from '../islands';
import { bodyAt } from '../state/body';
import { jointAt, joints } from '../state/joint';
import { settings } from '../state/settings';
import { layOut } from './jacobians';
import { Member } from './members';
import { freeAxis, leverA, leverB, reading } from './rows';
import { MAX_SYSTEM_BYTES, System } from './system';

const scratch = changetype<System>(memory.data(MAX_SYSTEM_BYTES, 8));
scratch.a = changetype<Member>(memory.data(offsetof<Member>(), 16));
scratch.b = changetype<Member>(memory.data(offsetof<Member>(), 16));
const velocity = staticVec();

// @inline
function isMovable(end: i32): bool {
  return end !== 0 && bodyAt(end - 1).is(DYNAMIC | KINEMATIC);
}

/** After a change to whether its bodies collide. It spares scenery, which would wake all that rests there. */
export function touchJoint(slot: i32): void {
  const a = jointAt(slot).a;
  const b = jointAt(slot).b;
  if (a !== 0 && (isMovable(a) || !isMovable(b))) touch(a - 1);
  if (isMovable(b)) touch(b - 1);
}

export function wakeJoint(slot: i32): void {
  if (jointAt(slot).a !== 0) wake(jointAt(slot).a - 1);
  if (jointAt(slot).b !== 0) wake(jointAt(slot).b - 1);
}

// @inline
function isCarrying(end: i32): bool {
  return end !== 0 && bodyAt(end - 1).is(KINEMATIC) && bodyAt(end - 1).hasVelocity;
}

/** Keeps awake whatever hangs from a kinematic body that moves. */
export function wakeCarried(): void {
  for (let slot = 0; slot < joints.count; slot++) {
    const joint = jointAt(slot);
    const isCarried = isCarrying(joint.a) || isCarrying(joint.b);
    if (isCarried && joint.holds && settings.runs(joint.isPlanar)) wakeJoint(slot);
  }
}

function speedOf(end: i32, lever: Vec, isLinear: bool): f64 {
  if (end === 0) return 0;
  const body = bodyAt(end - 1);
  if (!isLinear) return body.angularVelocity.dot(freeAxis);
  velocity.setCross(body.angularVelocity, lever);
  velocity.add(body.linearVelocity, 1);
  return velocity.dot(freeAxis);
}

/** Measures a joint at the committed poses. */
export function readJoint(slot: i32): Reading {
  const joint = jointAt(slot);
  scratch.joint = joint;
  scratch.a.place(joint.a - 1);
  scratch.b.place(joint.b - 1);
  reading.position = 0;
  reading.swing = 0;
  const isLinear = layOut(scratch, true);
  reading.speed =
    joint.kind === FIXED_JOINT || joint.kind === GENERAL_JOINT
      ? 0
      : speedOf(joint.b, leverB, isLinear) - speedOf(joint.a, leverA, isLinear);
  if (joint.kind === GENERAL_JOINT) reading.position = 0;
  let linear: f64 = 0;
  let angular: f64 = 0;
  for (let i = 0; i < scratch.count; i++) {
    if (i >= scratch.springStart && i < scratch.limitStart) continue;
    const row = scratch.row(i);
    const error = i < scratch.springStart ? row.error : least(0, least(row.error, row.room));
    if (row.isLinear) linear += error * error;
    else angular += error * error;
  }
  reading.positionError = sqrt(linear);
  reading.angleError = sqrt(angular);
  return reading;
}
