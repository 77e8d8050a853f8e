// The solver holds a contact's arms and normal still through a tick. Taken at its start, they would lag behind a
// body that rocks, and pump it like a swing. So a pair may be measured some seconds ahead, which is its lead.

import { DYNAMIC } from '../../src/state/codes';
import { sub, zeros } from '../algebra/lanes';
import { cross, lengths } from '../algebra/packed';
import { Vec } from '../algebra/vec';
import { Pose } from '../generated/records';
import { claim, release } from '../jobs';
import { Body } from '../state/body';
import { settings } from '../state/settings';

export const POSE_BYTES = 64;

/** Radians, or a share of the smaller body's size: how far a rocking pair is carried at most. */
const MAX_DRIFT: f32 = 0.04;
/** The same in a second. What rocks more slowly than this is at rest, and cannot be pumped beyond it. */
const STILL: f32 = 0.02;

/** Where a body's velocities take it in `seconds`. Returns the offset from its origin to what it turns about. */
export function loadPoseAhead(out: Pose, body: Body, seconds: f64): v128 {
  const rotation = out.rotation;
  rotation.vector.setScaled(body.angularVelocity, seconds);
  rotation.setTurn(rotation.vector);
  rotation.setProduct(rotation, 1, body.rotation);
  out.position.setSum(body.position, body.linearVelocity, seconds);
  const center = claim<Vec>(32);
  const former = claim<Vec>(32);
  release(center);
  center.setSum(body.geometry.center, body.centerOfMassOffset, 1);
  if (!body.is(DYNAMIC) || center.dot(center) === 0) return zeros();
  body.rotation.rotate(former, center);
  rotation.rotate(center, center);
  former.add(center, -1);
  out.position.add(former, 1);
  return center.toLanes();
}

/** The mean of the times at which the substeps start. A force taken there neither adds energy nor removes it. */
// @inline
export function rockingLead(a: Body, b: Body): f32 {
  const spinA = a.angularVelocity.toLanes();
  const drift = sub(
    b.linearVelocity.offsetFrom(a.linearVelocity),
    cross(spinA, b.position.offsetFrom(a.position)),
  );
  const rates = lengths(spinA, b.angularVelocity.toLanes(), drift, zeros());
  const spin = max(f32x4.extract_lane(rates, 0), f32x4.extract_lane(rates, 1));
  const rate = max(spin, f32x4.extract_lane(rates, 2) / f32(b.geometry.reach));
  return rate > STILL
    ? min(f32(0.5 * (1 - 1 / settings.substeps) * settings.deltaSeconds), MAX_DRIFT / rate)
    : 0;
}
