// A height field's triangles are never stored. Each sample is one word: its height in steps, doubled, plus 1 if the
// cell that starts there is a hole. Triangle 2·sample has the sample as its right angle, and 2·sample + 1 is that
// triangle turned half round, in the cell's far corner.

import { HEIGHT_STEPS } from '../../src/state/codes';
import { Aabb, clamp, Frame } from '../algebra/frame';
import { Vec } from '../algebra/vec';
import { List } from '../state/list';
import { Convex } from './convex';
import { Geometry } from './geometry';

// @inline
function sampleAt(field: Geometry, x: i32, z: i32): i32 {
  return load<i32>(field.items + 4 * (x + field.sizeX * z));
}

// @inline
function hasCell(field: Geometry, x: i32, z: i32): bool {
  const isInside = u32(x) < u32(field.sizeX - 1) && u32(z) < u32(field.sizeZ - 1);
  return isInside && (sampleAt(field, x, z) & 1) === 0;
}

/** A field's `half` holds half of a cell's width and depth, and in `y` the scale of its heights. */
// @inline
function loadSample(out: Vec, field: Geometry, frame: Frame, x: i32, z: i32): void {
  const half = field.half;
  out.set(2 * half.x * x, f64(sampleAt(field, x, z) >> 1) * (half.y / HEIGHT_STEPS), 2 * half.z * z);
  frame.transform(out, out);
}

/** Appends the triangles that may reach into `aabb`. */
export function findTriangles(field: Geometry, aabb: Aabb, out: List): void {
  const perX = 0.5 / field.half.x;
  const perZ = 0.5 / field.half.z;
  const left = (aabb.centre.x - aabb.half.x) * perX;
  const right = (aabb.centre.x + aabb.half.x) * perX;
  const near = (aabb.centre.z - aabb.half.z) * perZ;
  const far = (aabb.centre.z + aabb.half.z) * perZ;
  // In doubled steps, with room for the hole's bit.
  const perY = (2 * HEIGHT_STEPS) / field.half.y;
  const low = (aabb.centre.y - aabb.half.y) * perY - 2;
  const high = (aabb.centre.y + aabb.half.y) * perY + 2;
  const firstX = i32(clamp(floor(left), 0, field.sizeX));
  const lastX = i32(clamp(floor(right), -1, field.sizeX - 2));
  const lastZ = i32(clamp(floor(far), -1, field.sizeZ - 2));
  for (let z = i32(clamp(floor(near), 0, field.sizeZ)); z <= lastZ; z++) {
    for (let x = firstX; x <= lastX; x++) {
      const own = sampleAt(field, x, z);
      if ((own & 1) !== 0) continue;
      const top = max(sampleAt(field, x + 1, z), sampleAt(field, x, z + 1));
      const bottom = min(sampleAt(field, x + 1, z), sampleAt(field, x, z + 1));
      const opposite = sampleAt(field, x + 1, z + 1);
      const index = 2 * (x + field.sizeX * z);
      const diagonal = f64(x + z + 1);
      if (left + near <= diagonal && f64(max(top, own)) >= low && f64(min(bottom, own)) <= high)
        out.pushInt(index);
      if (right + far >= diagonal && f64(max(top, opposite)) >= low && f64(min(bottom, opposite)) <= high)
        out.pushInt(index + 1);
    }
  }
}

/** Places the corners of `out.index`, which face up. */
export function loadTriangle(out: Convex, field: Geometry, frame: Frame): void {
  const isFar = out.index & 1;
  const row = (out.index >> 1) / field.sizeX;
  const x = (out.index >> 1) - row * field.sizeX + isFar;
  const z = row + isFar;
  const step = 1 - 2 * isFar;
  loadSample(out.corner(0), field, frame, x, z);
  loadSample(out.corner(1), field, frame, x, z + step);
  loadSample(out.corner(2), field, frame, x + step, z);
}

/** As `loadFarCorner`. */
export function loadFarSample(out: Vec, triangle: Convex, edge: i32): bool {
  const field = triangle.geometry;
  const isFar = triangle.index & 1;
  const z = (triangle.index >> 1) / field.sizeX;
  const x = (triangle.index >> 1) - z * field.sizeX;
  const step = 1 - 2 * isFar;
  if (edge !== 1 && !hasCell(field, edge === 0 ? x - step : x, edge === 0 ? z : z - step)) return false;
  const farX = x + isFar + (edge === 0 ? -step : step);
  loadSample(out, field, triangle.frame, farX, z + isFar + (edge === 2 ? -step : step));
  return true;
}
