// Flush pieces have edges that are not really there, and a sliding body must not trip on them.

import { TRIANGLE } from '../../src/state/codes';
import { greatest, staticVec, Vec } from '../algebra/vec';
import { Convex } from '../shapes/convex';
import { smoothOutline } from '../shapes/outline';
import { loadFarCorner } from '../shapes/pieces';
import { SLOP, settings } from '../state/settings';
import { gapAlong } from './distance';
import { separation } from './separation';

/** Metres. Beyond this overlap a contact is redirected rather than left to the neighbouring piece. */
const DEEP: f64 = 0.01;
/** The cosine below which a redirected normal no longer resembles the true one. */
const SIMILAR: f64 = 0.7;
/** The cosine above which a normal counts as a face's own. */
const LEVEL: f64 = 0.999995;

/** From the piece that owns the seam towards the other. */
const outward = staticVec();
const face = staticVec();
const offset = staticVec();
const chosen = staticVec();

/** Whether the other piece is in front of the plane through `point` that has the normal `face`. */
function isInFront(other: Convex, point: Vec): bool {
  other.loadMiddle(offset);
  offset.setDifference(offset, point);
  return offset.dot(face) >= 0;
}

/** Returns whether the contact stands; its normal may have changed. `sense` is 1 if the triangle is A, else -1. */
function smoothTriangle(triangle: Convex, other: Convex, sense: f64): bool {
  const mesh = triangle.geometry;
  triangle.loadFaceNormal(face, 1);
  const alignment = face.dot(outward);
  // Two triangles that have crossed look parted from behind. A closed mesh knows which side is inside.
  if (sense < 0 && other.kind === TRIANGLE && mesh.isClosed !== 0 && alignment < -0.01) return false;
  if (abs(alignment) > LEVEL) {
    separation.normal.setScaled(face, alignment < 0 ? -sense : sense);
    return true;
  }
  if (abs(alignment) > SIMILAR ? alignment < 0 : !isInFront(other, triangle.corner(0))) face.scale(-1);

  let top: f64 = -Infinity;
  for (let i = 0; i < 3; i++) top = greatest(top, triangle.corner(i).dot(outward));
  let isOvertaken = false;
  let isRidge = false;
  for (let edge = 0; edge < 3; edge++) {
    const start = triangle.corner(edge);
    const end = triangle.corner(edge === 2 ? 0 : edge + 1);
    if (greatest(start.dot(outward), end.dot(outward)) < top - 1e-9) continue;
    if (!loadFarCorner(offset, triangle, edge)) {
      isRidge = true;
      continue;
    }
    const rise = offset.dot(outward) - top;
    offset.setDifference(offset, start);
    const tolerance = 1e-3 * offset.length();
    if (rise > tolerance) isOvertaken = true;
    if (offset.dot(face) < -tolerance) isRidge = true;
  }
  if (isRidge && !isOvertaken) return true;
  if (separation.gap > 0 && abs(alignment) < 0.9999) return false;
  if (abs(alignment) < SIMILAR && (isRidge || sense < 0 || separation.gap > -DEEP)) return false;
  separation.normal.setScaled(face, sense);
  return true;
}

function smoothCell(cell: Convex, other: Convex, sense: f64): bool {
  if (cell.hiddenFaces === (cell.isPlanar ? 0x33 : 0x3f)) return true;
  cell.frame.unrotate(chosen, outward);
  let isHidden = false;
  for (let axis = 0; axis < 3; axis++) {
    const along = chosen.at(axis);
    if (abs(along) < 1e-6 || (cell.hiddenFaces & (1 << (2 * axis + i32(along > 0)))) === 0) continue;
    chosen.setAt(axis, 0);
    isHidden = true;
  }
  if (!isHidden) return true;
  const kept = chosen.normalize();
  if (separation.gap > 0 && kept < 0.9999) return false;
  if (kept > SIMILAR) {
    cell.frame.rotate(face, chosen);
    separation.normal.setScaled(face, sense);
    return true;
  }
  if (separation.gap > -DEEP) return false;
  let widest: f64 = -Infinity;
  for (let side = 0; side < 6; side++) {
    if ((cell.hiddenFaces & (1 << side)) !== 0 || (cell.isPlanar && side >> 1 === 1)) continue;
    face.setScaled(cell.frame.axis(side >> 1), (side & 1) !== 0 ? 1 : -1);
    const gap = gapAlong(cell, other, face);
    // Nothing is pulled right through a cell to its far side.
    chosen.setSum(cell.frame.origin, face, -cell.half.at(side >> 1));
    if (gap <= widest || !isInFront(other, chosen)) continue;
    widest = gap;
    separation.normal.setScaled(face, sense);
  }
  return widest > -Infinity;
}

/** Drops or redirects a contact on an edge that a mesh or grid shares with its next piece. Returns whether it stands. */
export function smoothSeams(owner: Convex, other: Convex, sense: f64): bool {
  if (owner.isPlanar && owner.geometry.outlineCount !== 0) return smoothOutline(owner, other, sense);
  if (owner.kind !== TRIANGLE && owner.hiddenFaces === 0) return true;
  outward.setScaled(separation.normal, sense);
  return owner.kind === TRIANGLE ? smoothTriangle(owner, other, sense) : smoothCell(owner, other, sense);
}

/**
 * Separate colliders know nothing of their neighbours. So a body that would only graze a face of `ground`, by less
 * than the slop, meets that face and not the edge before it. `velocity` is B's relative to A.
 */
export function glideOverEdge(ground: Convex, other: Convex, sense: f64, velocity: Vec): void {
  if (separation.gap < -SLOP) return;
  const approach = -velocity.dot(separation.normal);
  outward.setScaled(separation.normal, sense);
  let widest = -SLOP;
  for (let i = 0, count = ground.faceCount; i < count; i++) {
    ground.loadFaceNormal(face, i);
    const alignment = face.dot(outward);
    // A body that sags a little into the ground must not find each edge a little uphill.
    if (alignment > LEVEL) separation.normal.setScaled(face, sense);
    const speed = velocity.dot(face) * sense;
    if (approach < 1e-3 || alignment < -0.1 || -speed > 0.5 * approach) continue;
    const gap = gapAlong(ground, other, face) - ground.radius - other.radius;
    const later = gap + speed * settings.deltaSeconds;
    if (gap <= -SLOP || later <= widest) continue;
    widest = later;
    chosen.copy(face);
  }
  if (widest > -SLOP) separation.normal.setScaled(chosen, sense);
}
