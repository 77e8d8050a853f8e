// What the rows of the joint in hand are made from.

import { staticFrame } from '../algebra/frame';
import { PI } from '../algebra/quat';
import { staticVec, Vec } from '../algebra/vec';
import { Drive, Reading } from '../generated/records';
import { Joint } from '../state/joint';
import { JointRow, System } from './system';

/** What `layOut` last found, for the host. */
export const reading = changetype<Reading>(memory.data(offsetof<Reading>(), 8));

export const axesA = staticFrame();
export const axesB = staticFrame();
/** From each centre to its anchor, and from A's anchor to B's. */
export const leverA = staticVec();
export const leverB = staticVec();
export const gap = staticVec();
/** The direction of `reading.position`. */
export const freeAxis = staticVec();

// @inline
export function addRow(system: System, index: i32, direction: Vec, isLinear: bool, amount: f64): JointRow {
  const row = system.row(system.count++);
  row.index = u8(index);
  row.isLinear = isLinear;
  row.error = amount;
  const onA = row.on(true);
  const onB = row.on(false);
  if (isLinear) {
    onA.linear.copy(direction);
    onB.linear.copy(direction);
    onA.angular.setCross(leverA, direction);
    onB.angular.setCross(leverB, direction);
  } else {
    onA.linear.set(0, 0, 0);
    onB.linear.set(0, 0, 0);
    onA.angular.copy(direction);
    onB.angular.copy(direction);
  }
  return row;
}

// @inline
export function wrap(angle: f64): f64 {
  return angle - 2 * PI * nearest(angle / (2 * PI));
}

/**
 * An angle with its whole turns: the one nearest to where it was. Between limits less than a turn apart, it is the one
 * nearest to their middle, so an angle outside them belongs to the nearer end.
 */
// @inline
export function countTurns(
  joint: Joint,
  axis: i32,
  angle: f64,
  isLimited: bool,
  min: f64,
  max: f64,
  isKept: bool,
): f64 {
  const near = isLimited && max - min < 1.9 * PI ? 0.5 * (min + max) : joint.angles.at(axis);
  const counted = angle + 2 * PI * nearest((near - angle) / (2 * PI));
  // An overflow must never reach the state.
  if (isKept && abs(counted) < Infinity) joint.angles.setAt(axis, counted);
  return counted;
}

/** With `mayWrap`, a target within half a turn of 0 is a direction, and is reached the short way round. */
// @inline
export function driveError(drive: Drive, position: f64, mayWrap: bool): f64 {
  return mayWrap && abs(drive.target.x) < PI + 1e-9
    ? wrap(position - drive.target.x)
    : position - drive.target.x;
}
