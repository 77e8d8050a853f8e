// Ray casts and shape casts: moves a point or a convex piece along a straight line until it meets another.

import { BOX, SPHERE, TRIANGLE } from '../../src/state/codes';
import { least, staticVec, Vec } from '../algebra/vec';
import { coreDistance, guessDirection, nearestNormal, nearestOnA } from '../narrow-phase/distance';
import { Convex } from '../shapes/convex';

export const MISS: f64 = Infinity;
/** Metres. */
const ARRIVED: f64 = 1e-7;
/** Metres. A ray this near the seam between two cells is on it. */
const SEAM: f64 = 1e-8;

/** On the target's surface, and pointing out of it. For a cast that starts inside, against its direction. */
export const castPoint = staticVec();
export const castNormal = staticVec();

const start = staticVec();
const heading = staticVec();
const shift = staticVec();
const u = staticVec();
const v = staticVec();

function rayAtSphere(sphere: Convex, origin: Vec, direction: Vec): f64 {
  start.setDifference(origin, sphere.frame.origin);
  const squaredRadius = sphere.radius * sphere.radius;
  if (start.dot(start) <= squaredRadius) return 0;
  const nearest = -start.dot(direction);
  start.add(direction, nearest);
  const squaredChord = squaredRadius - start.dot(start);
  if (nearest < 0 || squaredChord < 0) return MISS;
  castNormal.setSum(start, direction, -sqrt(squaredChord));
  castNormal.normalize();
  return nearest - sqrt(squaredChord);
}

/** Whether the face of a grid's cell by which the ray enters along an axis lies against another cell. */
// @inline
function isHidden(cell: Convex, axis: i32): bool {
  return (cell.hiddenFaces & (1 << (2 * axis + i32(heading.at(axis) < 0)))) !== 0;
}

/** The axis of a face that is not hidden and that the ray also enters at `distance`, as it does on a seam, or -1. */
function bareFaceAt(cell: Convex, distance: f64): i32 {
  for (let axis = 0; axis < 3; axis++) {
    const speed = heading.at(axis);
    const inside = cell.half.at(axis) + copysign(1.0, speed) * (start.at(axis) + speed * distance);
    if (speed !== 0 && inside < SEAM && !isHidden(cell, axis)) return axis;
  }
  return -1;
}

function rayAtBox(box: Convex, origin: Vec, direction: Vec): f64 {
  box.frame.untransform(start, origin);
  box.frame.unrotate(heading, direction);
  let entry: f64 = 0;
  let exit: f64 = Infinity;
  let face = 0;
  for (let axis = 0; axis < 3; axis++) {
    const speed = heading.at(axis);
    const half = box.half.at(axis);
    if (speed === 0) {
      if (abs(start.at(axis)) > half + (box.hiddenFaces !== 0 ? SEAM : 0)) return MISS;
      continue;
    }
    const inverse = 1 / speed;
    const middle = -start.at(axis) * inverse;
    const near = middle - half * abs(inverse);
    exit = least(exit, middle + half * abs(inverse));
    if (near <= entry) continue;
    entry = near;
    face = axis;
  }
  if (entry > exit + 1e-12) return MISS;
  if (entry > 0 && isHidden(box, face)) {
    const bare = bareFaceAt(box, entry);
    // The ray has come out of the next cell, which must win.
    if (bare < 0) entry += 10 * SEAM;
    else face = bare;
  }
  castNormal.setScaled(box.frame.axis(face), heading.at(face) > 0 ? -1 : 1);
  return entry;
}

export function rayAtTriangle(triangle: Convex, origin: Vec, direction: Vec): f64 {
  u.setDifference(triangle.corner(1), triangle.corner(0));
  v.setDifference(triangle.corner(2), triangle.corner(0));
  castNormal.setCross(u, v);
  const facing = castNormal.dot(direction);
  if (facing * facing <= 1e-24 * castNormal.dot(castNormal)) return MISS;
  start.setDifference(triangle.corner(0), origin);
  heading.setCross(start, direction);
  const s = heading.dot(v) / facing;
  const t = -heading.dot(u) / facing;
  const distance = castNormal.dot(start) / facing;
  // The allowance closes the cracks that rounding would leave between neighbours.
  if (s < -1e-9 || t < -1e-9 || s + t > 1 + 1e-9 || distance < 0) return MISS;
  castNormal.scale((facing > 0 ? -1 : 1) / castNormal.length());
  return distance;
}

/** Advances by the gap over the closing speed, which can never overshoot a convex target. */
export function castPiece(mover: Convex, target: Convex, direction: Vec, limit: f64): f64 {
  const radii = mover.radius + target.radius;
  let travelled: f64 = 0;
  guessDirection(castNormal, target, mover);
  for (let iteration = 0; iteration < 48; iteration++) {
    shift.setScaled(direction, travelled);
    const distance = coreDistance(target, mover, shift, castNormal, 0.01 * ARRIVED, Infinity);
    const gap = distance - radii;
    if (iteration === 0 && gap <= 0) {
      mover.loadMiddle(castPoint);
      castNormal.setScaled(direction, -1);
      return 0;
    }
    if (distance === 0) break;
    castPoint.setSum(nearestOnA, nearestNormal, target.radius);
    // From very near, the search's normal is mostly rounding error.
    if (distance > 0.25 * ARRIVED || iteration === 0) castNormal.copy(nearestNormal);
    const closing = -castNormal.dot(direction);
    if (gap < ARRIVED) return closing > 0.01 ? travelled + gap / closing : travelled;
    if (closing <= 1e-12) return MISS;
    travelled += (gap - 0.5 * ARRIVED) / closing;
    if (travelled > limit + ARRIVED) return MISS;
  }
  return travelled;
}

/** `point` is a sphere without a radius, at the ray's origin. */
export function castRay(point: Convex, target: Convex, direction: Vec, limit: f64): f64 {
  const origin = point.frame.origin;
  let distance: f64;
  if (target.kind === BOX) distance = rayAtBox(target, origin, direction);
  else if (target.kind === SPHERE) distance = rayAtSphere(target, origin, direction);
  else if (target.kind === TRIANGLE) distance = rayAtTriangle(target, origin, direction);
  else distance = castPiece(point, target, direction, limit);
  if (distance === 0 && target.kind !== TRIANGLE) castNormal.setScaled(direction, -1);
  castPoint.setSum(origin, direction, distance);
  return distance;
}
