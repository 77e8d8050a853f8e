// The time of impact of two sweeps, by conservative advancement. With n the normal from A to B, d a sweep's shift,
// θ its turn and r how far its shape reaches from its pivot, the gap closes no faster than
//
//   c = (dA - dB)·n + |θA × n|·rA + |θB × n|·rB,
//
// so a step of gap / c never passes the impact. Steps repeat until the gap is gone, or c ≤ 0, or the tick is over.

import { BOX, TRIANGLE } from '../../src/state/codes';
import { clamp, Frame, staticAabb, staticFrame } from '../algebra/frame';
import { greatest, least, staticVec, Vec } from '../algebra/vec';
import { blocksSweep, hasContactRules } from '../contact-rules';
import { MESH_SKIN } from '../narrow-phase/collide';
import { guessDirection } from '../narrow-phase/distance';
import { separate, separation } from '../narrow-phase/separation';
import { Convex, staticConvex } from '../shapes/convex';
import { Geometry } from '../shapes/geometry';
import { findPieces, isConvex, loadPiece } from '../shapes/pieces';
import { areMixed, liftOf, shapeOf } from '../shapes/prisms';
import { staticList } from '../state/list';
import { SLOP } from '../state/settings';
import { Sweep, staticSweep } from './sweep';

export const NEVER: f64 = 2;
/** Metres. Pieces meet at an overlap between none and twice this, so that the contact begins. */
const PRECISION: f64 = 5e-5;
const MAX_STEPS = 100;
const MAX_STRETCHES: f64 = 256;

@unmanaged
class TimeOfImpact {
  /** When they first touch on the way to a real impact, or `NEVER`. */
  time: f64;
  /** Whether they were touching there from the start. `time` is then when they have sunk too far. */
  wasTouching: bool;
  /** The least gap at the start, among the pieces that were near the way. */
  startGap: f64;
}

export const impact = changetype<TimeOfImpact>(memory.data(24, 8));

// The smaller collider's pieces move through the frame of the larger's.
let small = staticSweep();
let large = staticSweep();
let smallShape = changetype<Geometry>(0);
let isMixed = false;

const identity = staticFrame();
const largeFrame = staticFrame();
const smallFrame = staticFrame();
const relative = staticFrame();
const moving = staticConvex();
const standing = staticConvex();
const smallPieces = staticList(4);
const largePieces = staticList(4);
const aabb = staticAabb();
const middle = staticVec();
const from = staticVec();
const to = staticVec();
const normal = staticVec();
const vector = staticVec();
identity.setIdentity();

// @inline
function loadLiftedFrame(out: Frame, sweep: Sweep, time: f64): void {
  sweep.loadFrame(out, time);
  out.origin.y += liftOf(sweep.body, isMixed);
}

function loadRelative(time: f64): void {
  loadLiftedFrame(largeFrame, large, time);
  loadLiftedFrame(smallFrame, small, time);
  relative.setRelative(largeFrame, smallFrame);
}

/** How far the core of a piece, placed in its own collider's frame, reaches from `point`. */
function coreReach(piece: Convex, point: Vec): f64 {
  if (piece.kind !== TRIANGLE) {
    const own = piece.kind === BOX ? piece.half.length() : piece.geometry.reach - piece.radius;
    return sqrt(piece.frame.origin.squaredDistance(point)) + own;
  }
  let squared: f64 = 0;
  for (let i = 0; i < 3; i++) squared = greatest(squared, piece.corner(i).squaredDistance(point));
  return sqrt(squared);
}

// @inline
function innerRadiusOf(piece: Convex): f64 {
  return piece.kind === TRIANGLE ? 0 : piece.geometry.innerRadius;
}

function gapAt(index: i32, time: f64): f64 {
  loadRelative(time);
  loadPiece(moving, smallShape, relative, index, small.body.material);
  if (moving.kind === TRIANGLE && standing.kind === TRIANGLE) moving.radius = MESH_SKIN;
  if (time === 0) guessDirection(separation.normal, standing, moving);
  separate(standing, moving, Infinity);
  return separation.gap;
}

function closingSpeed(smallLever: f64, largeLever: f64): f64 {
  largeFrame.rotate(normal, separation.normal);
  vector.setDifference(large.shift, small.shift);
  let speed = vector.dot(normal);
  vector.setCross(small.turn, normal);
  speed += vector.length() * smallLever;
  vector.setCross(large.turn, normal);
  return speed + vector.length() * largeLever;
}

/** A graze is no impact: what slides over a seam, or rolls, is always a little inside the next piece. */
function meetPiece(index: i32, smallLever: f64, mostDepth: f64): void {
  let gap = gapAt(index, 0);
  impact.startGap = least(impact.startGap, gap);
  const inner = innerRadiusOf(moving) + least(innerRadiusOf(standing), 2 * SLOP);
  const depth = clamp(0.5 * inner, 10 * PRECISION, mostDepth);
  // What starts that deep may stay so. Under a strict limit, it may not creep any farther in.
  const deep = least(-depth, gap - (mostDepth < Infinity ? 2 * PRECISION : 0.25 * depth));
  const largeLever = coreReach(standing, large.center);
  const wasTouching = gap <= 2 * PRECISION;
  let touchedAt = NEVER;
  let time: f64 = 0;
  for (let step = 0; step < MAX_STEPS; step++) {
    if (!wasTouching && touchedAt === NEVER && gap <= 0) touchedAt = time;
    if (gap <= deep + PRECISION) break;
    // Out of steps, it can only be spinning close to the other, which is the solver's business.
    if (step === MAX_STEPS - 1) return;
    const isApart = !wasTouching && touchedAt === NEVER;
    const closing = closingSpeed(smallLever, largeLever);
    if (!(closing > 0)) return;
    time += (gap - (isApart ? -PRECISION : deep)) / closing;
    if (time > (isApart ? least(1, impact.time) : 1)) return;
    gap = gapAt(index, time);
  }
  if (least(touchedAt, time) >= impact.time) return;
  if (hasContactRules(large.body, small.body)) {
    largeFrame.rotate(normal, separation.normal);
    moving.support(vector, separation.normal, -1);
    largeFrame.transform(vector, vector);
    if (!blocksSweep(large.body, small.body, vector, normal, wasTouching)) return;
  }
  impact.time = least(touchedAt, time);
  impact.wasTouching = wasTouching;
}

/** Takes the way in short stretches, so that a long one looks only at the pieces beside it. */
function followPiece(index: i32, largeShape: Geometry, mostDepth: f64): void {
  loadPiece(moving, smallShape, identity, index, small.body.material);
  moving.loadMiddle(middle);
  const radius = coreReach(moving, middle) + moving.radius + MESH_SKIN;
  const lever = coreReach(moving, small.center);
  vector.setDifference(small.shift, large.shift);
  const straight = vector.length();
  const apart = sqrt(small.start.squaredDistance(large.start)) + straight + lever;
  const curved =
    small.turn.length() * sqrt(middle.squaredDistance(small.center)) + large.turn.length() * apart;
  const stretches = isConvex(largeShape)
    ? 1
    : clamp(ceil((straight + curved) / (4 * radius)), 1, MAX_STRETCHES);
  loadRelative(0);
  relative.transform(to, middle);
  for (let done: f64 = 0; done < stretches && done / stretches < impact.time; done++) {
    from.copy(to);
    loadRelative((done + 1) / stretches);
    relative.transform(to, middle);
    aabb.centre.setLerp(from, to, 0.5);
    aabb.half.set(0.5 * abs(to.x - from.x), 0.5 * abs(to.y - from.y), 0.5 * abs(to.z - from.z));
    aabb.grow(radius + (0.5 * curved) / stretches);
    findPieces(largeShape, aabb, largePieces);
    for (let i = 0; i < largePieces.count; i++) {
      loadPiece(standing, largeShape, identity, largePieces.intAt(i), large.body.material);
      meetPiece(index, lever, mostDepth);
    }
  }
}

/** Fills `impact`, and returns its time. An impact is an overlap of half a piece's inner radius, or of `mostDepth`. */
export function findTimeOfImpact(a: Sweep, b: Sweep, mostDepth: f64): f64 {
  const isSmallA = a.body.geometry.reach <= b.body.geometry.reach;
  small = isSmallA ? a : b;
  large = isSmallA ? b : a;
  isMixed = areMixed(a.body, b.body);
  smallShape = shapeOf(small.body, isMixed);
  moving.isPlanar = a.body.isPlanar && b.body.isPlanar;
  standing.isPlanar = moving.isPlanar;
  impact.time = NEVER;
  impact.wasTouching = false;
  impact.startGap = Infinity;
  findPieces(smallShape, smallShape.aabb, smallPieces);
  for (let i = 0; i < smallPieces.count; i++)
    followPiece(smallPieces.intAt(i), shapeOf(large.body, isMixed), mostDepth);
  return impact.time;
}
