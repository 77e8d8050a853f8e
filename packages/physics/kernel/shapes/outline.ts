// A chain or a concave polygon is cut into convex pieces, whose ends and cuts are not really there. So each piece knows
// how the whole outline runs through its corners. A normal is true if neither neighbour of the corner that faces along
// it stands out farther: these are Box2D's ghost vertices.

import { staticVec, Vec } from '../algebra/vec';
import { OutlineCorner } from '../generated/records';
import { gapAlong } from '../narrow-phase/distance';
import { separation } from '../narrow-phase/separation';
import { Convex } from './convex';

/** Metres. Beyond this overlap a contact is redirected rather than left to the neighbouring piece. */
const DEEP: f64 = 0.01;
/** The cosine below which a redirected normal no longer resembles the true one. */
const SIMILAR: f64 = 0.7;

/** From the piece towards the other, in the piece's frame. */
const outward = staticVec();
const face = staticVec();
const middle = staticVec();

// @inline
function cornerOf(piece: Convex, index: i32): OutlineCorner {
  return changetype<OutlineCorner>(piece.geometry.outline + index * offsetof<OutlineCorner>());
}

function isOvertaken(piece: Convex): bool {
  let corner = cornerOf(piece, 0);
  for (let i = 1; i < piece.geometry.outlineCount; i++)
    if (cornerOf(piece, i).point.dot(outward) > corner.point.dot(outward)) corner = cornerOf(piece, i);
  return corner.backward.dot(outward) > 1e-4 || corner.forward.dot(outward) > 1e-4;
}

/** Turns the normal to the bare edge that the other piece is least far behind. */
function pushOut(piece: Convex, other: Convex, sense: f64): bool {
  let widest: f64 = -Infinity;
  other.loadMiddle(middle);
  piece.frame.untransform(middle, middle);
  for (let i = 0; i < piece.geometry.outlineCount; i++) {
    const corner = cornerOf(piece, i);
    // A segment has no inside, so each side keeps what is in front of it.
    const isBehind = corner.normal.dot(middle) < corner.normal.dot(corner.point);
    if (corner.normal.dot(corner.normal) === 0 || (isBehind && piece.geometry.outlineCount === 2)) continue;
    piece.frame.rotate(face, corner.normal);
    const gap = gapAlong(piece, other, face);
    if (gap <= widest || gap < -2 * other.geometry.reach) continue;
    widest = gap;
    separation.normal.setScaled(face, sense);
  }
  return widest > -Infinity;
}

/** Drops or redirects a contact on a hidden part of a piece. Returns whether it stands. `sense` is 1 if `piece` is A. */
export function smoothOutline(piece: Convex, other: Convex, sense: f64): bool {
  piece.frame.unrotate(outward, separation.normal);
  outward.scale(sense);
  let nearest: Vec = outward;
  let alignment: f64 = -Infinity;
  for (let i = 0; i < piece.geometry.outlineCount; i++) {
    const normal = cornerOf(piece, i).normal;
    if (normal.dot(outward) <= alignment) continue;
    alignment = normal.dot(outward);
    nearest = normal;
  }
  if (alignment < 0.999995) {
    if (!isOvertaken(piece)) return true;
    if (separation.gap > 0 && alignment < 0.9999) return false;
    if (alignment < SIMILAR) return separation.gap < -DEEP && pushOut(piece, other, sense);
  }
  piece.frame.rotate(face, nearest);
  separation.normal.setScaled(face, sense);
  return true;
}
