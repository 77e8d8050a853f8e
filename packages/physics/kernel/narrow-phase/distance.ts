// The Gilbert–Johnson–Keerthi (GJK) search for the nearest points of two convex cores.

import { staticVec, Vec, vecAt } from '../algebra/vec';
import { Convex } from '../shapes/convex';

const MAX_ITERATIONS = 40;
/** Metres. Cores nearer than this count as overlapping. */
const TOUCH: f64 = 1e-10;

/** What the last search found. The normal points from A to B. */
export const nearestOnA = staticVec();
export const nearestOnB = staticVec();
export const nearestNormal = staticVec();

// The simplex: points of B − A, and the points of A that they came from.
const points = memory.data(96, 8);
const sources = memory.data(96, 8);
const weights = memory.data(32, 8);
const closest = staticVec();
let closestSquared: f64 = 0;

const u = staticVec();
const v = staticVec();
const n = staticVec();
const candidate = staticVec();

// @inline
function weightOf(index: i32): f64 {
  return load<f64>(weights + index * 8);
}

// @inline
function setWeight(index: i32, weight: f64): void {
  store<f64>(weights + index * 8, weight);
}

/** Takes `candidate` if it is the nearest yet, and clears the weights for the caller to set. */
// @inline
function accept(): bool {
  const squared = candidate.dot(candidate);
  if (!(squared < closestSquared)) return false;
  closestSquared = squared;
  closest.copy(candidate);
  v128.store(weights, f64x2.splat(0));
  v128.store(weights, f64x2.splat(0), 16);
  return true;
}

function trySegment(i: i32, j: i32): void {
  const p = vecAt(points, i);
  u.setDifference(vecAt(points, j), p);
  const along = -p.dot(u);
  const squared = u.dot(u);
  const t = along <= 0 ? 0 : along >= squared ? 1 : along / squared;
  candidate.setSum(p, u, t);
  if (!accept()) return;
  setWeight(i, 1 - t);
  setWeight(j, t);
}

// In the next two, `k` is the newest point. The nearest point cannot lie on the side opposite it, which the
// previous round has searched.

function tryTriangle(i: i32, j: i32, k: i32): void {
  const p = vecAt(points, k);
  u.setDifference(vecAt(points, i), p);
  v.setDifference(vecAt(points, j), p);
  n.setCross(u, v);
  const squared = n.dot(n);
  candidate.setCross(n, p);
  const s = candidate.dot(v) / -squared;
  const t = candidate.dot(u) / squared;
  const isThin = !(squared > 1e-24 * u.dot(u) * v.dot(v));
  if (isThin || s <= 0 || t <= 0 || s + t >= 1) {
    if (isThin || t <= 0 || s + t >= 1) trySegment(i, k);
    if (isThin || s <= 0 || s + t >= 1) trySegment(j, k);
    return;
  }
  candidate.setScaled(n, n.dot(p) / squared);
  if (!accept()) return;
  setWeight(i, s);
  setWeight(j, t);
  setWeight(k, 1 - s - t);
}

/** Returns whether the origin is inside. */
function tryTetrahedron(): bool {
  const apex = vecAt(points, 3);
  let isInside = true;
  for (let i = 0; i < 3; i++) {
    const j = i === 2 ? 0 : i + 1;
    u.setDifference(vecAt(points, i), apex);
    v.setDifference(vecAt(points, j), apex);
    n.setCross(u, v);
    u.setDifference(vecAt(points, 3 - i - j), apex);
    const volume = n.dot(u);
    if (volume * n.dot(apex) < 0 && volume * volume > 1e-24 * n.dot(n) * u.dot(u)) continue;
    isInside = false;
    tryTriangle(i, j, 3);
  }
  return isInside;
}

/**
 * The distance between the cores of `a` and of `b` moved by `shift`, to within `tolerance`, or 0 if they overlap.
 * The search starts along `guess`, and gives up with a lower bound once that exceeds `limit`.
 */
export function coreDistance(a: Convex, b: Convex, shift: Vec, guess: Vec, tolerance: f64, limit: f64): f64 {
  closest.copy(guess);
  closestSquared = Infinity;
  let count = 0;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const point = vecAt(points, count);
    const source = vecAt(sources, count);
    a.support(source, closest, 1);
    b.support(point, closest, -1);
    point.set(point.x + shift.x - source.x, point.y + shift.y - source.y, point.z + shift.z - source.z);
    const before = closestSquared;
    if (count === 0) {
      candidate.copy(point);
      accept();
      setWeight(0, 1);
    } else {
      const distance = sqrt(before);
      const lowerBound = point.dot(closest) / distance;
      if (lowerBound > limit) {
        nearestNormal.setScaled(closest, 1 / distance);
        return lowerBound;
      }
      if (distance - lowerBound <= tolerance) break;
      if (count === 1) trySegment(0, 1);
      else if (count === 2) tryTriangle(0, 1, 2);
      else if (tryTetrahedron()) return 0;
      if (!(closestSquared < before)) break;
    }
    if (closestSquared < TOUCH * TOUCH) return 0;
    let kept = 0;
    for (let i = 0; i <= count; i++) {
      if (weightOf(i) <= 0) continue;
      vecAt(points, kept).copy(vecAt(points, i));
      vecAt(sources, kept).copy(vecAt(sources, i));
      setWeight(kept++, weightOf(i));
    }
    count = kept;
  }
  const distance = sqrt(closestSquared);
  nearestNormal.setScaled(closest, 1 / distance);
  nearestOnA.set(0, 0, 0);
  for (let i = 0; i < count; i++) nearestOnA.add(vecAt(sources, i), weightOf(i));
  nearestOnB.setSum(nearestOnA, closest, 1);
  nearestOnB.add(shift, -1);
  return distance;
}

/** The gap between two cores along a unit direction from A to B: negative where their shadows on it overlap. */
export function gapAlong(a: Convex, b: Convex, direction: Vec): f64 {
  a.support(u, direction, 1);
  b.support(v, direction, -1);
  v.setDifference(v, u);
  return v.dot(direction);
}

/** A unit direction from A towards B, to start a search from. */
export function guessDirection(out: Vec, a: Convex, b: Convex): void {
  a.loadMiddle(u);
  b.loadMiddle(out);
  out.setDifference(out, u);
  if (out.normalize() === 0) out.set(0, f64(!a.isPlanar), f64(a.isPlanar));
}
