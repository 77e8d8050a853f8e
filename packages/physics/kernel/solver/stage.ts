// Puts what one manifold needs into single precision. Only here is the place of a pair in the world taken out, in double
// precision, because A may be kilometres wide.

import { HAS_SURFACE_VELOCITY } from '../../src/state/codes';
import { add, sub, zeros } from '../algebra/lanes';
import { rotated } from '../algebra/packed';
import { demote, Vec } from '../algebra/vec';
import { Pose } from '../generated/records';
import { claim, release } from '../jobs';
import { loadPoseAhead, POSE_BYTES } from '../narrow-phase/lead';
import { Body, bodyAt } from '../state/body';
import { Manifold, manifoldAt } from '../state/pair';
import { Contact } from './graph';
import { motionAt } from './motions';

/** One manifold of a batch, in world axes. */
@unmanaged
export class Lane {
  /** With the pair's lead in its fourth lane. */
  normal: v128;
  /** From A's centre of mass to B's, and then the number of points. */
  between: v128;
  /** From B's origin to its centre of mass, and then 1 if impacts are passed along a chain. */
  center: v128;
  rotation: v128;
  /** The gap that each point would have if its anchor were B's origin. */
  gaps: v128;
  /** B's surface velocity relative to A's. */
  belt: v128;
}

// @inline
function beltOf(body: Body): v128 {
  return rotated(body.rotation.toLanes(), body.surfaceVelocity.toLanes());
}

// @inline
function stagePoses(lane: Lane, manifold: Manifold, a: Pose, b: Pose, lead: f32, isPlanar: bool): v128 {
  const normal = claim<Vec>(32);
  normal.loadFloats(manifold.normal);
  a.rotation.rotate(normal, normal, isPlanar);
  const x = b.position.x - a.position.x;
  const y = b.position.y - a.position.y;
  const z = b.position.z - a.position.z;
  const level = f64x2.splat(normal.x * x + normal.y * y + normal.z * z);
  lane.gaps = demote(
    f64x2.sub(level, v128.load(manifold.levels)),
    f64x2.sub(level, v128.load(manifold.levels, 16)),
  );
  lane.normal = f32x4(f32(normal.x), f32(normal.y), f32(normal.z), lead);
  lane.rotation = b.rotation.toLanes();
  release(normal);
  return b.position.offsetFrom(a.position);
}

// @inline
export function stage(lane: Lane, contact: Contact, isPlanar: bool): void {
  const pair = contact.pair;
  const manifold = manifoldAt(contact.manifold);
  const a = bodyAt(pair.a);
  const b = bodyAt(pair.b);
  const lead = pair.lead;
  const poses = claim<usize>(2 * POSE_BYTES);
  let poseA = a.pose;
  let poseB = b.pose;
  let centerA = motionAt(a.solverIndex).center;
  let centerB = motionAt(b.solverIndex).center;
  if (lead > 0) {
    poseA = changetype<Pose>(poses);
    poseB = changetype<Pose>(poses + POSE_BYTES);
    centerA = loadPoseAhead(poseA, a, lead);
    centerB = loadPoseAhead(poseB, b, lead);
  }
  const apart = stagePoses(lane, manifold, poseA, poseB, lead, isPlanar);
  lane.between = f32x4.replace_lane(add(apart, sub(centerB, centerA)), 3, f32(manifold.pointCount));
  lane.center = f32x4.replace_lane(centerB, 3, f32(contact.isChained));
  lane.belt = ((a.flags | b.flags) & HAS_SURFACE_VELOCITY) !== 0 ? sub(beltOf(b), beltOf(a)) : zeros();
  release(poses);
}
