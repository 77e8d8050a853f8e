// The direction in which overlapping cores part soonest. In 3D, by the expanding polytope algorithm (EPA): one grows
// inside B − A until its face nearest the origin lies on the boundary. In 2D it is the normal of some edge.

import { staticVec, Vec, vecAt } from '../algebra/vec';
import { Facet } from '../generated/records';
import { Convex } from '../shapes/convex';
import { gapAlong } from './distance';

const MAX_POINTS = 64;
const MAX_FACETS = 2 * MAX_POINTS;
/** Metres. */
const TOLERANCE: f64 = 1e-5;
const FLAT: f64 = 1e-9;

const FACET_BYTES = (i32(offsetof<Facet>()) + 7) & ~7;
const points = memory.data(MAX_POINTS * 24, 8);
const facets = memory.data(MAX_FACETS * FACET_BYTES, 8);
/** Edges around the hole that a new point makes, as two bytes each. */
const rim = memory.data(MAX_FACETS * 3 * 2, 2);
let facetCount = 0;
let rimCount = 0;

const u = staticVec();
const v = staticVec();
const direction = staticVec();

// @inline
function facetAt(index: i32): Facet {
  return changetype<Facet>(facets + index * FACET_BYTES);
}

/** Stores the point of B − A farthest along `direction`, and returns how far that is. */
function probe(index: i32, a: Convex, b: Convex): f64 {
  const point = vecAt(points, index);
  a.support(u, direction, -1);
  b.support(point, direction, 1);
  point.setDifference(point, u);
  return point.dot(direction);
}

/** Probes both ways along `direction` for a point off the plane through the first. Returns whether there is one. */
function probeBothWays(index: i32, a: Convex, b: Convex): bool {
  for (let side = 0; side < 2; side++) {
    if (probe(index, a, b) - vecAt(points, 0).dot(direction) > FLAT) return true;
    direction.scale(-1);
  }
  return false;
}

function addFacet(i: i32, j: i32, k: i32): bool {
  if (facetCount === MAX_FACETS) return false;
  const facet = facetAt(facetCount++);
  u.setDifference(vecAt(points, j), vecAt(points, i));
  v.setDifference(vecAt(points, k), vecAt(points, i));
  facet.normal.setCross(u, v);
  facet.corners = i | (j << 8) | (k << 16);
  if (facet.normal.normalize() < 1e-18) return false;
  facet.distance = facet.normal.dot(vecAt(points, i));
  return true;
}

function toggleEdge(from: i32, to: i32): void {
  for (let i = 0; i < rimCount; i++) {
    if (i32(load<u16>(rim + i * 2)) !== (to | (from << 8))) continue;
    store<u16>(rim + i * 2, load<u16>(rim + --rimCount * 2));
    return;
  }
  store<u16>(rim + rimCount++ * 2, from | (to << 8));
}

function grow(index: i32): bool {
  rimCount = 0;
  for (let i = facetCount - 1; i >= 0; i--) {
    const facet = facetAt(i);
    if (facet.normal.dot(vecAt(points, index)) - facet.distance <= FLAT) continue;
    const corners = facet.corners;
    toggleEdge(corners & 255, (corners >> 8) & 255);
    toggleEdge((corners >> 8) & 255, corners >> 16);
    toggleEdge(corners >> 16, corners & 255);
    const last = facetAt(--facetCount);
    facet.normal.copy(last.normal);
    facet.distance = last.distance;
    facet.corners = last.corners;
  }
  for (let i = 0; i < rimCount; i++) {
    if (!addFacet(load<u8>(rim + i * 2), load<u8>(rim + i * 2, 1), index)) return false;
  }
  return rimCount > 0;
}

/** Returns false, with the direction of no thickness in `direction`, if B − A is flat. */
function startPolytope(a: Convex, b: Convex): bool {
  probe(0, a, b);
  if (!probeBothWays(1, a, b)) return false;
  v.setDifference(vecAt(points, 1), vecAt(points, 0));
  direction.setPerpendicular(v);
  if (!probeBothWays(2, a, b)) return false;
  u.setDifference(vecAt(points, 2), vecAt(points, 0));
  direction.setCross(v, u);
  direction.normalize();
  v.copy(direction);
  if (!probeBothWays(3, a, b)) return false;
  const second = v.dot(direction) > 0 ? 2 : 1;
  const third = 3 - second;
  facetCount = 0;
  return (
    addFacet(0, second, third) &&
    addFacet(second, 0, 3) &&
    addFacet(third, second, 3) &&
    addFacet(0, third, 3)
  );
}

function searchPolytope(normal: Vec, a: Convex, b: Convex, gap: f64): f64 {
  direction.setScaled(normal, -1);
  if (!startPolytope(a, b)) {
    normal.setScaled(direction, -1);
    return gapAlong(a, b, normal);
  }
  let widest = gap;
  for (let index = 4; index < MAX_POINTS; index++) {
    let nearest = facetAt(0);
    for (let i = 1; i < facetCount; i++) if (facetAt(i).distance < nearest.distance) nearest = facetAt(i);
    direction.copy(nearest.normal);
    const depth = probe(index, a, b);
    if (-depth > widest) {
      widest = -depth;
      normal.setScaled(direction, -1);
    }
    if (-widest - nearest.distance < TOLERANCE || !grow(index)) break;
  }
  return widest;
}

function searchEdges(normal: Vec, a: Convex, b: Convex, gap: f64): f64 {
  let widest = gap;
  const countA = a.faceCount;
  for (let face = 0, count = countA + b.faceCount; face < count; face++) {
    if (face < countA) a.loadFaceNormal(direction, face);
    else b.loadFaceNormal(direction, face - countA);
    if (face >= countA) direction.scale(-1);
    const along = gapAlong(a, b, direction);
    if (along <= widest) continue;
    widest = along;
    normal.copy(direction);
  }
  return widest;
}

/** Improves on `normal`, along which the cores have `gap`, and returns the gap along the result. */
export function leastPenetration(normal: Vec, a: Convex, b: Convex, gap: f64): f64 {
  return a.isPlanar ? searchEdges(normal, a, b, gap) : searchPolytope(normal, a, b, gap);
}
