import { ACTIVE, BROKEN, ENABLED, PLANAR } from '../../src/state/codes';
import { Quat } from '../algebra/quat';
import { Vec } from '../algebra/vec';
import { bodies, bodyAt } from './body';
import { staticTable } from './table';

const JOINT_BYTES = 480;
/** Six for the axes that a joint locks, two for limits, and three each for its motor and its spring. */
const IMPULSE_COUNT = 14;

/** A motor or a spring. */
@unmanaged
export class Drive {
  /** 0 if there is none. */
  mode: f64;
  stiffness: f64;
  damping: f64;
  maxForce: f64;
  maxSpeed: f64;

  /** For a joint with one free axis, `x` alone. */
  // @inline
  get speed(): Vec {
    return changetype<Vec>(changetype<usize>(this) + 40);
  }

  /** Likewise. */
  // @inline
  get target(): Quat {
    return changetype<Quat>(changetype<usize>(this) + 64);
  }
}

/** The host's `layouts.ts` names the same fields. Side 0 is A, and side 1 is B. */
@unmanaged
export class Joint {
  flags: i32;
  kind: i32;
  /** Each a collider's slot plus 1, or 0 for the world. */
  a: i32;
  b: i32;
  /** Its place in the list of each collider. Link `2·slot + side + 1` names it, and 0 ends a list. */
  nextOfA: i32;
  nextOfB: i32;
  status: i32;
  id: f64;
  /** Of its free axis; for a cone, of the twist. */
  min: f64;
  max: f64;
  maxSwing: f64;
  length: f64;
  /** 0 for never. */
  breakForce: f64;
  breakTorque: f64;

  // @inline
  private part<T>(offset: usize): T {
    return changetype<T>(changetype<usize>(this) + offset);
  }

  /** In metres along that collider's axes. */
  // @inline
  anchor(side: i32): Vec {
    return this.part<Vec>(96 + side * 56);
  }

  // @inline
  rotation(side: i32): Quat {
    return this.part<Quat>(120 + side * 56);
  }

  // @inline
  get motor(): Drive {
    return this.part<Drive>(208);
  }

  // @inline
  get spring(): Drive {
    return this.part<Drive>(304);
  }

  /** A float: what one of its rows last carried in a substep. */
  // @inline
  impulse(index: i32): usize {
    return changetype<usize>(this) + 400 + index * 4;
  }

  /** Three floats each: the mean load on B over the last tick in which it was awake, in world axes. */
  // @inline
  get force(): usize {
    return changetype<usize>(this) + 456;
  }

  // @inline
  get torque(): usize {
    return changetype<usize>(this) + 468;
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

export const joints = staticTable(JOINT_BYTES);

// @inline
export function jointAt(slot: i32): Joint {
  return changetype<Joint>(joints.pointer + slot * JOINT_BYTES);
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
  memory.fill(jointAt(slot).impulse(0), 0, 4 * (IMPULSE_COUNT + 6));
  joints.markChanged(slot);
}
