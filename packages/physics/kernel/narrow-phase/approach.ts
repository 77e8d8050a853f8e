// A speculative contact is a plane that the solver lets nothing cross. Measured where two pieces are now, it would stop
// one that is only going to pass by, and meet one that does hit at the wrong angle. So where the plane would be crossed
// within the tick, B is moved along its way, by Newton's method on the gap, until it lands or has cleared A. Under a
// straight move the gap is convex in time, so no step passes the impact.

import { TRIANGLE } from '../../src/state/codes';
import { staticVec, Vec } from '../algebra/vec';
import { Convex } from '../shapes/convex';
import { SLOP } from '../state/settings';
import { separate, separateClosely, separation } from './separation';

const MAX_STEPS = 8;
/** Metres. Each step aims at this gap, and twice that counts as landing. */
const SHORT: f64 = 1e-4;

const shift = staticVec();

export function movePiece(piece: Convex, velocity: Vec, seconds: f64): void {
  shift.setScaled(velocity, seconds);
  piece.frame.origin.add(shift, 1);
  for (let i = 0; i < 3 && piece.kind === TRIANGLE; i++) piece.corner(i).add(shift, 1);
}

/** Whether B would cross the plane of `separation` within `seconds`, and slide far enough along it for that to be in doubt. */
// @inline
export function isApproaching(velocity: Vec, seconds: f64): bool {
  const closing = -velocity.dot(separation.normal);
  if (separation.gap <= 2 * SHORT || separation.gap >= closing * seconds) return false;
  return (velocity.dot(velocity) - closing * closing) * seconds * seconds > SLOP * SLOP;
}

// @inline
export function hasLanded(): bool {
  return separation.gap <= 2 * SHORT;
}

/** Moves `b`, leaves `separation` as it is there, and returns the seconds that it has moved for. */
export function followApproach(a: Convex, b: Convex, velocity: Vec, seconds: f64): f64 {
  let time: f64 = 0;
  for (let step = 0; step < MAX_STEPS && !hasLanded(); step++) {
    const closing = -velocity.dot(separation.normal);
    if (separation.gap >= closing * (seconds - time)) break;
    const advance = (separation.gap - SHORT) / closing;
    movePiece(b, velocity, advance);
    time += advance;
    separate(a, b, Infinity);
    if (hasLanded()) separateClosely(a, b);
  }
  return time;
}
