// What the host calls after it has written to a body's record.

import { ACTIVE, AWAKE, DYNAMIC, FROZEN_POSITION, FROZEN_ROTATION, GRID, TOUCHED } from '../src/state/codes';
import { staticAabb, staticFrame } from './algebra/frame';
import { greatest, staticVec } from './algebra/vec';
import { updateAabbs } from './broad-phase/aabbs';
import { overlaps } from './broad-phase/bvh';
import { removePairsOf } from './broad-phase/pairs';
import { syncLeaf } from './broad-phase/world-bvh';
import { dropManifolds } from './contacts';
import { wake, wakeNeighbours } from './islands';
import { lifted } from './shapes/prisms';
import { addAngularImpulse, dropFrozen, frozenAxesOf, loadInverseMass } from './solver/mass';
import { bodies, bodyAt } from './state/body';
import { forgetJointLoads, jointSlotOf, nextJointLink } from './state/joint';
import { farEndOf, linkAt, pairSlotOf } from './state/pair';

const frame = staticFrame();
const aabb = staticAabb();
const linear = staticVec();
const angular = staticVec();
const turn = staticVec();

/** Its contacts are worked out afresh before the next solve, and it wakes. */
export function touch(slot: i32): void {
  const body = bodyAt(slot);
  bodies.markChanged(slot);
  if (!body.is(ACTIVE)) return;
  body.status |= TOUCHED;
  wake(slot);
}

/** The same, for a change that may also take support away from others. */
export function disturb(slot: i32): void {
  wakeNeighbours(slot);
  touch(slot);
}

/** After a new pose or shape: queries see it at once, and it is not drawn sliding there. */
export function place(slot: i32): void {
  const body = bodyAt(slot);
  if (body.isPlanar) body.setAngle(body.angle);
  body.movedAt = 0;
  disturb(slot);
  if (body.is(ACTIVE)) updateAabbs(slot, true);
}

function unloadJoints(slot: i32): void {
  for (let link = bodyAt(slot).firstJoint; link !== 0; link = nextJointLink(link))
    forgetJointLoads(jointSlotOf(link));
}

/** Forgets its warm starts, but not its pairs: no contact ends because of it. */
export function forgetImpulses(slot: i32): void {
  wakeNeighbours(slot);
  for (let link = bodyAt(slot).firstLink; link !== 0; link = linkAt(link).next)
    dropManifolds(pairSlotOf(link));
  unloadJoints(slot);
}

/** Takes it out of the world. Its contacts end, in the list of events. */
export function withdraw(slot: i32): void {
  const body = bodyAt(slot);
  wakeNeighbours(slot);
  removePairsOf(body);
  unloadJoints(slot);
  body.flags &= ~ACTIVE;
  body.status &= ~(AWAKE | TOUCHED);
  body.movedAt = 0;
  bodies.markChanged(slot);
  syncLeaf(slot);
}

/** Stops whatever motion its frozen axes forbid. */
export function enforceFrozenAxes(slot: i32): void {
  const body = bodyAt(slot);
  if (!body.is(DYNAMIC)) return;
  dropFrozen(body.linearVelocity, frozenAxesOf(body), FROZEN_POSITION);
  dropFrozen(body.angularVelocity, frozenAxesOf(body), FROZEN_ROTATION);
}

/** Returns false, and changes nothing, if a velocity would leave the domain. */
export function applyImpulse(slot: i32, x: f64, y: f64, z: f64, turnX: f64, turnY: f64, turnZ: f64): bool {
  const body = bodyAt(slot);
  loadInverseMass(linear, body);
  linear.set(linear.x * x, linear.y * y, linear.z * z);
  linear.add(body.linearVelocity, 1);
  turn.set(turnX, turnY, turnZ);
  angular.copy(body.angularVelocity);
  addAngularImpulse(angular, body, turn, 1);
  for (let axis = 0; axis < 3; axis++) {
    if (!(greatest(abs(linear.at(axis)), abs(angular.at(axis))) <= 1048576)) return false;
  }
  linear.snap();
  angular.snap();
  body.linearVelocity.copy(linear);
  body.angularVelocity.copy(angular);
  touch(slot);
  return true;
}

/** Disturbs what is near a box of edited cells, given by its centre and half extents in cells. */
export function disturbCells(slot: i32, x: f64, y: f64, z: f64, halfX: f64, halfY: f64, halfZ: f64): void {
  const grid = bodyAt(slot);
  const half = grid.geometry.half;
  // A height field's cells reach from its lowest point to its highest.
  if (grid.geometry.kind !== GRID) halfY = grid.geometry.reach / half.y;
  // One cell more, because an edit also hides or bares the faces of its neighbours.
  aabb.centre.set(2 * half.x * x, 2 * half.y * y, 2 * half.z * z);
  aabb.half.set(2 * half.x * (halfX + 1), 2 * half.y * (halfY + 1), 2 * half.z * (halfZ + 1));
  grid.loadFrame(frame);
  aabb.setTransformed(frame, aabb);
  if (grid.isPlanar) aabb.half.y = 1e9;
  for (let link = grid.firstLink; link !== 0; link = linkAt(link).next) {
    const other = bodyAt(farEndOf(link));
    // A 2D collider meets a voxel grid as a prism, and a tile grid is one at any height.
    const lower = lifted(other, other.fatLower, -1);
    const upper = lifted(other, other.fatUpper, 1);
    if (overlaps(lower, upper, aabb.lowerLanes(), aabb.upperLanes())) touch(farEndOf(link));
  }
}
