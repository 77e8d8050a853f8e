import { ACTIVE, BROKEN, ENABLED, PLANAR } from '../../src/state/codes';
import { JointFrame, Joint as JointRecord } from '../generated/records';
import { bodies, bodyAt } from './body';
import { staticTable } from './table';

@unmanaged
export class Joint extends JointRecord {
  /** Side 0 is A, and side 1 is B. */
  // @inline
  frame(side: i32): JointFrame {
    return side === 0 ? this.frameA : this.frameB;
  }

  // @inline
  impulse(index: i32): usize {
    return this.impulses + index * 4;
  }

  // @inline
  is(flags: i32): bool {
    return (this.flags & flags) !== 0;
  }

  // @inline
  get isPlanar(): bool {
    return this.is(PLANAR);
  }

  // @inline
  get isBreakable(): bool {
    return this.breakForce > 0 || this.breakTorque > 0;
  }

  /** Whether it acts at all. A free record does not. */
  get holds(): bool {
    if (!this.is(ENABLED) || (this.status & BROKEN) !== 0) return false;
    return (this.a === 0 || bodyAt(this.a - 1).is(ACTIVE)) && (this.b === 0 || bodyAt(this.b - 1).is(ACTIVE));
  }
}

export const joints = staticTable();
joints.open(offsetof<Joint>());

// @inline
export function jointAt(slot: i32): Joint {
  return changetype<Joint>(joints.pointer + slot * offsetof<Joint>());
}

// @inline
export function jointSlotOf(link: i32): i32 {
  return (link - 1) >> 1;
}

// @inline
function nextAddress(link: i32): usize {
  return changetype<usize>(jointAt(jointSlotOf(link))) + offsetof<Joint>('nextOfA') + ((link - 1) & 1) * 4;
}

// @inline
export function nextJointLink(link: i32): i32 {
  return load<i32>(nextAddress(link));
}

/** The slot of the collider that a joint holds at its other end, or -1. */
export function heldEndOf(link: i32): i32 {
  const joint = jointAt(jointSlotOf(link));
  return joint.holds ? ((link & 1) !== 0 ? joint.b : joint.a) - 1 : -1;
}

export function linkJoint(slot: i32): void {
  for (let side = 0; side < 2; side++) {
    const end = side === 0 ? jointAt(slot).a : jointAt(slot).b;
    if (end === 0) continue;
    store<i32>(nextAddress(2 * slot + side + 1), bodyAt(end - 1).firstJoint);
    bodyAt(end - 1).firstJoint = 2 * slot + side + 1;
  }
}

export function unlinkJoint(slot: i32): void {
  for (let side = 0; side < 2; side++) {
    const end = side === 0 ? jointAt(slot).a : jointAt(slot).b;
    if (end === 0) continue;
    const link = 2 * slot + side + 1;
    const body = bodyAt(end - 1);
    if (body.firstJoint === link) {
      body.firstJoint = nextJointLink(link);
      continue;
    }
    let before = body.firstJoint;
    while (nextJointLink(before) !== link) before = nextJointLink(before);
    store<i32>(nextAddress(before), nextJointLink(link));
  }
}

/** After a restore. */
export function relinkJoints(): void {
  for (let slot = 0; slot < bodies.count; slot++) bodyAt(slot).firstJoint = 0;
  for (let slot = 0; slot < joints.count; slot++) if (jointAt(slot).flags !== 0) linkJoint(slot);
}

export function forgetJointLoads(slot: i32): void {
  // The impulses, the force and the torque end the record.
  memory.fill(jointAt(slot).impulses, 0, offsetof<Joint>() - offsetof<Joint>('impulses0'));
  joints.markChanged(slot);
}
