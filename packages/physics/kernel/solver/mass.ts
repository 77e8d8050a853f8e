// Inverse masses in world axes, I⁻¹ = (R·I_body·Rᵀ)⁻¹, and the gyroscopic term of Euler's equations, I·ω' = -ω × I·ω.

import { ANY_FROZEN, FROZEN_POSITION, FROZEN_ROTATION, PLANAR } from '../../src/state/codes';
import { Frame, staticFrame } from '../algebra/frame';
import { staticVec, Vec } from '../algebra/vec';
import { Body } from '../state/body';

/** A 2D body is a 3D one that cannot rise, pitch or roll. */
const PLANAR_FREEZE = (FROZEN_POSITION << 1) | FROZEN_ROTATION | (FROZEN_ROTATION << 2);

const jacobian = staticFrame();
const column = staticVec();
const start = staticVec();
const middle = staticVec();
const momentum = staticVec();
const residual = staticVec();

// @inline
export function frozenAxesOf(body: Body): i32 {
  return (body.flags & ANY_FROZEN) | (body.is(PLANAR) ? PLANAR_FREEZE : 0);
}

/** Zeroes the components that are frozen, `first` being `FROZEN_POSITION` or `FROZEN_ROTATION`. */
// @inline
export function dropFrozen(vector: Vec, frozen: i32, first: i32): void {
  if ((frozen & first) !== 0) vector.x = 0;
  if ((frozen & (first << 1)) !== 0) vector.y = 0;
  if ((frozen & (first << 2)) !== 0) vector.z = 0;
}

// @inline
export function loadInverseMass(out: Vec, body: Body): void {
  const inverse = 1 / body.mass;
  out.set(inverse, inverse, inverse);
  dropFrozen(out, frozenAxesOf(body), FROZEN_POSITION);
}

/** In world axes. With some frozen, it is the inverse of the tensor's free part, not the free part of its inverse. */
export function loadInverseInertia(out: Frame, body: Body, frame: Frame, extra: f64 = 0): void {
  const frozen = frozenAxesOf(body);
  const inertia = body.geometry.inertia;
  if (body.isPlanar) {
    for (let i = 0; i < 3; i++) out.axis(i).set(0, 0, 0);
    if ((frozen & (FROZEN_ROTATION << 1)) === 0) out.axis(1).y = 1 / (inertia.axis(1).y * body.mass + extra);
    return;
  }
  for (let i = 0; i < 3; i++) {
    column.set(frame.axis(0).at(i), frame.axis(1).at(i), frame.axis(2).at(i));
    inertia.rotate(column, column);
    frame.rotate(out.axis(i), column);
    if (extra > 0) out.axis(i).setAt(i, out.axis(i).at(i) + extra / body.mass);
    dropFrozen(out.axis(i), frozen, FROZEN_ROTATION);
    if ((frozen & (FROZEN_ROTATION << i)) !== 0) out.axis(i).set(f64(i === 0), f64(i === 1), f64(i === 2));
  }
  out.invertTransposed();
  for (let i = 0; i < 3; i++) {
    out.axis(i).scale(1 / body.mass);
    dropFrozen(out.axis(i), frozen, FROZEN_ROTATION);
  }
}

/**
 * Advances a spin, given in the body's axes, by Euler's equations. The implicit midpoint rule keeps both its
 * energy and the size of its momentum.
 */
export function precess(spin: Vec, inertia: Frame, seconds: f64): void {
  inertia.rotate(momentum, spin);
  const energy = momentum.dot(spin);
  residual.setCross(spin, momentum);
  if (residual.dot(residual) * seconds * seconds < 1e-12 * momentum.dot(momentum)) return;
  start.copy(spin);
  middle.copy(spin);
  for (let iteration = 0; iteration < 2; iteration++) {
    inertia.rotate(momentum, middle);
    column.setDifference(middle, start);
    inertia.rotate(column, column);
    residual.setCross(middle, momentum);
    residual.setSum(column, residual, 0.5 * seconds);
    for (let i = 0; i < 3; i++) {
      column.set(f64(i === 0), f64(i === 1), f64(i === 2));
      column.setCross(column, momentum);
      jacobian.axis(i).setCross(middle, inertia.axis(i));
      column.add(jacobian.axis(i), 1);
      jacobian.axis(i).setSum(inertia.axis(i), column, 0.5 * seconds);
    }
    jacobian.invertTransposed();
    jacobian.unrotate(residual, residual);
    middle.add(residual, -1);
  }
  middle.setLerp(start, middle, 2);
  inertia.rotate(momentum, middle);
  // Two iterations fall short at a turn or so a tick, and what they leave must not add energy.
  const gained = momentum.dot(middle) / energy;
  if (gained > 0.5 && gained < 2) spin.setScaled(middle, 1 / sqrt(gained));
}
