// Spheres and capsules against each other, and spheres against boxes, in 2D and 3D. `offset` and `rotation` are B's pose
// in A's frame. Each returns false where the general search is needed: if cores overlap, or capsules lie side by side.

import { CAPSULE } from '../../src/state/codes';
import { addProduct, all, sub, subProduct, within, zeros } from '../algebra/lanes';
import { dot, rotated, scaled, unrotated } from '../algebra/packed';
import { Geometry } from '../shapes/geometry';
import { Touch } from './touch';

/** Metres. Nearer than this, cores give a normal that is mostly rounding error. */
const LEAST_DISTANCE: f32 = 1e-3;

// @inline
function tipOf(geometry: Geometry): v128 {
  return geometry.kind === CAPSULE ? geometry.half.toLanes() : zeros();
}

/** How far along a segment, from -1 to 1. */
// @inline
function along(product: f32, squared: f32): f32 {
  return f32x4.extract_lane(within(all(product / (squared + 1e-20)), all(1)), 0);
}

/** `between` runs from A's core to B's, in A's frame, and ends at `core` in B's. */
// @inline
function finish(
  out: Touch,
  between: v128,
  core: v128,
  rotation: v128,
  a: Geometry,
  b: Geometry,
  margin: f32,
): bool {
  const distance = sqrt(dot(between, between));
  if (!(distance > LEAST_DISTANCE)) return false;
  out.normal = scaled(between, 1 / distance);
  out.normalInB = unrotated(rotation, out.normal);
  out.gap = distance - f32(a.radius + b.radius);
  out.count = 0;
  if (out.gap <= margin) out.addPoint(subProduct(core, out.normalInB, all(f32(b.radius))), out.gap);
  return true;
}

// @inline
export function collideRounds(
  out: Touch,
  a: Geometry,
  b: Geometry,
  offset: v128,
  rotation: v128,
  margin: f32,
  isPlanar: bool,
): bool {
  let between = offset;
  let core = zeros();
  if (a.kind === CAPSULE || b.kind === CAPSULE) {
    const tipA = tipOf(a);
    const tipB = rotated(rotation, tipOf(b));
    const aa = dot(tipA, tipA);
    const bb = dot(tipB, tipB);
    const ab = dot(tipA, tipB);
    if (aa * bb > 0 && (isPlanar || ab * ab > 0.9 * aa * bb)) return false;
    const ar = dot(tipA, offset);
    const br = dot(tipB, offset);
    const onB = along(ab * along(ar * bb - br * ab, aa * bb - ab * ab) - br, bb);
    between = subProduct(addProduct(offset, tipB, all(onB)), tipA, all(along(ar + ab * onB, aa)));
    core = scaled(tipOf(b), onB);
  }
  return finish(out, between, core, rotation, a, b, margin);
}

/** Either may be the sphere. */
// @inline
export function collideSphereAndBox(
  out: Touch,
  a: Geometry,
  b: Geometry,
  offset: v128,
  rotation: v128,
  margin: f32,
): bool {
  let between = sub(offset, within(offset, a.half.toLanes()));
  let core = zeros();
  if (a.radius > 0) {
    const centre = unrotated(rotation, f32x4.neg(offset));
    core = within(centre, b.half.toLanes());
    between = rotated(rotation, sub(core, centre));
  }
  return finish(out, between, core, rotation, a, b, margin);
}
