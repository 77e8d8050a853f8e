// Every shape is a set of convex pieces: itself, its parts, its triangles or its cells.

import { BOX, COMPOUND, GRID, HEIGHT_FIELD, MESH, TRIANGLE } from '../../src/state/codes';
import { Aabb, clamp, Frame, staticAabb, staticFrame } from '../algebra/frame';
import { staticVec, Vec } from '../algebra/vec';
import { addLeaf, buildBvh, findOverlaps } from '../broad-phase/bvh';
import { Material } from '../generated/records';
import { List } from '../state/list';
import { Convex, staticConvex } from './convex';
import { Geometry } from './geometry';
import { findTriangles, loadFarSample, loadTriangle } from './height-field';

const centre = staticVec();
const piece = staticConvex();
const pieceAabb = staticAabb();
const identity = staticFrame();

// @inline
export function isConvex(geometry: Geometry): bool {
  return geometry.kind < COMPOUND;
}

/** The cell that holds one end of `aabb` on an axis. It may lie one beyond the grid. */
function cellAt(grid: Geometry, aabb: Aabb, axis: i32, sense: f64, size: i32): i32 {
  const cellSize = 2 * grid.half.at(axis);
  if (cellSize === 0) return 0;
  return i32(clamp(floor((aabb.centre.at(axis) + sense * aabb.half.at(axis)) / cellSize), -1, size));
}

/** Lists the pieces that may reach into `aabb`, which are in the geometry's own frame. */
export function findPieces(geometry: Geometry, aabb: Aabb, out: List): void {
  out.count = 0;
  if (isConvex(geometry)) {
    out.pushInt(0);
  } else if (geometry.kind === HEIGHT_FIELD) {
    findTriangles(geometry, aabb, out);
  } else if (geometry.kind !== GRID) {
    findOverlaps(geometry.bvh, aabb.lowerLanes(), aabb.upperLanes(), out);
  } else {
    const sizeX = geometry.sizeX;
    const sizeY = geometry.sizeY;
    const sizeZ = geometry.sizeZ;
    const firstX = max(0, cellAt(geometry, aabb, 0, -1, sizeX));
    const firstY = max(0, cellAt(geometry, aabb, 1, -1, sizeY));
    const lastX = min(sizeX - 1, cellAt(geometry, aabb, 0, 1, sizeX));
    const lastY = min(sizeY - 1, cellAt(geometry, aabb, 1, 1, sizeY));
    const lastZ = min(sizeZ - 1, cellAt(geometry, aabb, 2, 1, sizeZ));
    for (let z = max(0, cellAt(geometry, aabb, 2, -1, sizeZ)); z <= lastZ; z++) {
      for (let y = firstY; y <= lastY; y++) {
        const row = sizeX * (y + sizeY * z);
        for (let x = firstX; x <= lastX; x++)
          if (load<u8>(geometry.items + row + x) !== 0) out.pushInt(row + x);
      }
    }
  }
}

/** Places one piece of a geometry that stands at `frame`. The caller sets `out.isPlanar`. */
export function loadPiece(
  out: Convex,
  geometry: Geometry,
  frame: Frame,
  index: i32,
  material: Material,
): void {
  out.geometry = geometry;
  out.material = material;
  out.index = index;
  out.hiddenFaces = 0;
  out.kind = geometry.kind;
  if (geometry.kind === COMPOUND) {
    const part = geometry.part(index);
    out.frame.setProduct(frame, part.frame);
    out.geometry = changetype<Geometry>(part.geometryAddress);
    out.kind = out.geometry.kind;
    if (part.hasMaterial !== 0) out.material = part.material;
  } else {
    out.frame.copy(frame);
  }
  out.radius = out.geometry.radius;
  if (geometry.kind === MESH) {
    out.kind = TRIANGLE;
    for (let i = 0; i < 3; i++) frame.transform(out.corner(i), geometry.vertexAt(6 * index + i));
  } else if (geometry.kind === HEIGHT_FIELD) {
    out.kind = TRIANGLE;
    loadTriangle(out, geometry, frame);
  } else if (geometry.kind === GRID) {
    const row = index / geometry.sizeX;
    const x = index - row * geometry.sizeX;
    const z = row / geometry.sizeY;
    const y = row - z * geometry.sizeY;
    const half = geometry.half;
    centre.set(half.x * (2 * x + 1), half.y * (2 * y + 1), half.z * (2 * z + 1));
    frame.transform(out.frame.origin, centre);
    out.kind = BOX;
    out.hiddenFaces =
      i32(geometry.isSolid(x - 1, y, z)) |
      (i32(geometry.isSolid(x + 1, y, z)) << 1) |
      (i32(geometry.isSolid(x, y - 1, z)) << 2) |
      (i32(geometry.isSolid(x, y + 1, z)) << 3) |
      (i32(geometry.isSolid(x, y, z - 1)) << 4) |
      (i32(geometry.isSolid(x, y, z + 1)) << 5);
  }
}

/** Places the far corner of the triangle beyond the edge that starts at a corner. Returns false if there is none. */
export function loadFarCorner(out: Vec, triangle: Convex, edge: i32): bool {
  const mesh = triangle.geometry;
  if (mesh.kind === HEIGHT_FIELD) return loadFarSample(out, triangle, edge);
  const beyond = 6 * triangle.index + 3 + edge;
  if (mesh.indexAt(beyond) < 0) return false;
  triangle.frame.transform(out, mesh.vertexAt(beyond));
  return true;
}

/** Builds the BVH of a mesh or compound. Triangles without area, which the host marks with -1, stay out. */
export function indexPieces(geometry: Geometry): void {
  identity.setIdentity();
  for (let i = 0; i < geometry.count; i++) {
    if (geometry.kind === MESH && geometry.indexAt(6 * i) < 0) continue;
    loadPiece(piece, geometry, identity, i, changetype<Material>(0));
    piece.loadAabb(pieceAabb);
    addLeaf(i, pieceAabb.lowerLanes(), pieceAabb.upperLanes());
  }
  buildBvh(geometry.bvh);
}
