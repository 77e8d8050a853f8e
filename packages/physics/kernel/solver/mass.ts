// Inverse masses in world axes: I⁻¹ = (R·I_body·Rᵀ)⁻¹.

import { ANY_FROZEN, FROZEN_POSITION, FROZEN_ROTATION, PLANAR } from '../../src/state/codes';
import { FRAME_BYTES, Frame } from '../algebra/frame';
import { all, zeros } from '../algebra/lanes';
import { Vec } from '../algebra/vec';
import { claim, release } from '../jobs';
import { Body } from '../state/body';

/** A 2D body is a 3D one that cannot rise, pitch or roll. */
const PLANAR_FREEZE = (FROZEN_POSITION << 1) | FROZEN_ROTATION | (FROZEN_ROTATION << 2);
export const ANY_FROZEN_ROTATION = 7 * FROZEN_ROTATION;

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

/** A mask of the three axes from the bit `first` that are not frozen. */
// @inline
function freeLanes(body: Body, first: i32): v128 {
  const bits = i32x4.mul(i32x4(1, 2, 4, 0), i32x4.splat(first));
  return i32x4.gt_s(v128.and(bits, i32x4.splat(~frozenAxesOf(body))), zeros());
}

// @inline
export function packInverseMass(body: Body): v128 {
  return v128.and(all(1 / f32(body.mass)), freeLanes(body, FROZEN_POSITION));
}

/** In world axes. With some frozen, it is the inverse of the tensor's free part, not the free part of its inverse. */
function loadInverseInertia(out: Frame, body: Body, extra: f64): void {
  const frame = claim<Frame>(FRAME_BYTES);
  const frozen = frozenAxesOf(body);
  frame.setRotation(body.rotation);
  out.setRotated(frame, body.geometry.inertia);
  for (let i = 0; i < 3; i++) {
    out.axis(i).setAt(i, out.axis(i).at(i) + extra / body.mass);
    if ((frozen & ANY_FROZEN_ROTATION) === 0) continue;
    dropFrozen(out.axis(i), frozen, FROZEN_ROTATION);
    if ((frozen & (FROZEN_ROTATION << i)) !== 0) out.axis(i).set(f64(i === 0), f64(i === 1), f64(i === 2));
  }
  out.invertTransposed(1 / body.mass);
  for (let i = 0; i < 3 && (frozen & ANY_FROZEN_ROTATION) !== 0; i++)
    dropFrozen(out.axis(i), frozen, FROZEN_ROTATION);
  release(frame);
}

/** Stores xx, yy and zz, and in the next register yz, xz and xy. Those must be zeros to begin with. */
// @inline
export function storeInverseInertia(pointer: usize, body: Body, extra: f64): void {
  const inertia = body.geometry.inertia;
  if (body.isPlanar || body.geometry.isIsotropic) {
    const inverse = all(1 / f32(inertia.axis(1).y * body.mass + extra));
    v128.store(pointer, v128.and(inverse, freeLanes(body, FROZEN_ROTATION)));
    return;
  }
  const tensor = claim<Frame>(FRAME_BYTES);
  loadInverseInertia(tensor, body, extra);
  const x = tensor.axis(0);
  const y = tensor.axis(1);
  v128.store(pointer, f32x4(f32(x.x), f32(y.y), f32(tensor.axis(2).z), 0));
  v128.store(pointer, f32x4(f32(y.z), f32(x.z), f32(x.y), 0), 16);
  release(tensor);
}

/** Adds to an angular velocity what `impulse` times `factor` gives the body. */
export function addAngularImpulse(velocity: Vec, body: Body, impulse: Vec, factor: f64): void {
  if (impulse.dot(impulse) === 0) return;
  const tensor = claim<Frame>(FRAME_BYTES);
  loadInverseInertia(tensor, body, 0);
  tensor.rotate(tensor.origin, impulse);
  velocity.add(tensor.origin, factor);
  release(tensor);
}
