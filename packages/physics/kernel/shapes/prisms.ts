// In a mixed pair, the 2D collider is a prism. Its record stays in the plane, and only its pieces and AABBs are lifted.

import { GRID } from '../../src/state/codes';
import { overlaps } from '../broad-phase/bvh';
import { Body } from '../state/body';
import { CONTACT_MARGIN, settings } from '../state/settings';
import { Geometry } from './geometry';

// @inline
export function areMixed(a: Body, b: Body): bool {
  return a.isPlanar !== b.isPlanar;
}

// @inline
export function shapeOf(body: Body, isMixed: bool): Geometry {
  return isMixed && body.isPlanar ? body.prism : body.geometry;
}

/** Metres from the collider's origin up to that of `shapeOf`. A grid's origin is its lowest corner. */
// @inline
export function liftOf(body: Body, isMixed: bool): f64 {
  if (!isMixed || !body.isPlanar) return 0;
  return body.prism.kind === GRID ? body.elevation - body.prism.half.y : body.elevation;
}

/** One corner of a collider's AABB, with a prism's height. `sense` is -1 for the lower, and 1 for the upper. */
// @inline
export function lifted(body: Body, corner: v128, sense: f64): v128 {
  if (!body.isPlanar) return corner;
  const half = body.halfThickness > 0 ? body.halfThickness : settings.halfThickness;
  const height = body.elevation + sense * (half + CONTACT_MARGIN + 2e-7 * (abs(body.elevation) + half));
  return f32x4.replace_lane(corner, 1, f32(height));
}

// @inline
export function flattened(corner: v128): v128 {
  return f32x4.replace_lane(corner, 1, 0);
}

// @inline
function aabbsMeet(a: Body, lowerA: v128, upperA: v128, b: Body, lowerB: v128, upperB: v128): bool {
  if (!areMixed(a, b)) return overlaps(lowerA, upperA, lowerB, upperB);
  return overlaps(lifted(a, lowerA, -1), lifted(a, upperA, 1), lifted(b, lowerB, -1), lifted(b, upperB, 1));
}

// @inline
export function sweptAabbsMeet(a: Body, b: Body): bool {
  return aabbsMeet(a, a.sweptLower, a.sweptUpper, b, b.sweptLower, b.sweptUpper);
}

// @inline
export function fatAabbsMeet(a: Body, b: Body): bool {
  return aabbsMeet(a, a.fatLower, a.fatUpper, b, b.fatLower, b.fatUpper);
}
