// Puts what one manifold needs into world axes and single precision. The place of a pair in the world is taken out first,
// in double precision.

import { HAS_SURFACE_VELOCITY } from '../../src/state/codes';
import { add, addProduct, all, isAny, sub, zeros } from '../algebra/lanes';
import { dot, loadPacked, rotated, scaled } from '../algebra/packed';
import { demote, Vec } from '../algebra/vec';
import { Pose } from '../generated/records';
import { claim, release } from '../jobs';
import { loadPoseAhead, POSE_BYTES, SMALL_TURN, turned } from '../narrow-phase/lead';
import { Body } from '../state/body';
import { Manifold, manifoldAt } from '../state/pair';
import { MAX_SIMPLE_REACH } from '../state/settings';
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

function beltOf(body: Body): v128 {
  return rotated(body.rotation.toLanes(), body.surfaceVelocity.toLanes());
}

/** For a large A, a large turn or a centre of mass that swings. Returns the offset from A's centre of mass to B's. */
function stageExactly(lane: Lane, manifold: Manifold, a: Body, b: Body, lead: f32): v128 {
  const normal = claim<Vec>(32);
  const poseA = lead > 0 ? claim<Pose>(POSE_BYTES) : a.pose;
  const poseB = lead > 0 ? claim<Pose>(POSE_BYTES) : b.pose;
  const centerA = lead > 0 ? loadPoseAhead(poseA, a, lead) : motionAt(a.solverIndex).center;
  lane.center = lead > 0 ? loadPoseAhead(poseB, b, lead) : motionAt(b.solverIndex).center;
  normal.loadFloats(manifold.normal);
  poseA.rotation.rotate(normal, normal);
  const x = poseB.position.x - poseA.position.x;
  const y = poseB.position.y - poseA.position.y;
  const level = f64x2.splat(normal.x * x + normal.y * y + normal.z * (poseB.position.z - poseA.position.z));
  lane.gaps = demote(
    f64x2.sub(level, v128.load(manifold.levels)),
    f64x2.sub(level, v128.load(manifold.levels, 16)),
  );
  lane.normal = f32x4(f32(normal.x), f32(normal.y), f32(normal.z), lead);
  lane.rotation = poseB.rotation.toLanes();
  release(normal);
  return add(poseB.position.offsetFrom(poseA.position), sub(lane.center, centerA));
}

// @inline
export function stage(lane: Lane, contact: Contact, a: Body, b: Body): void {
  const manifold = manifoldAt(contact.manifold);
  const lead = contact.pair.lead;
  const centerA = motionAt(a.solverIndex).center;
  const centerB = motionAt(b.solverIndex).center;
  let rotationA = a.rotation.toLanes();
  let rotationB = b.rotation.toLanes();
  let between = b.position.offsetFrom(a.position);
  let isSimple = a.geometry.reach < MAX_SIMPLE_REACH;
  if (lead > 0) {
    const turnA = scaled(a.angularVelocity.toLanes(), lead);
    const turnB = scaled(b.angularVelocity.toLanes(), lead);
    const isCentred = !isAny(f32x4.ne(v128.or(centerA, centerB), zeros()));
    isSimple = isSimple && isCentred && dot(turnA, turnA) + dot(turnB, turnB) < SMALL_TURN;
    rotationA = turned(rotationA, turnA);
    rotationB = turned(rotationB, turnB);
    between = addProduct(between, b.linearVelocity.offsetFrom(a.linearVelocity), all(lead));
  }
  if (isSimple) {
    const normal = rotated(rotationA, loadPacked(manifold.normal));
    lane.normal = f32x4.replace_lane(normal, 3, lead);
    lane.gaps = sub(
      all(dot(normal, between)),
      demote(v128.load(manifold.levels), v128.load(manifold.levels, 16)),
    );
    lane.rotation = rotationB;
    lane.center = centerB;
    between = add(between, sub(centerB, centerA));
  } else between = stageExactly(lane, manifold, a, b, lead);
  lane.between = f32x4.replace_lane(between, 3, f32(manifold.pointCount));
  lane.center = f32x4.replace_lane(lane.center, 3, f32(contact.isChained));
  lane.belt = ((a.flags | b.flags) & HAS_SURFACE_VELOCITY) !== 0 ? sub(beltOf(b), beltOf(a)) : zeros();
}
