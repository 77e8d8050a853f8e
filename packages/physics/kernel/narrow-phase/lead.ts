// The solver holds a contact's arms and normal still through a tick. Taken at its start, they would lag behind a
// body that rocks, and pump it like a swing. So a pair may be measured some seconds ahead, which is its lead.

import { DYNAMIC } from '../../src/state/codes';
import { Frame, staticFrame } from '../algebra/frame';
import { staticQuat } from '../algebra/quat';
import { greatest, least, staticVec, Vec } from '../algebra/vec';
import { Body } from '../state/body';
import { settings } from '../state/settings';

/** Radians, or a share of the smaller body's size: how far a rocking pair is carried at most. */
const MAX_DRIFT: f64 = 0.04;

const present = staticFrame();
const rotation = staticQuat();
const turn = staticVec();
const arm = staticVec();

/** Where a body's velocities take it in `seconds`. `center` gets the offset from its origin to what it turns about. */
export function loadFrameAhead(out: Frame, center: Vec, body: Body, seconds: f64): void {
  turn.setScaled(body.angularVelocity, seconds);
  rotation.setRoughTurn(turn);
  rotation.setProduct(rotation, 1, body.rotation);
  out.setRotation(rotation);
  out.origin.setSum(body.position, body.linearVelocity, seconds);
  center.setSum(body.geometry.center, body.centerOfMassOffset, 1);
  if (!body.is(DYNAMIC) || center.dot(center) === 0) {
    center.set(0, 0, 0);
    return;
  }
  present.setRotation(body.rotation);
  present.rotate(arm, center);
  out.rotate(center, center);
  arm.add(center, -1);
  out.origin.add(arm, 1);
}

/** The mean of the times at which the substeps start. A force taken there neither adds energy nor removes it. */
export function rockingLead(a: Body, b: Body): f64 {
  arm.setDifference(b.position, a.position);
  arm.setCross(arm, a.angularVelocity);
  arm.add(b.linearVelocity, 1);
  arm.add(a.linearVelocity, -1);
  const spin = greatest(a.angularVelocity.length(), b.angularVelocity.length());
  const rate = greatest(spin, arm.length() / b.geometry.reach);
  return rate > 0 ? least(0.5 * (1 - 1 / settings.substeps) * settings.deltaSeconds, MAX_DRIFT / rate) : 0;
}
