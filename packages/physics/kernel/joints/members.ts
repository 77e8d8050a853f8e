// What joints see of a collider. Unlike contacts, they follow its true pose from substep to substep.

import { DYNAMIC } from '../../src/state/codes';
import { staticQuat } from '../algebra/quat';
import { Six, sixAt } from '../algebra/six';
import { staticVec } from '../algebra/vec';
import { Member as MemberRecord } from '../generated/records';
import { Motion, motionAt } from '../solver/motions';
import { bodyAt } from '../state/body';
import { staticList } from '../state/list';

const step = staticQuat();
const vector = staticVec();
const off = staticVec();

@unmanaged
export class Member extends MemberRecord {
  /** -1 for the world. */
  slot: i32;
  motion: Motion;
  /** Whether impulses move it. */
  isPushed: bool;
  /** If it stands for a tree: whether that has to be eliminated again. */
  isOutdated: bool;
  /** Another member of its tree, or itself if it stands for the tree. */
  tree: Member;
  /** If it stands for a tree: how many joints hold that to what cannot be pushed, and two more for each loop. */
  holdCount: i32;
  /** Its joints that are still to be eliminated: how many, and all their addresses joined by exclusive or. */
  branchCount: i32;
  branches: usize;
  /** The sums of the diagonals of its inverse mass and inverse inertia. */
  linearTrace: f32;
  angularTrace: f32;

  // @inline
  resetMobility(): void {
    for (let i = 0; i < 3; i++) {
      sixAt(this.mobility, i).clear();
      sixAt(this.mobility, i).linear.setAt(i, this.inverseMass.at(i));
      sixAt(this.mobility, 3 + i).linear.set(0, 0, 0);
      sixAt(this.mobility, 3 + i).angular.copy(this.inverseInertia.axis(i));
    }
  }

  // @inline
  loadVelocity(out: Six): void {
    out.linear.loadFloats(changetype<usize>(this.motion) + offsetof<Motion>('linear'));
    out.angular.loadFloats(changetype<usize>(this.motion) + offsetof<Motion>('angular'));
  }

  // @inline
  push(impulse: Six): void {
    if (!this.isPushed) return;
    const motion = this.motion;
    this.inverseInertia.rotate(vector, impulse.angular);
    motion.linear = f32x4.add(motion.linear, f32x4.mul(impulse.linear.toLanes(), motion.inverseMass));
    motion.angular = f32x4.add(motion.angular, vector.toLanes());
  }

  /** Takes a collider's committed pose, and no mass. */
  place(slot: i32): void {
    memory.fill(changetype<usize>(this), 0, offsetof<Member>());
    this.slot = slot;
    this.rotation.w = 1;
    if (slot < 0) {
      this.frame.setIdentity();
      return;
    }
    const body = bodyAt(slot);
    this.rotation.copy(body.rotation);
    body.loadFrame(this.frame);
    if (body.is(DYNAMIC)) this.center.setSum(body.geometry.center, body.centerOfMassOffset, 1);
    this.frame.transform(this.start, this.center);
    this.frame.origin.copy(this.start);
  }
}

/** The first is the world. */
export const members = staticList(offsetof<Member>());

// @inline
export function memberAt(index: i32): Member {
  return changetype<Member>(members.pointer + index * offsetof<Member>());
}

/** Takes over the masses that the contact solver has. */
export function weighMembers(): void {
  for (let index = 0; index < members.count; index++) {
    const member = memberAt(index);
    const mover = member.slot < 0 ? 0 : bodyAt(member.slot).solverIndex;
    member.motion = motionAt(mover);
    member.isPushed = mover !== 0 && bodyAt(member.slot).is(DYNAMIC);
    if (!member.isPushed) continue;
    const motion = changetype<usize>(member.motion);
    member.inverseMass.loadFloats(motion + offsetof<Motion>('inverseMass'));
    vector.loadFloats(motion + offsetof<Motion>('inverseInertiaDiagonal'));
    off.loadFloats(motion + offsetof<Motion>('inverseInertiaOff'));
    member.linearTrace = f32(member.inverseMass.x + member.inverseMass.y + member.inverseMass.z);
    member.angularTrace = f32(vector.x + vector.y + vector.z);
    member.inverseInertia.axis(0).set(vector.x, off.z, off.y);
    member.inverseInertia.axis(1).set(off.z, vector.y, off.x);
    member.inverseInertia.axis(2).set(off.y, off.x, vector.z);
  }
}

export function advanceMembers(seconds: f64): void {
  for (let index = 1; index < members.count; index++) {
    const member = memberAt(index);
    const motion = changetype<usize>(member.motion);
    vector.loadFloats(motion + offsetof<Motion>('angular'));
    vector.scale(seconds);
    step.setRoughTurn(vector);
    member.rotation.setProduct(step, 1, member.rotation);
    member.frame.setRotation(member.rotation);
    vector.loadFloats(motion + offsetof<Motion>('shift'));
    member.frame.origin.setSum(member.start, vector, 1);
  }
}

/** Turns about different axes do not add up, so this replaces each motion's sum by the turn that joints saw. */
export function settleTurns(): void {
  for (let index = 1; index < members.count; index++) {
    const member = memberAt(index);
    if (!member.isPushed) continue;
    step.setDifference(member.rotation, bodyAt(member.slot).rotation);
    step.toTurn(vector);
    member.motion.turn = vector.toLanes();
  }
}
