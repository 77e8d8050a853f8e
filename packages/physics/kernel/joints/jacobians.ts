// The rows of each kind of joint, at the present poses of its members. A row has an error C and a Jacobian J, with
// C' = J·v. For a direction n, and levers r from the centres of mass to the anchors:
//
//   along n:   C' = n·(vB - vA) + (rB × n)·ωB - (rA × n)·ωA
//   about n:   C' = n·(ωB - ωA)

import {
  BALL_JOINT,
  CONE_JOINT,
  DISTANCE_JOINT,
  FIXED_JOINT,
  HINGE_JOINT,
  LIMITED,
  SLIDER_JOINT,
  WHEEL_JOINT,
} from '../../src/state/codes';
import { angleOf, PI, staticQuat } from '../algebra/quat';
import { greatest, staticVec } from '../algebra/vec';
import { Drive } from '../generated/records';
import { layOutAxes } from './axes';
import {
  addRow,
  axesA,
  axesB,
  countTurns,
  driveError,
  freeAxis,
  gap,
  leverA,
  leverB,
  reading,
  wrap,
} from './rows';
import { System } from './system';

// Where each group starts among a joint's saved impulses.
const ANGULAR_LOCKS = 3;
const LIMITS = 6;
const MOTOR = 8;
const SPRING = 11;

const rotationA = staticQuat();
const rotationB = staticQuat();
const relative = staticQuat();
const excess = staticQuat();
const axis = staticVec();
const error = staticVec();

function loadRotations(system: System): void {
  rotationA.setProduct(system.a.rotation, 1, system.joint.frame(0).rotation);
  rotationB.setProduct(system.b.rotation, 1, system.joint.frame(1).rotation);
  relative.setProduct(rotationA, -1, rotationB);
  axesA.setRotation(rotationA);
  axesB.setRotation(rotationB);
}

function lockPosition(system: System): void {
  for (let i = 0; i < 3; i += system.joint.isPlanar ? 2 : 1) {
    axis.set(f64(i === 0), f64(i === 1), f64(i === 2));
    addRow(system, i, axis, true, gap.at(i));
  }
}

function lockRotation(system: System): void {
  relative.toTurn(error);
  const isPlanar = system.joint.isPlanar;
  for (let i = i32(isPlanar); i < 3; i += isPlanar ? 2 : 1)
    addRow(system, ANGULAR_LOCKS + i, axesA.axis(i), false, error.at(i));
}

function layOutHinge(system: System): void {
  if (system.joint.isPlanar) {
    freeAxis.set(0, -1, 0);
    reading.position = -angleOf(relative.y, relative.w);
    return;
  }
  error.setCross(axesA.axis(0), axesB.axis(0));
  for (let i = 1; i < 3; i++)
    addRow(system, ANGULAR_LOCKS + i, axesA.axis(i), false, error.dot(axesA.axis(i)));
  freeAxis.copy(axesA.axis(0));
  reading.position = angleOf(relative.x, relative.w);
}

function layOutSlider(system: System): void {
  // The rail is A's, so A is pushed where B's anchor is.
  leverA.add(gap, 1);
  for (let i = system.joint.isPlanar ? 2 : 1; i < 3; i++)
    addRow(system, i, axesA.axis(i), true, gap.dot(axesA.axis(i)));
  lockRotation(system);
  freeAxis.copy(axesA.axis(0));
  reading.position = gap.dot(freeAxis);
}

function layOutDistance(system: System, isFree: bool): void {
  freeAxis.copy(gap);
  reading.position = freeAxis.normalize();
  if (reading.position === 0) freeAxis.set(1, 0, 0);
  if (!isFree) addRow(system, 0, freeAxis, true, reading.position - system.joint.length);
}

function measureCone(): void {
  const along = sqrt(relative.z * relative.z + relative.w * relative.w);
  reading.swing = angleOf(sqrt(relative.x * relative.x + relative.y * relative.y), along);
  reading.position = along > 0 ? angleOf(relative.z, relative.w) : 0;
  // Twist has no meaning where the axes are opposed.
  freeAxis.setSum(axesA.axis(2), axesB.axis(2), 1);
  freeAxis.scale(1 / greatest(0.1, 1 + axesA.axis(2).dot(axesB.axis(2))));
}

function addDrive(system: System, index: i32, drive: Drive, isLinear: bool): void {
  if (drive.mode === 0) return;
  const joint = system.joint;
  if (joint.kind === BALL_JOINT || joint.kind === CONE_JOINT) {
    excess.setDifference(relative, drive.target);
    excess.toTurn(error);
    for (let i = 0; i < 3; i++) addRow(system, index + i, axesA.axis(i), false, error.at(i)).drive = drive;
    return;
  }
  // The short way round may lead through a limit.
  const amount = driveError(drive, reading.position, !isLinear && !joint.is(LIMITED));
  addRow(system, index, freeAxis, isLinear, amount).drive = drive;
}

/** Returns whether its free axis is a line. `wantsReading` has it measure even what no row needs. */
export function layOut(system: System, wantsReading: bool): bool {
  const joint = system.joint;
  const kind = joint.kind;
  leverA.setDifference(joint.frame(0).anchor, system.a.center);
  system.a.frame.rotate(leverA, leverA);
  leverB.setDifference(joint.frame(1).anchor, system.b.center);
  system.b.frame.rotate(leverB, leverB);
  gap.setDifference(system.b.frame.origin, system.a.frame.origin);
  gap.set(gap.x + leverB.x - leverA.x, gap.y + leverB.y - leverA.y, gap.z + leverB.z - leverA.z);

  const isLimited = joint.is(LIMITED);
  const hasMore = isLimited || joint.motor.mode + joint.spring.mode !== 0;
  const isLinear = kind === SLIDER_JOINT || kind === DISTANCE_JOINT;
  const isRound = kind === BALL_JOINT || kind === CONE_JOINT;
  system.count = 0;
  system.driveRows = isRound ? 3 : 1;
  if (kind >= WHEEL_JOINT) {
    loadRotations(system);
    layOutAxes(system, !wantsReading);
    return false;
  }
  if (kind === DISTANCE_JOINT) layOutDistance(system, hasMore);
  else {
    if (!isRound || hasMore || wantsReading) loadRotations(system);
    if (kind === SLIDER_JOINT) layOutSlider(system);
    else lockPosition(system);
    if (kind === HINGE_JOINT) layOutHinge(system);
    else if (kind === FIXED_JOINT) lockRotation(system);
    else if (isRound && (isLimited || wantsReading)) measureCone();
  }
  if (kind === HINGE_JOINT) {
    reading.position = countTurns(joint, 0, reading.position, isLimited, joint.min, joint.max, !wantsReading);
  } else if (isLimited && isRound) {
    // An angle outside its range belongs to the nearer end.
    const middle = 0.5 * (joint.min + joint.max);
    reading.position = middle + wrap(reading.position - middle);
  }
  system.springStart = system.count;
  addDrive(system, SPRING, joint.spring, isLinear);
  system.motorStart = system.count;
  addDrive(system, MOTOR, joint.motor, isLinear);
  system.limitStart = system.count;
  for (let i = system.springStart; i < system.count; i++)
    system.row(i).limit = i8(isLimited ? system.count : -1);
  if (!isLimited) return isLinear;
  const row = addRow(system, LIMITS, freeAxis, isLinear, reading.position - joint.min);
  row.room = joint.max - reading.position;
  if (isRound && joint.max - joint.min > 2 * PI - 1e-6) {
    row.error = PI;
    row.room = PI;
  }
  if (kind === CONE_JOINT) {
    axis.setCross(axesA.axis(2), axesB.axis(2));
    axis.normalize();
    addRow(system, LIMITS + 1, axis, false, 2 * PI).room = joint.maxSwing - reading.swing;
  }
  return isLinear;
}
