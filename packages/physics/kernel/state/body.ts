import { AWAKE, DYNAMIC, INPUTS_CHANGED, KINEMATIC, PLANAR } from '../../src/state/codes';
import { Frame } from '../algebra/frame';
import { add, isAny, zeros } from '../algebra/lanes';
import { wrapAngle } from '../algebra/quat';
import { Vec } from '../algebra/vec';
import { Body as BodyRecord, Pose } from '../generated/records';
import { Geometry } from '../shapes/geometry';
import { staticTable } from './table';

@unmanaged
export class Body extends BodyRecord {
  // @inline
  get geometry(): Geometry {
    return changetype<Geometry>(this.geometryAddress);
  }

  // @inline
  get prism(): Geometry {
    return changetype<Geometry>(this.prismAddress);
  }

  // @inline
  get pose(): Pose {
    return changetype<Pose>(this.position);
  }

  /** Whether its centre of mass is its origin. */
  // @inline
  get isCentred(): bool {
    const center = add(this.geometry.center.toLanes(), this.centerOfMassOffset.toLanes());
    return !isAny(f32x4.ne(center, zeros()));
  }

  // @inline
  get isStatic(): bool {
    return !this.is(DYNAMIC | KINEMATIC);
  }

  // @inline
  is(flags: i32): bool {
    return (this.flags & flags) !== 0;
  }

  // @inline
  get isAsleep(): bool {
    return this.is(DYNAMIC) && (this.status & AWAKE) === 0;
  }

  // @inline
  get hasVelocity(): bool {
    return this.linearVelocity.dot(this.linearVelocity) + this.angularVelocity.dot(this.angularVelocity) > 0;
  }

  // @inline
  stop(): void {
    this.linearVelocity.set(0, 0, 0);
    this.angularVelocity.set(0, 0, 0);
  }

  // @inline
  loadFrame(out: Frame): void {
    out.setRotation(this.rotation);
    out.origin.copy(this.position);
  }

  /** From the body's origin to its centre of mass, in world axes. */
  // @inline
  loadCenter(out: Vec, frame: Frame): void {
    out.setSum(this.geometry.center, this.centerOfMassOffset, 1);
    frame.rotate(out, out);
  }

  /** A positive angle turns X towards Z, which is a negative turn about Y. */
  setAngle(angle: f64): void {
    this.angle = wrapAngle(angle);
    this.rotation.setYaw(-this.angle);
  }

  // @inline
  get isPlanar(): bool {
    return this.is(PLANAR);
  }
}

export const bodies = staticTable();
bodies.open(offsetof<Body>());

// @inline
export function bodyAt(slot: i32): Body {
  return changetype<Body>(bodies.pointer + slot * offsetof<Body>());
}

export function clearForces(slot: i32): void {
  const force = bodyAt(slot).force;
  const torque = bodyAt(slot).torque;
  if (force.dot(force) + torque.dot(torque) === 0) return;
  force.set(0, 0, 0);
  torque.set(0, 0, 0);
  bodies.markChanged(slot, INPUTS_CHANGED);
}
