// The solver holds a contact's arms and normal still through a tick. Taken at its start, they would lag behind a
// body that rocks, and pump it like a swing. So a pair may be measured some seconds ahead, which is its lead.

import { DYNAMIC } from '../../src/state/codes';
import { sub, zeros } from '../algebra/lanes';
import { cross, dot, lengths, relativeRotation, scaled } from '../algebra/packed';
import { Vec } from '../algebra/vec';
import { Pair, Pose } from '../generated/records';
import { claim, release } from '../jobs';
import { Body } from '../state/body';
import { manifoldAt } from '../state/pair';
import { settings } from '../state/settings';

export const POSE_BYTES = 64;

/** Radians, or a share of the smaller body's size: how far a rocking pair is carried at most. */
const MAX_DRIFT: f32 = 0.04;
/** The same in a second. What rocks more slowly than this is at rest, and cannot be pumped beyond it. */
const STILL: f32 = 0.02;
/** Up to this, resistance to rolling takes away more than the lag would add. */
const RESISTED: f32 = 0.5;
/** Radians squared. `turned` is exact to single precision up to this. */
export const SMALL_TURN: f32 = 0.04;

/** Whether a pair resists rolling by enough to hide small errors in where it touches. */
// @inline
export function resistsRolling(pair: Pair, b: Body): bool {
  return (
    pair.firstManifold !== 0 &&
    manifoldAt(pair.firstManifold - 1).rollingLever > 0.003 * f32(b.geometry.reach)
  );
}

/** A rotation, followed by a small turn. */
// @inline
export function turned(rotation: v128, turn: v128): v128 {
  const squared = dot(turn, turn);
  const step = f32x4.replace_lane(
    scaled(turn, squared * (1.0 / 48.0) - 0.5),
    3,
    1 + squared * (squared * (1.0 / 384.0) - 0.125),
  );
  return relativeRotation(step, rotation);
}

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
export function rockingLead(pair: Pair, a: Body, b: Body): f32 {
  const spinA = a.angularVelocity.toLanes();
  const drift = sub(
    b.linearVelocity.offsetFrom(a.linearVelocity),
    cross(spinA, b.position.offsetFrom(a.position)),
  );
  const rates = lengths(spinA, b.angularVelocity.toLanes(), drift, zeros());
  const spin = max(f32x4.extract_lane(rates, 0), f32x4.extract_lane(rates, 1));
  const rate = max(spin, f32x4.extract_lane(rates, 2) / f32(b.geometry.reach));
  return rate > (resistsRolling(pair, b) ? RESISTED : STILL)
    ? min(f32(0.5 * (1 - 1 / settings.substeps) * settings.deltaSeconds), MAX_DRIFT / rate)
    : 0;
}
