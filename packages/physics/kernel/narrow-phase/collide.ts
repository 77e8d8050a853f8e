// Works out one pair of colliders, piece by piece, in the frame of A.

import { DYNAMIC, SPHERE, TRIANGLE } from '../../src/state/codes';
import { Frame, staticAabb, staticFrame } from '../algebra/frame';
import { least, staticVec, Vec } from '../algebra/vec';
import { Pair } from '../generated/records';
import { Convex, staticConvex } from '../shapes/convex';
import { findPieces, isConvex, loadPiece } from '../shapes/pieces';
import { areMixed, liftOf, shapeOf } from '../shapes/prisms';
import { Body } from '../state/body';
import { staticList } from '../state/list';
import { SLOP } from '../state/settings';
import { followApproach, hasLanded, isApproaching, movePiece } from './approach';
import { addContactPoints } from './clip';
import { coreDistance, guessDirection } from './distance';
import { commitPatches } from './manifolds';
import { patches, patchFor } from './patches';
import { glideOverEdge, smoothSeams } from './seams';
import { separate, separation } from './separation';
import { findWhirl } from './whirl';

/** Metres. Two meshes rest this far apart, because triangles that have crossed cannot tell which way is out. */
export const MESH_SKIN: f64 = 0.004;

/** Where the shapes stand in the frame of A. They differ from the colliders' own frames only for a prism. */
const placeA = staticFrame();
const placeB = staticFrame();
const aabb = staticAabb();
const pieceA = staticConvex();
const pieceB = staticConvex();
const piecesOfA = staticList(4);
const piecesOfB = staticList(4);
const zero = staticVec();
const found = staticVec();
placeA.setIdentity();

/** Calls `visit` on the pieces that may be within `margin`, until it returns true. Returns whether it did. */
function visitPieces(
  a: Body,
  b: Body,
  relative: Frame,
  margin: f64,
  visit: (a: Convex, b: Convex, margin: f64) => bool,
): bool {
  const isMixed = areMixed(a, b);
  const shapeA = shapeOf(a, isMixed);
  const shapeB = shapeOf(b, isMixed);
  pieceA.isPlanar = a.isPlanar && !isMixed;
  pieceB.isPlanar = pieceA.isPlanar;
  placeA.origin.y = liftOf(a, isMixed);
  placeB.copy(relative);
  if (isMixed) placeB.origin.add(relative.axis(1), liftOf(b, true));
  if (!isConvex(shapeB)) {
    aabb.setTransformed(placeA, shapeA.aabb);
    aabb.setUntransformed(placeB, aabb);
    aabb.grow(margin);
  }
  findPieces(shapeB, aabb, piecesOfB);
  for (let i = 0; i < piecesOfB.count; i++) {
    loadPiece(pieceB, shapeB, placeB, piecesOfB.intAt(i), b.material);
    if (!isConvex(shapeA)) {
      pieceB.loadAabb(aabb);
      aabb.centre.y -= placeA.origin.y;
      aabb.grow(margin);
    }
    findPieces(shapeA, aabb, piecesOfA);
    for (let k = 0; k < piecesOfA.count; k++) {
      loadPiece(pieceA, shapeA, placeA, piecesOfA.intAt(k), a.material);
      if (visit(pieceA, pieceB, margin)) return true;
    }
  }
  return false;
}

export function piecesOverlap(a: Convex, b: Convex, margin: f64): bool {
  const reach = a.radius + b.radius + margin;
  guessDirection(found, a, b);
  return coreDistance(a, b, zero, found, 1e-9, reach) <= reach;
}

export function collidersOverlap(a: Body, b: Body, relative: Frame): bool {
  return visitPieces(a, b, relative, 0, piecesOverlap);
}

// What `collidePieces` needs to know about the pair in hand, and what it has found.
const relativeVelocity = staticVec();
let secondsLeft: f64 = 0;
let remembersAxis = false;
let isGroundA = false;
let isGroundB = false;
let leastGap: f64 = 0;
let firstLanding: f64 = 0;

const axis = staticVec();
const moved = staticVec();

/** Whether `b` moves along a triangle that is only a seam to it. Following that would find nothing. */
function slidesAlong(a: Convex, b: Convex): bool {
  if (a.kind !== TRIANGLE) return false;
  a.loadFaceNormal(moved, 1);
  if (abs(moved.dot(relativeVelocity)) * secondsLeft > SLOP) return false;
  const isSeam = !smoothSeams(a, b, 1);
  separation.normal.copy(axis);
  return isSeam;
}

function addPatch(a: Convex, b: Convex, margin: f64, time: f64): void {
  found.copy(separation.normal);
  if (!smoothSeams(a, b, 1) || !smoothSeams(b, a, -1)) return;
  if (isGroundA) glideOverEdge(a, b, 1, relativeVelocity);
  else if (isGroundB) glideOverEdge(b, a, -1, relativeVelocity);
  moved.setScaled(relativeVelocity, time);
  const gap = separation.gap - moved.dot(separation.normal);
  // Once B is past, the plane between them may cut through where it starts.
  if (time > 0 && gap <= 0 && moved.dot(separation.normal) > SLOP * 0.1) return;
  const patch = patchFor(separation.normal, gap, a, b, !isGroundA && !isGroundB);
  if (patch) addContactPoints(patch, a, b, margin, found.dot(separation.normal) < 0.9999, moved);
}

function collidePieces(a: Convex, b: Convex, margin: f64): bool {
  if (!remembersAxis) guessDirection(separation.normal, a, b);
  if (a.kind === TRIANGLE && b.kind === TRIANGLE) a.radius = MESH_SKIN;
  separate(a, b, margin);
  axis.copy(separation.normal);
  leastGap = least(leastGap, separation.gap);
  if (separation.gap > margin) return false;
  if (!isApproaching(relativeVelocity, secondsLeft)) addPatch(a, b, margin, 0);
  else if (!slidesAlong(a, b)) {
    const time = followApproach(a, b, relativeVelocity, secondsLeft);
    if (hasLanded()) firstLanding = least(firstLanding, time);
    addPatch(a, b, margin, time);
    movePiece(b, relativeVelocity, -time);
  }
  return false;
}

/**
 * Replaces the pair's manifolds and its clearance. `relative` and `velocity` are B's, as seen from A. Returns when B will
 * land at a slant, if that is within `seconds`, and otherwise infinity.
 */
export function collide(
  pair: Pair,
  a: Body,
  b: Body,
  relative: Frame,
  velocity: Vec,
  margin: f64,
  seconds: f64,
): f64 {
  const isSimple = isConvex(shapeOf(a, areMixed(a, b))) && isConvex(shapeOf(b, areMixed(a, b)));
  separation.normal.loadFloats(pair.axis);
  if (a.geometry.kind === SPHERE && relative.origin.dot(relative.origin) === 0) {
    // Balls in one place have no way apart. If all took the same, they would end up as a column.
    const hash = u32(pair.a * 65599 + pair.b) * 0x9e3779b1;
    separation.normal.set(f64(hash >> 16) - 32767.5, 0, f64(hash & 0xffff) - 32767.5);
  }
  remembersAxis = isSimple && separation.normal.normalize() > 0;
  relativeVelocity.copy(velocity);
  secondsLeft = seconds;
  isGroundA = !a.is(DYNAMIC);
  isGroundB = !b.is(DYNAMIC);
  // Pieces beyond the margin are not looked at.
  leastGap = isSimple ? 1 : margin;
  firstLanding = Infinity;
  patches.count = 0;
  findWhirl(a, b, relative, velocity, seconds);
  visitPieces(a, b, relative, margin, collidePieces);
  if (isSimple) axis.storeFloats(pair.axis);
  pair.clearance = f32(leastGap);
  commitPatches(pair, relative, pieceA.isPlanar);
  return firstLanding;
}
