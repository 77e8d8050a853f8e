import { CAPSULE, SPHERE } from '../../src/state/codes';
import { clamp, staticBounds, staticFrame } from '../algebra/frame';
import { least, staticVec } from '../algebra/vec';
import { Body, bodyAt } from '../state/body';
import { CONTACT_MARGIN, LOOK_AHEAD, settings } from '../state/settings';
import { contains } from './tree';
import { syncLeaf } from './world-tree';

/** Metres by which loose bounds exceed swept ones. More means fewer tree edits, but more pairs. */
const LOOSENESS: f32 = 0.035;

const frame = staticFrame();
const bounds = staticBounds();
const tip = staticVec();

/** An upper limit on how fast turning moves a body's surface outwards. */
// @inline
export function rimSpeed(body: Body): f64 {
  return body.geometry.kind === SPHERE ? 0 : body.angularVelocity.length() * body.geometry.reach;
}

function updateSweptBounds(body: Body): void {
  const geometry = body.geometry;
  if (geometry.kind === SPHERE) {
    bounds.centre.copy(body.position);
    bounds.half.copy(geometry.bounds.half);
  } else if (geometry.kind === CAPSULE) {
    body.loadFrame(frame);
    frame.rotate(tip, geometry.half);
    bounds.centre.copy(body.position);
    bounds.half.set(abs(tip.x), abs(tip.y), abs(tip.z));
    bounds.grow(geometry.radius);
  } else {
    body.loadFrame(frame);
    bounds.setTransformed(frame, geometry.bounds);
  }
  bounds.grow(0.5 * CONTACT_MARGIN + least(LOOK_AHEAD, rimSpeed(body) * settings.deltaSeconds));
  for (let axis = 0; axis < 3; axis++) {
    const travel = 0.5 * clamp(body.linearVelocity.at(axis) * settings.deltaSeconds, -LOOK_AHEAD, LOOK_AHEAD);
    bounds.centre.setAt(axis, bounds.centre.at(axis) + travel);
    bounds.half.setAt(axis, bounds.half.at(axis) + abs(travel));
  }
  body.sweptLower = bounds.lowerLanes();
  body.sweptUpper = bounds.upperLanes();
}

/** Returns whether the loose bounds had to change. `refit` changes them anyway, so that they can shrink. */
export function updateBounds(slot: i32, refit: bool): bool {
  const body = bodyAt(slot);
  updateSweptBounds(body);
  if (!refit && contains(body.looseLower, body.looseUpper, body.sweptLower, body.sweptUpper)) return false;
  // Room for two more ticks of travel.
  tip.setScaled(body.linearVelocity, 2 * settings.deltaSeconds);
  const ahead = f32x4.pmin(f32x4.pmax(tip.toLanes(), f32x4.splat(-0.5)), f32x4.splat(0.5));
  const slack = f32x4(LOOSENESS, LOOSENESS, LOOSENESS, 0);
  body.looseLower = f32x4.add(f32x4.sub(body.sweptLower, slack), f32x4.pmin(ahead, f32x4.splat(0)));
  body.looseUpper = f32x4.add(f32x4.add(body.sweptUpper, slack), f32x4.pmax(ahead, f32x4.splat(0)));
  syncLeaf(slot);
  return true;
}
