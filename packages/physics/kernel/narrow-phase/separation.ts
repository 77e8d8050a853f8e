// The normal and the gap between two convex pieces.

import { BOX, SPHERE, TRIANGLE } from '../../src/state/codes';
import { staticFrame } from '../algebra/frame';
import { greatest, staticVec, Vec } from '../algebra/vec';
import { Separation } from '../generated/records';
import { Convex } from '../shapes/convex';
import { coreDistance, gapAlong, nearestNormal, nearestOnB } from './distance';
import { leastPenetration } from './penetration';

/** Metres. An overlap below this along last tick's normal needs no global search. */
const SHALLOW: f64 = 0.01;
/** Metres. Overlapping cores are measured as if pulled this far apart, where the search is well conditioned. */
const STAND_OFF: f64 = 0.002;
const TOLERANCE: f64 = 1e-6;
/** The share of a gap that may be wrong, where it only decides on a speculative contact. */
const ROUGH: f64 = 0.02;

export const separation = changetype<Separation>(memory.data(offsetof<Separation>(), 8));

const relative = staticFrame();
const axis = staticVec();
const best = staticVec();
const shift = staticVec();

/** The gap between two boxes along a unit axis in A's frame, B being at `relative`. */
// @inline
function boxGap(halfA: Vec, halfB: Vec, along: Vec): f64 {
  const extentA = abs(along.x) * halfA.x + abs(along.y) * halfA.y + abs(along.z) * halfA.z;
  const extentB =
    abs(relative.axis(0).dot(along)) * halfB.x +
    abs(relative.axis(1).dot(along)) * halfB.y +
    abs(relative.axis(2).dot(along)) * halfB.z;
  return abs(relative.origin.dot(along)) - extentA - extentB;
}

/** Tries each axis that can part two boxes. Later ones must win clearly, so that the choice does not flicker. */
function separateBoxes(a: Convex, b: Convex, margin: f64): f64 {
  relative.setRelative(a.frame, b.frame);
  const stride = a.isPlanar ? 2 : 1;
  let widest: f64 = -Infinity;
  for (let side = 0; side < 2; side++) {
    for (let i = 0; i < 3; i += stride) {
      if (side === 0) axis.set(f64(i === 0), f64(i === 1), f64(i === 2));
      else axis.copy(relative.axis(i));
      const gap = boxGap(a.half, b.half, axis);
      if (gap <= widest + f64(side) * 1e-5) continue;
      widest = gap;
      best.copy(axis);
    }
  }
  for (let i = 0; i < 9 && !a.isPlanar && widest <= margin; i++) {
    axis.set(f64(i < 3), f64(i >= 3 && i < 6), f64(i >= 6));
    axis.setCross(axis, relative.axis(i % 3));
    if (axis.dot(axis) < 1e-6) continue;
    axis.normalize();
    const gap = boxGap(a.half, b.half, axis);
    if (gap <= widest + 2e-4) continue;
    widest = gap;
    best.copy(axis);
  }
  if (best.dot(relative.origin) < 0) best.scale(-1);
  a.frame.rotate(separation.normal, best);
  return widest;
}

/** Measures cores whose gap along the normal is `gap`. Returns false if they overlap even when pulled apart. */
function measure(a: Convex, b: Convex, gap: f64, limit: f64, tolerance: f64 = TOLERANCE): bool {
  shift.setScaled(separation.normal, greatest(0, STAND_OFF - gap));
  const distance = coreDistance(a, b, shift, separation.normal, tolerance, limit);
  if (distance === 0) return false;
  separation.normal.copy(nearestNormal);
  separation.gap = distance - shift.dot(nearestNormal);
  separation.witness.copy(nearestOnB);
  return true;
}

function separateCores(a: Convex, b: Convex, limit: f64): void {
  const normal = separation.normal;
  if (a.kind === TRIANGLE) {
    // A triangle has no remembered normal, but its own is nearly always the answer.
    a.loadFaceNormal(axis, 1);
    b.loadMiddle(best);
    best.setDifference(best, a.corner(0));
    normal.setScaled(axis, axis.dot(best) < 0 ? -1 : 1);
  }
  let gap = gapAlong(a, b, normal);
  separation.gap = gap;
  if (gap > limit) return;
  const tolerance = limit < Infinity ? greatest(TOLERANCE, ROUGH * (gap - a.radius - b.radius)) : TOLERANCE;
  if (gap > -SHALLOW && measure(a, b, gap, limit + SHALLOW + STAND_OFF, tolerance)) return;
  if (measure(a, b, STAND_OFF, limit)) {
    // Cores that all but touch give a normal that is mostly rounding error.
    if (separation.gap > 1e-7) return;
    gap = gapAlong(a, b, normal);
  }
  gap = leastPenetration(normal, a, b, gap);
  if (measure(a, b, gap, Infinity)) return;
  separation.gap = gap;
  b.support(separation.witness, normal, -1);
}

/** Measures again two cores that are known to be apart. The stand-off would hide a way past that is narrower than itself. */
export function separateClosely(a: Convex, b: Convex): void {
  const radii = a.radius + b.radius;
  if (separation.hasWitness && radii < STAND_OFF && measure(a, b, STAND_OFF, Infinity))
    separation.gap -= radii;
}

/** Fills `separation`, starting from the unit normal that it holds. A gap above `margin` is only a lower bound. */
export function separate(a: Convex, b: Convex, margin: f64): void {
  const radii = a.radius + b.radius;
  separation.hasWitness = a.kind !== BOX || b.kind !== BOX;
  if (!separation.hasWitness) {
    separation.gap = separateBoxes(a, b, margin);
  } else if (a.kind === SPHERE && b.kind === SPHERE) {
    axis.setDifference(b.frame.origin, a.frame.origin);
    separation.gap = axis.normalize();
    if (separation.gap > 0) separation.normal.copy(axis);
    separation.witness.copy(b.frame.origin);
  } else {
    separateCores(a, b, margin + radii);
  }
  separation.gap -= radii;
}
