// The gyroscopic term of Euler's equations, I·Ω' = -Ω × I·Ω, in the body's axes. Over a step h, the implicit midpoint
// rule finds the mean spin m from
//
//   I·(m - Ω) + h/2·(m × I·m) = 0,   and then Ω ← 2m - Ω.
//
// That keeps the energy. If the body also turns by the quaternion (h·m/2, 1), its angular momentum in the world stays
// as it was too (Simo and Wong). That turn falls short of h·|m|, so h is stretched by tan(θ/2) / (θ/2), with θ = h·|Ω|.

import { BALL_JOINT, CONE_JOINT, DISTANCE_JOINT } from '../../src/state/codes';
import { FRAME_BYTES, Frame } from '../algebra/frame';
import { Quat } from '../algebra/quat';
import { least, Vec } from '../algebra/vec';
import { claim, release } from '../jobs';
import { Body } from '../state/body';
import { jointAt, jointSlotOf, nextJointLink } from '../state/joint';
import { settings } from '../state/settings';
import { ANY_FROZEN_ROTATION, frozenAxesOf } from './mass';

// Radians in a tick. From the first, a spin that is askew is followed through the tick; from the second, any spin is,
// because a push may put it askew at any moment.
const BRISK: f64 = 0.05;
const FAST: f64 = 0.5;

/** Radians in a substep. A faster wheel would nutate more quickly than its axle can follow, and shake itself loose. */
const MOST_ON_AXLE: f64 = 0.55;

/** If so, its joint alone turns its axis, and feels only a part of the gyroscopic torque. */
function outspinsAxle(body: Body): bool {
  if (body.angularVelocity.length() * settings.deltaSeconds < MOST_ON_AXLE * settings.substeps) return false;
  for (let link = body.firstJoint; link !== 0; link = nextJointLink(link)) {
    const joint = jointAt(jointSlotOf(link));
    const turnsFreely =
      joint.kind === BALL_JOINT || joint.kind === CONE_JOINT || joint.kind === DISTANCE_JOINT;
    if (!turnsFreely && joint.holds) return true;
  }
  return false;
}

// @inline
export function mayPrecess(body: Body): bool {
  if ((frozenAxesOf(body) & ANY_FROZEN_ROTATION) !== 0 || body.geometry.isIsotropic) return false;
  return body.firstJoint === 0 || !outspinsAxle(body);
}

/** Whether a spin is far enough off the axes of inertia to wander within `seconds`. */
export function isAskew(spin: Vec, inertia: Frame, seconds: f64): bool {
  const momentum = claim<Vec>(32);
  inertia.rotate(momentum, spin);
  const size = momentum.dot(momentum);
  momentum.setCross(spin, momentum);
  release(momentum);
  return momentum.dot(momentum) * seconds * seconds > 1e-12 * size;
}

/** `velocity` is in world axes. */
// @inline
export function needsSpinSteps(body: Body, velocity: Vec): bool {
  const squared = velocity.dot(velocity) * settings.deltaSeconds * settings.deltaSeconds;
  if (squared < BRISK * BRISK || !mayPrecess(body)) return false;
  const spin = claim<Vec>(32);
  body.rotation.unrotate(spin, velocity);
  const isNeeded = squared > FAST * FAST || isAskew(spin, body.geometry.inertia, settings.deltaSeconds);
  release(spin);
  return isNeeded;
}

/** By Newton's method. */
function loadMeanSpin(mean: Vec, spin: Vec, inertia: Frame, seconds: f64, iterations: i32): void {
  const jacobian = claim<Frame>(FRAME_BYTES);
  const momentum = claim<Vec>(32);
  const column = claim<Vec>(32);
  const residual = jacobian.origin;
  const half = 0.5 * seconds;
  mean.copy(spin);
  for (let left = iterations; left > 0; left--) {
    inertia.rotate(momentum, mean);
    column.setDifference(mean, spin);
    inertia.rotate(residual, column);
    column.setCross(mean, momentum);
    residual.add(column, half);
    for (let i = 0; i < 3; i++) {
      column.setCross(mean, inertia.axis(i));
      jacobian.axis(i).setSum(inertia.axis(i), column, half);
    }
    momentum.scale(half);
    jacobian.axis(0).y -= momentum.z;
    jacobian.axis(0).z += momentum.y;
    jacobian.axis(1).x += momentum.z;
    jacobian.axis(1).z -= momentum.x;
    jacobian.axis(2).x -= momentum.y;
    jacobian.axis(2).y += momentum.x;
    jacobian.invertTransposed();
    jacobian.unrotate(residual, residual);
    mean.add(residual, -1);
  }
  release(jacobian);
}

/** Twice the kinetic energy of a kilogram. */
// @inline
export function energyOf(spin: Vec, inertia: Frame): f64 {
  return (
    spin.x * inertia.axis(0).dot(spin) +
    spin.y * inertia.axis(1).dot(spin) +
    spin.z * inertia.axis(2).dot(spin)
  );
}

/** Advances a spin, and puts in `turn` what the body turns by meanwhile, about its own axes and not of unit length. */
export function precess(spin: Vec, turn: Quat, inertia: Frame, seconds: f64): void {
  const squared = least(9, spin.dot(spin) * seconds * seconds);
  const stretch = 1 + squared * (1.0 / 12.0 + squared * (1.0 / 120.0 + squared * (17.0 / 20160.0)));
  const mean = turn.vector;
  const next = claim<Vec>(32);
  loadMeanSpin(mean, spin, inertia, seconds * stretch, squared < 1e-3 ? 1 : squared < 0.02 ? 2 : 3);
  next.setLerp(spin, mean, 2);
  // What the iterations leave must not add energy.
  const gained = energyOf(next, inertia) / energyOf(spin, inertia);
  if (gained > 0.5 && gained < 2) spin.setScaled(next, 1 / sqrt(gained));
  else mean.copy(spin);
  mean.scale(0.5 * seconds * stretch);
  turn.w = 1;
  release(next);
}
