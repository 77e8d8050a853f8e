// Works out one pair of colliders, piece by piece, in the frame of A.

import { DYNAMIC, TRIANGLE } from '../../src/state/codes';
import { Frame, staticAabb, staticFrame } from '../algebra/frame';
import { staticVec, Vec } from '../algebra/vec';
import { Pair } from '../generated/records';
import { Convex, staticConvex } from '../shapes/convex';
import { findPieces, isConvex, loadPiece } from '../shapes/pieces';
import { areMixed, liftOf, shapeOf } from '../shapes/prisms';
import { Body } from '../state/body';
import { staticList } from '../state/list';
import { addContactPoints } from './clip';
import { coreDistance, guessDirection } from './distance';
import { commitPatches } from './manifolds';
import { patches } from './patches';
import { glideOverEdge, smoothSeams } from './seams';
import { separate, separation } from './separation';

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

// What `collidePieces` needs to know about the pair in hand.
const relativeVelocity = staticVec();
let remembersAxis = false;
let isGroundA = false;
let isGroundB = false;

function collidePieces(a: Convex, b: Convex, margin: f64): bool {
  if (!remembersAxis) guessDirection(separation.normal, a, b);
  if (a.kind === TRIANGLE && b.kind === TRIANGLE) a.radius = MESH_SKIN;
  separate(a, b, margin);
  found.copy(separation.normal);
  if (separation.gap > margin || !smoothSeams(a, b, 1) || !smoothSeams(b, a, -1)) return false;
  if (isGroundA) glideOverEdge(a, b, 1, relativeVelocity);
  else if (isGroundB) glideOverEdge(b, a, -1, relativeVelocity);
  addContactPoints(a, b, margin, found.dot(separation.normal) < 0.9999);
  return false;
}

/** Replaces the pair's manifolds. `relative` and `velocity` are B's, as seen from A. */
export function collide(pair: Pair, a: Body, b: Body, relative: Frame, velocity: Vec, margin: f64): void {
  const isSimple = isConvex(shapeOf(a, areMixed(a, b))) && isConvex(shapeOf(b, areMixed(a, b)));
  separation.normal.loadFloats(pair.axis);
  remembersAxis = isSimple && separation.normal.normalize() > 0;
  relativeVelocity.copy(velocity);
  isGroundA = !a.is(DYNAMIC);
  isGroundB = !b.is(DYNAMIC);
  patches.count = 0;
  visitPieces(a, b, relative, margin, collidePieces);
  if (isSimple) found.storeFloats(pair.axis);
  commitPatches(pair, relative, pieceA.isPlanar);
}
