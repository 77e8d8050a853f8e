// General and wheel joints, each of whose six axes is locked, limited, driven or free. Offsets are along A's axes.
// Angles are Euler's: a turn about A's axis f, then about m, then about B's axis l. So
//
//   ω = a'·f + b'·m + c'·l,   m = (l × f) / cos b,   and the rows are   (m × l) / cos b,   m,   (f × m) / cos b.
//
// They fail as b nears a quarter turn, so the axis that can turn least goes in the middle.

import { AXIS_FREE, AXIS_LIMITED, AXIS_LOCKED, LIMITED, WHEEL_JOINT } from '../../src/state/codes';
import { angleOf, PI } from '../algebra/quat';
import { greatest, staticVec, Vec, vecAt } from '../algebra/vec';
import { Drive, JointAxis } from '../generated/records';
import { Joint } from '../state/joint';
import { addRow, axesA, axesB, countTurns, driveError, freeAxis, gap, leverA, reading } from './rows';
import { System } from './system';

/** Where the drives start among a joint's saved impulses. */
const DRIVES = 6;

const wheelAxes = memory.data(6 * offsetof<JointAxis>(), 8);
const directions = memory.data(6 * 24, 8);
const middle = staticVec();

// @inline
function axisOf(joint: Joint, index: i32): JointAxis {
  const first = joint.kind === WHEEL_JOINT ? wheelAxes : joint.axesAddress;
  return changetype<JointAxis>(first + index * offsetof<JointAxis>());
}

// @inline
function positionAddress(index: i32): usize {
  return reading.axes + index * 8;
}

// @inline
function suspensionOf(joint: Joint): i32 {
  return joint.isPlanar ? 2 : 1;
}

// @inline
function spinOf(joint: Joint): i32 {
  return joint.isPlanar ? 4 : 3;
}

/** A wheel's limits and spring are its suspension's, and its motor spins it. */
function describeWheel(joint: Joint): void {
  for (let i = 0; i < 6; i++) {
    axisOf(joint, i).state = AXIS_LOCKED;
    axisOf(joint, i).min = i === 4 ? joint.steering : 0;
  }
  const suspension = axisOf(joint, suspensionOf(joint));
  suspension.state = joint.is(LIMITED) ? AXIS_LIMITED : AXIS_FREE;
  suspension.min = joint.min;
  suspension.max = joint.max;
  axisOf(joint, spinOf(joint)).state = AXIS_FREE;
}

function driveOf(joint: Joint, index: i32): Drive {
  if (joint.kind === WHEEL_JOINT && index === suspensionOf(joint)) return joint.spring;
  return joint.kind === WHEEL_JOINT && index === spinOf(joint) ? joint.motor : axisOf(joint, index).drive;
}

function playOf(axis: JointAxis): f64 {
  if (axis.state === AXIS_LOCKED) return 0;
  return axis.state === AXIS_FREE ? Infinity : greatest(abs(axis.min), abs(axis.max));
}

function setAngle(joint: Joint, index: i32, sine: f64, cosine: f64, isKept: bool): void {
  const length = sqrt(sine * sine + cosine * cosine);
  const angle =
    cosine < 0 && sine === 0
      ? PI
      : cosine < 0
        ? angleOf(length - cosine, sine)
        : angleOf(sine, length + cosine);
  const axis = axisOf(joint, 3 + index);
  const isLimited = axis.state !== AXIS_FREE;
  const max = axis.state === AXIS_LOCKED ? axis.min : axis.max;
  store<f64>(positionAddress(3 + index), countTurns(joint, index, angle, isLimited, axis.min, max, isKept));
}

function measureAngles(joint: Joint, isKept: bool): void {
  if (joint.isPlanar) {
    vecAt(directions, 4).set(0, -1, 0);
    setAngle(joint, 1, axesB.axis(0).dot(axesA.axis(2)), axesB.axis(0).dot(axesA.axis(0)), isKept);
    return;
  }
  let m = 2;
  for (let i = 0; i < 2; i++) if (playOf(axisOf(joint, 3 + i)) < playOf(axisOf(joint, 3 + m))) m = i;
  const f = (m + 2) % 3;
  const l = (m + 1) % 3;
  const first: Vec = axesA.axis(f);
  const last: Vec = axesB.axis(l);
  middle.setCross(last, first);
  const cosine = middle.normalize();
  setAngle(joint, m, last.dot(first), cosine, isKept);
  setAngle(joint, f, middle.dot(axesA.axis(l)), middle.dot(axesA.axis(m)), isKept);
  setAngle(joint, l, middle.dot(axesB.axis(f)), middle.dot(axesB.axis(m)), isKept);
  vecAt(directions, 3 + m).copy(middle);
  vecAt(directions, 3 + f).setCross(middle, last);
  vecAt(directions, 3 + f).scale(1 / greatest(0.05, cosine));
  vecAt(directions, 3 + l).setCross(first, middle);
  vecAt(directions, 3 + l).scale(1 / greatest(0.05, cosine));
}

/** In 2D, the axes that stay in the plane are X, Z and the turn about Y. */
// @inline
function isUsed(joint: Joint, index: i32): bool {
  return !joint.isPlanar || (index & 1) === 0;
}

export function layOutAxes(system: System, isKept: bool): void {
  const joint = system.joint;
  if (joint.kind === WHEEL_JOINT) describeWheel(joint);
  // The rails are A's, so A is pushed where B's anchor is.
  leverA.add(gap, 1);
  for (let i = 0; i < 3; i++) {
    vecAt(directions, i).copy(axesA.axis(i));
    store<f64>(positionAddress(i), gap.dot(axesA.axis(i)));
  }
  measureAngles(joint, isKept);
  freeAxis.copy(vecAt(directions, spinOf(joint)));
  reading.position = load<f64>(positionAddress(spinOf(joint)));

  for (let i = 0; i < 6; i++) {
    const axis = axisOf(joint, i);
    if (isUsed(joint, i) && axis.state === AXIS_LOCKED)
      addRow(system, i, vecAt(directions, i), i < 3, load<f64>(positionAddress(i)) - axis.min);
  }
  system.springStart = system.count;
  system.motorStart = system.count;
  for (let i = 0; i < 6; i++) {
    const drive = driveOf(joint, i);
    if (!isUsed(joint, i) || drive.mode === 0) continue;
    const isWrapped = i >= 3 && axisOf(joint, i).state === AXIS_FREE;
    const error = driveError(drive, load<f64>(positionAddress(i)), isWrapped);
    const row = addRow(system, DRIVES + i, vecAt(directions, i), i < 3, error);
    row.drive = drive;
    row.limit = -1;
  }
  system.limitStart = system.count;
  for (let i = 0; i < 6; i++) {
    const axis = axisOf(joint, i);
    if (!isUsed(joint, i) || axis.state !== AXIS_LIMITED) continue;
    for (let k = system.motorStart; k < system.limitStart; k++)
      if (i32(system.row(k).index) === DRIVES + i) system.row(k).limit = i8(system.count);
    const position = load<f64>(positionAddress(i));
    addRow(system, i, vecAt(directions, i), i < 3, position - axis.min).room = axis.max - position;
  }
}
