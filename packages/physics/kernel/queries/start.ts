// Shapes that already touch where a query puts them. A body at rest is a hair inside its floor, so a sweep from its pose
// is lifted out of whatever it touches and is not moving into, and then runs again.

import { clamp } from '../algebra/frame';
import { greatest, least, staticVec, Vec } from '../algebra/vec';
import { gapAlong, guessDirection } from '../narrow-phase/distance';
import { smoothSeams } from '../narrow-phase/seams';
import { separate, separation } from '../narrow-phase/separation';
import { Convex } from '../shapes/convex';
import { castNormal, castPoint } from './cast';

/** Metres. A shape that is no farther in than this is only touching. */
export const TOUCHING_DEPTH: f64 = 0.005;
/** Metres left under a lifted shape, so that it clears the seams ahead. */
const CLEARANCE: f64 = 2e-5;

/** In world axes. */
export const lift = staticVec();

function loadNearestOnBox(box: Convex, to: Vec): void {
  box.frame.untransform(castPoint, to);
  for (let axis = 0; axis < 3; axis++)
    castPoint.setAt(axis, clamp(castPoint.at(axis), -box.half.at(axis), box.half.at(axis)));
  box.frame.transform(castPoint, castPoint);
}

/**
 * Returns the gap between two pieces, and sets `castNormal` and `castPoint`. Beyond `margin`, or at a seam that the next
 * piece answers for, the gap is infinite.
 */
export function measureStart(target: Convex, probe: Convex, margin: f64): f64 {
  guessDirection(separation.normal, target, probe);
  separate(target, probe, margin);
  const gap = separation.gap;
  if (gap > margin) return Infinity;
  castNormal.copy(separation.normal);
  if (separation.hasWitness) castPoint.setSum(separation.witness, castNormal, -probe.radius - gap);
  else loadNearestOnBox(target, probe.frame.origin);
  if (!smoothSeams(target, probe, 1)) return gap < -4 * TOUCHING_DEPTH ? gap : Infinity;
  if (castNormal.dot(separation.normal) > 0.9999) return gap;
  castNormal.copy(separation.normal);
  return gapAlong(target, probe, castNormal) - target.radius - probe.radius;
}

/** The farthest that any touch asks for each way along each axis: unlike a sum, that owes nothing to their order. */
const mostUp = staticVec();
const mostDown = staticVec();

export function clearLift(): void {
  lift.set(0, 0, 0);
  mostUp.set(0, 0, 0);
  mostDown.set(0, 0, 0);
}

export function liftOut(normal: Vec, gap: f64): void {
  for (let axis = 0; axis < 3; axis++) {
    const move = normal.at(axis) * greatest(0, CLEARANCE - gap);
    mostUp.setAt(axis, greatest(mostUp.at(axis), move));
    mostDown.setAt(axis, least(mostDown.at(axis), move));
  }
  lift.setSum(mostUp, mostDown, 1);
}
