// A sweep is a collider's motion through one tick. Its pivot goes straight and it turns evenly, so for t from 0 to 1
//
//   pivot(t) = start + t·shift,   rotation(t) = exp(t·turn)·startRotation.

import { DYNAMIC, SPHERE } from '../../src/state/codes';
import { Frame, staticFrame } from '../algebra/frame';
import { Quat, staticQuat } from '../algebra/quat';
import { staticVec, Vec } from '../algebra/vec';
import { Sweep as SweepRecord } from '../generated/records';
import { Body } from '../state/body';
import { clock } from '../state/clock';
import { settings } from '../state/settings';

const frame = staticFrame();
const rotation = staticQuat();
const vector = staticVec();

@unmanaged
export class Sweep extends SweepRecord {
  body: Body;

  /** From the pivot to the farthest point of the shape. */
  get reach(): f64 {
    return this.body.geometry.reach + this.center.length();
  }

  /** An upper limit on how far its surface advances. */
  get travel(): f64 {
    const lever = this.body.geometry.kind === SPHERE ? this.center.length() : this.reach;
    return this.shift.length() + this.turn.length() * lever;
  }

  private loadPivot(out: Vec, position: Vec, orientation: Quat): void {
    frame.setRotation(orientation);
    frame.origin.copy(position);
    frame.transform(out, this.center);
  }

  /** Before the solver, where its velocities would take it; afterwards, the way that it has come. */
  set(body: Body, isSolved: bool): void {
    this.body = body;
    if (body.is(DYNAMIC)) this.center.setSum(body.geometry.center, body.centerOfMassOffset, 1);
    else this.center.set(0, 0, 0);
    if (!isSolved || body.movedAt !== clock.step) {
      const seconds = isSolved || body.solverIndex === 0 ? 0 : settings.deltaSeconds;
      this.startRotation.copy(body.rotation);
      this.loadPivot(this.start, body.position, body.rotation);
      this.shift.setScaled(body.linearVelocity, seconds);
      this.turn.setScaled(body.angularVelocity, seconds);
      return;
    }
    this.startRotation.copy(body.previousRotation);
    if (body.isPlanar) this.startRotation.x = 0;
    this.loadPivot(this.start, body.previousPosition, this.startRotation);
    this.loadPivot(this.shift, body.position, body.rotation);
    this.shift.add(this.start, -1);
    rotation.setDifference(body.rotation, this.startRotation);
    rotation.toTurn(this.turn);
  }

  /** Not of unit length. */
  loadRotation(out: Quat, time: f64): void {
    vector.setScaled(this.turn, time);
    out.setRoughTurn(vector);
    out.setProduct(out, 1, this.startRotation);
  }

  loadFrame(out: Frame, time: f64): void {
    this.loadRotation(rotation, time);
    out.setRotation(rotation);
    out.rotate(vector, this.center);
    out.origin.setSum(this.start, this.shift, time);
    out.origin.add(vector, -1);
  }
}

// @inline
export function staticSweep(): Sweep {
  return changetype<Sweep>(memory.data(offsetof<Sweep>(), 8));
}
