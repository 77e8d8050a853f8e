import { CAPSULE, SPHERE } from '../../src/state/codes';
import { clamp, staticAabb, staticFrame } from '../algebra/frame';
import { least, staticVec } from '../algebra/vec';
import { Body, bodyAt } from '../state/body';
import { CONTACT_MARGIN, LOOK_AHEAD, settings } from '../state/settings';
import { contains } from './bvh';
import { syncLeaf } from './world-bvh';

/** Metres by which a fat AABB exceeds the swept one. More means fewer BVH edits, but more pairs. */
const FAT_MARGIN: f32 = 0.035;

const frame = staticFrame();
const aabb = staticAabb();
const tip = staticVec();

/** An upper limit on how fast turning moves a body's surface outwards. */
// @inline
export function rimSpeed(body: Body): f64 {
  return body.geometry.kind === SPHERE ? 0 : body.angularVelocity.length() * body.geometry.reach;
}

function updateSweptAabb(body: Body): void {
  const geometry = body.geometry;
  if (geometry.kind === SPHERE) {
    aabb.centre.copy(body.position);
    aabb.half.copy(geometry.aabb.half);
  } else if (geometry.kind === CAPSULE) {
    body.loadFrame(frame);
    frame.rotate(tip, geometry.half);
    aabb.centre.copy(body.position);
    aabb.half.set(abs(tip.x), abs(tip.y), abs(tip.z));
    aabb.grow(geometry.radius);
  } else {
    body.loadFrame(frame);
    aabb.setTransformed(frame, geometry.aabb);
  }
  aabb.grow(0.5 * CONTACT_MARGIN + least(LOOK_AHEAD, rimSpeed(body) * settings.deltaSeconds));
  for (let axis = 0; axis < 3; axis++) {
    const travel = 0.5 * clamp(body.linearVelocity.at(axis) * settings.deltaSeconds, -LOOK_AHEAD, LOOK_AHEAD);
    aabb.centre.setAt(axis, aabb.centre.at(axis) + travel);
    aabb.half.setAt(axis, aabb.half.at(axis) + abs(travel));
  }
  body.sweptLower = aabb.lowerLanes();
  body.sweptUpper = aabb.upperLanes();
}

/** Returns whether the fat AABB had to change. `refit` changes it anyway, so that it can shrink. */
export function updateAabbs(slot: i32, refit: bool): bool {
  const body = bodyAt(slot);
  updateSweptAabb(body);
  if (!refit && contains(body.fatLower, body.fatUpper, body.sweptLower, body.sweptUpper)) return false;
  // Room for two more ticks of travel.
  tip.setScaled(body.linearVelocity, 2 * settings.deltaSeconds);
  const ahead = f32x4.pmin(f32x4.pmax(tip.toLanes(), f32x4.splat(-0.5)), f32x4.splat(0.5));
  const slack = f32x4(FAT_MARGIN, FAT_MARGIN, FAT_MARGIN, 0);
  body.fatLower = f32x4.add(f32x4.sub(body.sweptLower, slack), f32x4.pmin(ahead, f32x4.splat(0)));
  body.fatUpper = f32x4.add(f32x4.add(body.sweptUpper, slack), f32x4.pmax(ahead, f32x4.splat(0)));
  syncLeaf(slot);
  return true;
}
