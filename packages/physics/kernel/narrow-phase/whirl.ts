// The solver takes each contact point to go on in a straight line, but on a body that spins fast it goes round in a
// circle. A point whose line meets the other body, while its circle stays clear, would be a ghost contact.

import { DYNAMIC, SPHERE } from '../../src/state/codes';
import { Frame } from '../algebra/frame';
import { staticVec, Vec } from '../algebra/vec';
import { Body } from '../state/body';

/** Radians in a tick. Up to this, the line is within a hundredth of the body's size of the circle. */
export const WHIRL: f32 = 0.14;
/** Metres. A circle that dips no deeper than this only grazes. */
const GRAZE: f64 = 2e-4;

// Of the faster body, in A's frame.
const axis = staticVec();
const centre = staticVec();
/** How far it turns, or 0 if that is too little to matter. */
let angle: f64 = 0;
/** 1 if it is A, and -1 if it is B. */
let sense: f64 = 0;
/** How far B moves meanwhile. */
const shift = staticVec();

const arm = staticVec();
const across = staticVec();

// @inline
function squaredSpinOf(body: Body): f64 {
  return body.geometry.kind === SPHERE ? 0 : body.angularVelocity.dot(body.angularVelocity);
}

/** Takes up a pair. `relative` and `velocity` are B's, as seen from A. */
export function findWhirl(a: Body, b: Body, relative: Frame, velocity: Vec, seconds: f64): void {
  const body = squaredSpinOf(a) > squaredSpinOf(b) ? a : b;
  angle = 0;
  if (squaredSpinOf(body) * seconds * seconds < f64(WHIRL * WHIRL)) return;
  body.rotation.unrotate(axis, body.angularVelocity);
  angle = axis.normalize() * seconds;
  sense = body === a ? 1 : -1;
  shift.setScaled(velocity, seconds);
  centre.setSum(body.geometry.center, body.centerOfMassOffset, 1);
  if (!body.is(DYNAMIC)) centre.set(0, 0, 0);
  if (body === a) return;
  relative.rotate(axis, axis);
  relative.transform(centre, centre);
}

/** For a point on B that is `gap` from A along `normal`. */
// @inline
export function isGhost(point: Vec, gap: f64, normal: Vec): bool {
  return angle > 0 && gap > GRAZE && staysClear(point, gap, normal);
}

function staysClear(point: Vec, gap: f64, normal: Vec): bool {
  const room = gap + shift.dot(normal);
  arm.setDifference(point, centre);
  if (sense > 0) arm.add(normal, -gap);
  arm.add(axis, -arm.dot(axis));
  across.setCross(axis, arm);
  const straight = sense * across.dot(normal);
  const present = sense * arm.dot(normal);
  const farthest = sqrt(straight * straight + present * present);
  return straight * angle > room && farthest - present < room + GRAZE;
}
