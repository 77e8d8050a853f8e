// Rays, sweeps and overlaps. Each collider is tested in its own frame, and gives at most one hit.

import { GRID, HIT_LENGTH, OVERLAP_QUERY, RAY_QUERY, SPHERE, TRIGGER } from '../../src/state/codes';
import { staticBounds, staticFrame } from '../algebra/frame';
import { Quat } from '../algebra/quat';
import { greatest, least, staticVec, Vec, vecAt } from '../algebra/vec';
import { findOverlaps } from '../broad-phase/tree';
import { currentTree } from '../broad-phase/world-tree';
import { piecesOverlap } from '../narrow-phase/collide';
import { coreDistance, guessDirection, nearestNormal, nearestOnA } from '../narrow-phase/distance';
import { staticConvex } from '../shapes/convex';
import { Geometry, Material } from '../shapes/geometry';
import { findPieces, isConvex, loadPiece } from '../shapes/pieces';
import { bodyAt } from '../state/body';
import { staticList } from '../state/list';
import { sort } from '../state/sort';
import { castNormal, castPiece, castPoint, castRay, MISS } from './cast';
import { followPath, staticPath } from './path';

/** Written by the host's `Queries`. */
@unmanaged
class Query {
  kind: i32;
  isPlanar: i32;
  wantsAll: i32;
  includesTriggers: i32;
  layerMask: i32;
  geometry: Geometry;
  /** An id, or 0. */
  excluded: f64;
  maxDistance: f64;

  // @inline
  get origin(): Vec {
    return vecAt(changetype<usize>(this) + offsetof<Query>(), 0);
  }

  /** Of unit length. */
  // @inline
  get direction(): Vec {
    return vecAt(changetype<usize>(this) + offsetof<Query>(), 1);
  }

  // @inline
  get rotation(): Quat {
    return changetype<Quat>(changetype<usize>(this) + offsetof<Query>() + 48);
  }
}

@unmanaged
class Hit {
  id: f64;
  distance: f64;
  part: f64;

  // @inline
  get point(): Vec {
    return vecAt(changetype<usize>(this), 1);
  }

  // @inline
  get normal(): Vec {
    return vecAt(changetype<usize>(this), 2);
  }
}

export const query = changetype<Query>(memory.data(120, 8));
export const hits = staticList(HIT_LENGTH * 8);

const NO_MATERIAL = changetype<Material>(0);
const identity = staticFrame();
const queryFrame = staticFrame();
const bodyFrame = staticFrame();
const relative = staticFrame();
const direction = staticVec();
const zero = staticVec();
const bounds = staticBounds();
const stretch = staticBounds();
const worldPath = staticPath();
const localPath = staticPath();
/** The piece of the query's shape in hand, and the query's origin as a point. */
const probe = staticConvex();
const point = staticConvex();
const target = staticConvex();
const candidates = staticList(4);
const probePieces = staticList(4);
const targetPieces = staticList(4);
/** The best for the collider in hand, in its frame. */
const best = changetype<Hit>(memory.data(HIT_LENGTH * 8, 8));
let targetGeometry = changetype<Geometry>(0);
identity.setIdentity();
point.kind = SPHERE;

function offer(distance: f64, part: i32): void {
  if (distance > localPath.length || distance > best.distance) return;
  if (distance === best.distance && part >= best.part) return;
  best.distance = distance;
  best.part = part;
  best.point.copy(castPoint);
  best.normal.copy(castNormal);
  localPath.length = distance;
}

function castAtPiece(index: i32): void {
  loadPiece(target, targetGeometry, identity, index, NO_MATERIAL);
  const limit = localPath.length;
  const isRay = query.kind === RAY_QUERY;
  offer(isRay ? castRay(point, target, direction, limit) : castPiece(probe, target, direction, limit), index);
}

/** Takes the path in short stretches, so that a long one looks only at the cells beside it. */
function castThroughGrid(grid: Geometry): void {
  let entry: f64 = 0;
  let exit: f64 = Infinity;
  let stride: f64 = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const offset = grid.bounds.centre.at(axis) - bounds.centre.at(axis);
    const half = grid.bounds.half.at(axis) + bounds.half.at(axis);
    const speed = direction.at(axis);
    if (speed === 0) {
      if (abs(offset) > half) return;
      continue;
    }
    entry = greatest(entry, offset / speed - half / abs(speed));
    exit = least(exit, offset / speed + half / abs(speed));
    stride = least(stride, (2 * (grid.half.at(axis) + bounds.half.at(axis))) / abs(speed));
  }
  for (let from = entry; from <= least(exit, localPath.length); from += stride) {
    stretch.centre.setSum(bounds.centre, direction, from + 0.5 * stride);
    stretch.half.set(abs(direction.x), abs(direction.y), abs(direction.z));
    stretch.half.setSum(bounds.half, stretch.half, 0.5 * stride);
    findPieces(grid, stretch, targetPieces);
    for (let i = 0; i < targetPieces.count; i++) castAtPiece(targetPieces.intAt(i));
  }
}

/** Casts what `bounds` encloses. */
function castAtTarget(): void {
  bounds.grow(1e-6);
  if (isConvex(targetGeometry)) castAtPiece(0);
  else if (targetGeometry.kind === GRID) castThroughGrid(targetGeometry);
  else {
    localPath.set(bounds, direction, localPath.length);
    followPath(targetGeometry.tree, 0, localPath, castAtPiece);
  }
}

/** An overlap is as far away as the target's nearest point is from the query's position. */
function overlapTarget(): void {
  bounds.grow(1e-6);
  findPieces(targetGeometry, bounds, targetPieces);
  for (let i = 0; i < targetPieces.count; i++) {
    loadPiece(target, targetGeometry, identity, targetPieces.intAt(i), NO_MATERIAL);
    if (!piecesOverlap(target, probe, 0)) continue;
    guessDirection(castNormal, target, point);
    const distance = coreDistance(target, point, zero, castNormal, 1e-9, Infinity);
    if (distance > 0) castNormal.copy(nearestNormal);
    if (distance > target.radius) castPoint.setSum(nearestOnA, nearestNormal, target.radius);
    else castPoint.copy(point.frame.origin);
    offer(greatest(0, distance - target.radius), target.index);
  }
}

function testShape(): void {
  const geometry = query.geometry;
  relative.setRelative(bodyFrame, queryFrame);
  findPieces(geometry, geometry.bounds, probePieces);
  for (let i = 0; i < probePieces.count; i++) {
    loadPiece(probe, geometry, relative, probePieces.intAt(i), NO_MATERIAL);
    probe.loadBounds(bounds);
    if (query.kind === OVERLAP_QUERY) overlapTarget();
    else castAtTarget();
  }
}

function keep(id: f64): void {
  if (query.wantsAll === 0) {
    const held = changetype<Hit>(hits.pointer);
    if (hits.count > 0 && best.distance === held.distance && id > held.id) return;
    hits.count = 0;
    worldPath.length = best.distance;
  }
  const hit = changetype<Hit>(hits.push());
  hit.id = id;
  hit.distance = best.distance;
  hit.part = best.part;
  bodyFrame.transform(hit.point, best.point);
  bodyFrame.rotate(hit.normal, best.normal);
  hit.point.snap();
  hit.normal.snap();
}

function testCollider(slot: i32): void {
  const body = bodyAt(slot);
  if ((query.layerMask & (1 << body.layer)) === 0 || body.id === query.excluded) return;
  if (body.is(TRIGGER) && query.includesTriggers === 0) return;
  targetGeometry = body.geometry;
  body.loadFrame(bodyFrame);
  bodyFrame.untransform(point.frame.origin, query.origin);
  bodyFrame.unrotate(direction, query.direction);
  best.distance = MISS;
  best.part = -1;
  localPath.length = worldPath.length;
  if (query.kind === RAY_QUERY) {
    bounds.centre.copy(point.frame.origin);
    bounds.half.set(0, 0, 0);
    castAtTarget();
  } else testShape();
  if (best.distance < MISS) keep(body.id);
}

function swapHits(i: i32, j: i32): void {
  for (let at = 0; at < HIT_LENGTH * 8; at += 8) {
    const held = load<f64>(hits.at(i) + at);
    store<f64>(hits.at(i) + at, load<f64>(hits.at(j) + at));
    store<f64>(hits.at(j) + at, held);
  }
}

function isHitBefore(i: i32, j: i32): bool {
  const a = changetype<Hit>(hits.at(i));
  const b = changetype<Hit>(hits.at(j));
  return a.distance < b.distance || (a.distance === b.distance && a.id < b.id);
}

/** Leaves the hits in `hits`, by distance and then by id, and returns how many there are. */
export function runQuery(): i32 {
  const isPlanar = query.isPlanar !== 0;
  const tree = currentTree(isPlanar);
  probe.isPlanar = isPlanar;
  target.isPlanar = isPlanar;
  hits.count = 0;
  if (query.kind === RAY_QUERY) {
    bounds.centre.copy(query.origin);
    bounds.half.set(0, 0, 0);
  } else {
    queryFrame.setRotation(query.rotation);
    queryFrame.origin.copy(query.origin);
    bounds.setTransformed(queryFrame, query.geometry.bounds);
  }
  if (query.kind === OVERLAP_QUERY) {
    worldPath.length = Infinity;
    candidates.count = 0;
    findOverlaps(tree, bounds.lowerLanes(), bounds.upperLanes(), candidates);
    for (let i = 0; i < candidates.count; i++) testCollider(candidates.intAt(i));
  } else {
    worldPath.set(bounds, query.direction, query.maxDistance);
    followPath(tree, 0, worldPath, testCollider);
  }
  sort(hits.count, isHitBefore, swapHits);
  return hits.count;
}
