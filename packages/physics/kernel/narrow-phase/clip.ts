// Contact points for two convex pieces: where their facing features overlap, seen along the normal.

import { CONE, CYLINDER, SPHERE } from '../../src/state/codes';
import { clamp } from '../algebra/frame';
import { least, staticVec, Vec, vecAt } from '../algebra/vec';
import { Convex } from '../shapes/convex';
import { Feature, loadFeature, MAX_CORNERS, staticFeature } from '../shapes/features';
import { addPoint, dropNearestPoint, Patch } from './patches';
import { separation } from './separation';
import { isGhost } from './whirl';

// Each cut adds at most one corner to a convex polygon. The rest is room for rounding.
const CAPACITY = 2 * MAX_CORNERS + 8;
/** The cosine below which a face is too steep to measure gaps against. */
const FACING: f64 = 0.3;
/** Metres. If the features' points miss the least gap by more, the witness joins them. Bodies jitter by this much. */
const MISSED: f64 = 2e-5;

const featureA = staticFeature();
const featureB = staticFeature();
const buffers = memory.data(2 * CAPACITY * 24, 8);
let corners: usize = 0;
let cornerCount = 0;

const inward = staticVec();
const along = staticVec();
const plane = staticVec();
const point = staticVec();

/** Keeps the part of the polygon or segment that lies on the `inward` side of `origin`. */
function cut(origin: Vec): void {
  const source = corners;
  const count = cornerCount;
  if (count === 0) return;
  corners = source === buffers ? buffers + CAPACITY * 24 : buffers;
  let kept = 0;
  const level = inward.dot(origin) - 1e-12;
  let from = vecAt(source, count - 1);
  let fromHeight = inward.dot(from) - level;
  for (let i = 0; i < count && kept + 2 <= CAPACITY; i++) {
    const to = vecAt(source, i);
    const height = inward.dot(to) - level;
    if (height >= 0 !== fromHeight >= 0 && (count > 2 || i === 1)) {
      vecAt(corners, kept++).setLerp(from, to, fromHeight / (fromHeight - height));
    }
    if (height >= 0) vecAt(corners, kept++).copy(to);
    from = to;
    fromHeight = height;
  }
  cornerCount = kept;
}

function cutToFace(face: Feature, normal: Vec): void {
  plane.copy(face.normal);
  along.setDifference(face.corner(1), face.corner(0));
  inward.setDifference(face.corner(face.count - 1), face.corner(0));
  inward.setCross(along, inward);
  const winding: f64 = inward.dot(normal) < 0 ? -1 : 1;
  for (let i = 0, previous = face.count - 1; i < face.count; previous = i++) {
    along.setDifference(face.corner(i), face.corner(previous));
    inward.setCross(normal, along);
    inward.scale(winding);
    cut(face.corner(i));
  }
}

/** Two edges share more than a point only if they look parallel along the normal, as they always do in 2D. */
function cutToEdge(edge: Feature, other: Feature, normal: Vec): bool {
  along.setDifference(edge.corner(1), edge.corner(0));
  if (along.normalize() === 0) return false;
  inward.setSum(along, normal, -along.dot(normal));
  if (inward.normalize() < FACING) return false;
  point.setDifference(other.corner(1), other.corner(0));
  point.add(normal, -point.dot(normal));
  if (abs(point.dot(inward)) < 0.998 * point.length()) return false;
  plane.setSum(normal, along, -along.dot(normal));
  cut(edge.corner(0));
  inward.scale(-1);
  cut(edge.corner(1));
  return true;
}

/** Leaves the overlap in `corners`, and returns the feature whose `plane` they are measured against. */
function overlapFeatures(a: Convex, b: Convex, normal: Vec): Feature {
  loadFeature(featureA, a, normal, 1);
  loadFeature(featureB, b, normal, -1);
  const facingA = featureA.count > 2 ? featureA.normal.dot(normal) : 0;
  const facingB = featureB.count > 2 ? -featureB.normal.dot(normal) : 0;
  const reference = facingB > facingA + 1e-6 ? featureB : featureA;
  const incident = reference === featureA ? featureB : featureA;
  corners = changetype<usize>(incident.corner(0));
  cornerCount = incident.count;
  if (facingA > FACING || facingB > FACING) cutToFace(reference, normal);
  else if (reference.count !== 2 || incident.count !== 2 || !cutToEdge(reference, incident, normal))
    cornerCount = 0;
  return reference;
}

/** Puts `point` on the line up B's round side that faces the normal. Beside that, rolling would turn it into a bump. */
function moveToSide(): void {
  along.setDifference(featureB.corner(1), featureB.corner(0));
  point.add(featureB.corner(0), -1);
  point.setSum(featureB.corner(0), along, clamp(point.dot(along) / along.dot(along), 0, 1));
}

/**
 * Adds the points within `margin` for the current `separation`. If its normal has been redirected, the pieces
 * touch along it only where their features overlap, unless they have already met. `b` has been moved ahead by
 * `moved`, which the points are not.
 */
export function addContactPoints(
  patch: Patch,
  a: Convex,
  b: Convex,
  margin: f64,
  isRedirected: bool,
  moved: Vec,
): void {
  const normal = separation.normal;
  const parted = moved.dot(normal);
  let leastGap: f64 = Infinity;
  if (a.kind !== SPHERE && b.kind !== SPHERE) {
    const reference = overlapFeatures(a, b, normal);
    const slope = (reference === featureA ? 1 : -1) / plane.dot(normal);
    const level = plane.dot(reference.corner(0));
    for (let i = 0; i < cornerCount; i++) {
      const corner = vecAt(corners, i);
      const coreGap = (plane.dot(corner) - level) * slope;
      const gap = coreGap - a.radius - b.radius;
      if (gap > margin) continue;
      point.setSum(corner, normal, (reference === featureA ? 0 : coreGap) - b.radius);
      point.add(moved, -1);
      if (!isGhost(point, gap - parted, normal)) addPoint(patch, point, gap - parted, a.isPlanar);
      leastGap = least(leastGap, gap);
    }
  }
  if (!separation.hasWitness || leastGap < separation.gap + MISSED) return;
  if (isRedirected && (leastGap < Infinity || separation.gap > 1e-4)) return;
  // A sphere's contact must lie on the line through its centre, or the push would spin it.
  if (a.kind === SPHERE) point.setSum(a.frame.origin, normal, a.radius + separation.gap);
  else point.setSum(separation.witness, normal, -b.radius);
  if (a.kind !== SPHERE && (b.kind === CYLINDER || b.kind === CONE) && featureB.count === 2) moveToSide();
  point.add(moved, -1);
  if (isGhost(point, separation.gap - parted, normal)) return;
  // A second point beside the first would double the contact's stiffness from one tick to the next.
  if (leastGap < Infinity) dropNearestPoint(patch, point, 0.2 * least(a.geometry.reach, b.geometry.reach));
  addPoint(patch, point, separation.gap - parted, a.isPlanar);
}
