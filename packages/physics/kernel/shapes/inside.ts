import { MESH } from '../../src/state/codes';
import { staticAabb, staticFrame } from '../algebra/frame';
import { staticVec, Vec } from '../algebra/vec';
import { Material } from '../generated/records';
import { MISS, rayAtTriangle } from '../queries/cast';
import { followPath, staticPath } from '../queries/path';
import { Body } from '../state/body';
import { staticConvex } from './convex';
import { Geometry } from './geometry';
import { loadPiece } from './pieces';
import { areMixed, liftOf } from './prisms';

const identity = staticFrame();
const frame = staticFrame();
const start = staticAabb();
const direction = staticVec();
const normal = staticVec();
const point = staticVec();
const path = staticPath();
const triangle = staticConvex();
let mesh = changetype<Geometry>(0);
let isLeaving = false;
identity.setIdentity();
// Askew, so that it does not run along the edges of models that are built on a grid.
direction.set(0.5377, 0.7313, 0.4196);
direction.normalize();

function meetTriangle(index: i32): void {
  loadPiece(triangle, mesh, identity, index, changetype<Material>(0));
  const distance = rayAtTriangle(triangle, start.centre, direction);
  if (distance === MISS || distance >= path.length) return;
  path.length = distance;
  triangle.loadFaceNormal(normal, 1);
  isLeaving = normal.dot(direction) > 0;
}

/** Whether a shape is a closed mesh around a point of its own frame: the first face that a ray meets is then turned away. */
export function encloses(geometry: Geometry, at: Vec): bool {
  if (geometry.kind !== MESH || geometry.isClosed === 0) return false;
  mesh = geometry;
  isLeaving = false;
  start.centre.copy(at);
  path.set(start, direction, 4 * geometry.reach);
  followPath(geometry.bvh, 0, path, meetTriangle);
  return isLeaving;
}

/** For two colliders whose surfaces are apart: whether one is a closed mesh with the other inside. */
export function surrounds(outer: Body, inner: Body): bool {
  if (outer.geometry.kind !== MESH) return false;
  inner.loadFrame(frame);
  frame.transform(point, inner.geometry.center);
  point.y += liftOf(inner, areMixed(outer, inner));
  outer.loadFrame(frame);
  frame.untransform(point, point);
  return encloses(outer.geometry, point);
}
