// Rays, sweeps and overlaps. Each collider is tested in its own frame, and gives at most one hit.

import {
  ATTACHED,
  CAPSULE,
  CIRCLE_QUERY,
  FLAT_SCOPE,
  GAP_QUERY,
  GRID,
  ONLY_TRIGGERS,
  OVERLAP_QUERY,
  PRISM_SCOPE,
  RAY_QUERY,
  SOLID_SCOPE,
  SPHERE,
  SWEEP_QUERY,
  TRIGGER,
} from '../../src/state/codes';
import { staticAabb, staticFrame } from '../algebra/frame';
import { greatest, least, staticVec } from '../algebra/vec';
import { findOverlaps } from '../broad-phase/bvh';
import { passesFilters } from '../broad-phase/filter';
import { currentBvh } from '../broad-phase/world-bvh';
import { blocksSweep, hasContactRules, ONE_WAY_DEPTH } from '../contact-rules';
import { Hit, Material, Query } from '../generated/records';
import { piecesOverlap } from '../narrow-phase/collide';
import { coreDistance, guessDirection, nearestNormal, nearestOnA } from '../narrow-phase/distance';
import { staticConvex } from '../shapes/convex';
import { Geometry } from '../shapes/geometry';
import { encloses } from '../shapes/inside';
import { findPieces, isConvex, loadPiece } from '../shapes/pieces';
import { liftOf, shapeOf } from '../shapes/prisms';
import { Body, bodyAt } from '../state/body';
import { staticList } from '../state/list';
import { settings } from '../state/settings';
import { sort } from '../state/sort';
import { castNormal, castPiece, castPoint, castRay, MISS } from './cast';
import { followPath, staticPath } from './path';
import { clearLift, lift, liftOut, measureStart, TOUCHING_DEPTH } from './start';

export const query = changetype<Query>(memory.data(offsetof<Query>(), 8));
export const hits = staticList(offsetof<Hit>());

const NO_MATERIAL = changetype<Material>(0);
const identity = staticFrame();
const queryFrame = staticFrame();
const bodyFrame = staticFrame();
const relative = staticFrame();
const direction = staticVec();
const zero = staticVec();
const aabb = staticAabb();
const stretch = staticAabb();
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
const best = changetype<Hit>(memory.data(offsetof<Hit>(), 8));
const line = changetype<Geometry>(memory.data(offsetof<Geometry>('aabb0'), 8));
const bvhAabb = staticAabb();
const bvhDirection = staticVec();
let targetGeometry = changetype<Geometry>(0);
let targetBody = changetype<Body>(0);
const worldPoint = staticVec();
const worldNormal = staticVec();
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

/** Whether the hit in hand would stop the prober, if there is one. `gap` is that at the start. */
function stopsProber(gap: f64): bool {
  if (query.prober === 0 || !hasContactRules(targetBody, bodyAt(query.prober - 1))) return true;
  bodyFrame.transform(worldPoint, castPoint);
  bodyFrame.rotate(worldNormal, castNormal);
  // A one-way platform may have risen into what was about to land on it.
  const depth =
    ONE_WAY_DEPTH + greatest(0, targetBody.linearVelocity.dot(worldNormal)) * settings.deltaSeconds;
  return blocksSweep(targetBody, bodyAt(query.prober - 1), worldPoint, worldNormal, gap < -depth);
}

/** For a sweep that starts in contact with the piece in hand. */
function offerStart(): void {
  const gap = measureStart(target, probe, TOUCHING_DEPTH);
  if (gap === Infinity || !stopsProber(gap)) return;
  const isLeaving = castNormal.dot(direction) > -1e-6;
  if (isLeaving && gap > -TOUCHING_DEPTH && !targetBody.is(TRIGGER)) {
    bodyFrame.rotate(worldNormal, castNormal);
    liftOut(worldNormal, gap);
  } else if (!isLeaving || query.ignoresLeaving === 0) offer(0, target.index);
}

function castAtPiece(index: i32): void {
  loadPiece(target, targetGeometry, identity, index, NO_MATERIAL);
  const limit = localPath.length;
  const isRay = query.kind === RAY_QUERY;
  const distance = isRay
    ? castRay(point, target, direction, limit)
    : castPiece(probe, target, direction, limit);
  if (distance > limit) return;
  if (distance < 1e-6 && !isRay && (distance === 0 || castNormal.dot(direction) > -1e-6)) offerStart();
  else if (stopsProber(distance > 0 ? 0 : -Infinity)) offer(distance, index);
}

function measureGaps(): void {
  aabb.grow(query.maxDistance);
  findPieces(targetGeometry, aabb, targetPieces);
  for (let i = 0; i < targetPieces.count; i++) {
    loadPiece(target, targetGeometry, identity, targetPieces.intAt(i), NO_MATERIAL);
    const gap = measureStart(target, probe, query.maxDistance);
    if (gap <= query.maxDistance && stopsProber(gap)) offer(gap, target.index);
  }
}

/** Takes the path in short stretches, so that a long one looks only at the cells beside it. */
function castThroughGrid(grid: Geometry): void {
  let entry: f64 = 0;
  let exit: f64 = Infinity;
  let stride: f64 = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const offset = grid.aabb.centre.at(axis) - aabb.centre.at(axis);
    const half = grid.aabb.half.at(axis) + aabb.half.at(axis);
    const speed = direction.at(axis);
    if (speed === 0) {
      if (abs(offset) > half) return;
      continue;
    }
    entry = greatest(entry, offset / speed - half / abs(speed));
    exit = least(exit, offset / speed + half / abs(speed));
    // A height field has no cells above one another.
    if (axis === 1 && grid.kind !== GRID) stride = least(stride, exit - entry + 1);
    else stride = least(stride, (2 * (grid.half.at(axis) + aabb.half.at(axis))) / abs(speed));
  }
  for (let from = entry; from <= least(exit, localPath.length); from += stride) {
    stretch.centre.setSum(aabb.centre, direction, from + 0.5 * stride);
    stretch.half.set(abs(direction.x), abs(direction.y), abs(direction.z));
    stretch.half.setSum(aabb.half, stretch.half, 0.5 * stride);
    findPieces(grid, stretch, targetPieces);
    for (let i = 0; i < targetPieces.count; i++) castAtPiece(targetPieces.intAt(i));
  }
}

/** Casts what `aabb` encloses. */
function castAtTarget(): void {
  aabb.grow(1e-6);
  if (isConvex(targetGeometry)) castAtPiece(0);
  else if (targetGeometry.kind >= GRID) castThroughGrid(targetGeometry);
  else {
    localPath.set(aabb, direction, localPath.length);
    followPath(targetGeometry.bvh, 0, localPath, castAtPiece);
  }
}

/** An overlap is as far away as the target's nearest point is from the query's position. */
function overlapTarget(): void {
  aabb.grow(1e-6);
  findPieces(targetGeometry, aabb, targetPieces);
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
  if (targetBody.is(TRIGGER) && encloses(targetGeometry, point.frame.origin)) {
    castPoint.copy(point.frame.origin);
    castNormal.set(0, 1, 0);
    offer(0, 0);
  }
}

function testShape(): void {
  const geometry = changetype<Geometry>(query.geometryAddress);
  relative.setRelative(bodyFrame, queryFrame);
  findPieces(geometry, geometry.aabb, probePieces);
  for (let i = 0; i < probePieces.count; i++) {
    loadPiece(probe, geometry, relative, probePieces.intAt(i), NO_MATERIAL);
    probe.loadAabb(aabb);
    if (query.kind === OVERLAP_QUERY) overlapTarget();
    else if (query.kind === GAP_QUERY) measureGaps();
    else castAtTarget();
  }
}

/** The circle is a vertical line with a radius, long enough to pass the whole target. */
function overlapCircle(): void {
  const radius = query.maxDistance;
  line.half.set(0, targetGeometry.reach + 1, 0);
  queryFrame.setIdentity();
  queryFrame.origin.set(query.origin.x, bodyFrame.origin.y, query.origin.z);
  probe.kind = CAPSULE;
  probe.geometry = line;
  probe.frame.setRelative(bodyFrame, queryFrame);
  stretch.centre.set(0, 0, 0);
  stretch.half.set(radius + 1e-6, line.half.y, radius + 1e-6);
  stretch.setTransformed(probe.frame, stretch);
  findPieces(targetGeometry, stretch, targetPieces);
  for (let i = 0; i < targetPieces.count; i++) {
    loadPiece(target, targetGeometry, identity, targetPieces.intAt(i), NO_MATERIAL);
    guessDirection(castNormal, target, probe);
    const distance = coreDistance(target, probe, zero, castNormal, 1e-9, Infinity);
    if (distance - target.radius > radius) continue;
    if (distance > target.radius) {
      castNormal.copy(nearestNormal);
      if (castNormal.dot(direction) > 1e-9) continue;
      castPoint.setSum(nearestOnA, nearestNormal, target.radius);
    } else {
      castNormal.copy(probe.frame.axis(1));
      target.loadMiddle(castPoint);
      castPoint.add(probe.frame.origin, -1);
      castPoint.setSum(probe.frame.origin, castNormal, castPoint.dot(castNormal));
    }
    offer(greatest(0, distance - target.radius), target.index);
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
  if (query.includesTriggers === (body.is(TRIGGER) ? 0 : ONLY_TRIGGERS)) return;
  if (body.is(ATTACHED) && bodyAt(body.parent - 1).id === query.excluded) return;
  if (query.prober !== 0 && !passesFilters(bodyAt(query.prober - 1), body)) return;
  targetBody = body;
  const isMixed = query.scope !== FLAT_SCOPE;
  targetGeometry = shapeOf(body, isMixed);
  body.loadFrame(bodyFrame);
  bodyFrame.origin.y += liftOf(body, isMixed);
  bodyFrame.untransform(point.frame.origin, query.origin);
  bodyFrame.unrotate(direction, query.direction);
  best.distance = MISS;
  best.part = -1;
  localPath.length = worldPath.length;
  if (query.kind === RAY_QUERY) {
    aabb.centre.copy(point.frame.origin);
    aabb.half.set(0, 0, 0);
    castAtTarget();
  } else if (query.kind === CIRCLE_QUERY) overlapCircle();
  else testShape();
  if (best.distance < MISS) keep(body.id);
}

function swapHits(i: i32, j: i32): void {
  for (let at = 0; at < offsetof<Hit>(); at += 8) {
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

function loadBvhAabb(): void {
  bvhAabb.centre.copy(query.origin);
  if (query.kind === RAY_QUERY) bvhAabb.half.set(0, 0, 0);
  else if (query.kind === CIRCLE_QUERY) bvhAabb.half.set(query.maxDistance, 1e9, query.maxDistance);
  else {
    queryFrame.setRotation(query.rotation);
    queryFrame.origin.copy(query.origin);
    bvhAabb.setTransformed(queryFrame, changetype<Geometry>(query.geometryAddress).aabb);
    if (query.kind === GAP_QUERY) bvhAabb.grow(query.maxDistance);
  }
}

function searchBvh(isPlanar: bool): void {
  const bvh = currentBvh(isPlanar);
  bvhDirection.copy(query.direction);
  if (isPlanar) {
    // That BVH knows no heights, so a query for prisms looks for its shadow.
    bvhAabb.centre.y = 0;
    bvhDirection.y = 0;
  }
  if (query.kind < OVERLAP_QUERY) {
    worldPath.set(bvhAabb, bvhDirection, worldPath.length);
    followPath(bvh, 0, worldPath, testCollider);
    return;
  }
  candidates.count = 0;
  findOverlaps(bvh, bvhAabb.lowerLanes(), bvhAabb.upperLanes(), candidates);
  for (let i = 0; i < candidates.count; i++) testCollider(candidates.intAt(i));
}

function search(): void {
  hits.count = 0;
  worldPath.length = query.kind < OVERLAP_QUERY ? query.maxDistance : Infinity;
  loadBvhAabb();
  if ((query.scope & SOLID_SCOPE) !== 0) searchBvh(false);
  if ((query.scope & (FLAT_SCOPE | PRISM_SCOPE)) !== 0) searchBvh(true);
}

/** Leaves the hits in `hits`, by distance and then by id, and returns how many there are. */
export function runQuery(): i32 {
  probe.isPlanar = query.scope === FLAT_SCOPE;
  target.isPlanar = probe.isPlanar;
  clearLift();
  search();
  if (query.kind === SWEEP_QUERY && lift.dot(lift) > 0) {
    query.origin.add(lift, 1);
    search();
  }
  sort(hits.count, isHitBefore, swapHits);
  return hits.count;
}
