// Contact points from all the pieces of a pair, gathered by normal and material, and thinned to the few that matter.

import { AVERAGE, CAPSULE, CONE, CYLINDER, GEOMETRIC_MEAN, MINIMUM, MULTIPLY } from '../../src/state/codes';
import { greatest, least, staticVec, Vec } from '../algebra/vec';
import { Convex } from '../shapes/convex';
import { staticList } from '../state/list';

const MAX_PATCHES = 32;
const MAX_POINTS = 24;
/** The cosine of a quarter of a degree. */
const SAME_NORMAL: f64 = 0.99999;
/** Metres. Points nearer one another than this add nothing. */
const SAME_POINT: f64 = 5e-4;
/** The least resistance to rolling and spinning between loose bodies. Without it, one that rocks keeps a whole heap awake. */
const HEAP_RESISTANCE: f64 = 0.01;

@unmanaged
class Point {
  x: f64;
  y: f64;
  z: f64;
  gap: f64;

  /** On B's surface, in A's frame. */
  // @inline
  get position(): Vec {
    return changetype<Vec>(this);
  }
}

@unmanaged
export class Patch {
  normalX: f64;
  normalY: f64;
  normalZ: f64;
  leastGap: f64;
  count: i32;
  staticFriction: f32;
  dynamicFriction: f32;
  restitution: f32;
  rollingLever: f32;
  spinningLever: f32;

  // @inline
  get normal(): Vec {
    return changetype<Vec>(this);
  }

  // @inline
  point(index: i32): Point {
    return changetype<Point>(changetype<usize>(this) + offsetof<Patch>() + index * offsetof<Point>());
  }
}

export const patches = staticList(offsetof<Patch>() + MAX_POINTS * offsetof<Point>());

const side = staticVec();
const edge = staticVec();

// @inline
export function patchAt(index: i32): Patch {
  return changetype<Patch>(patches.at(index));
}

function combine(policy: f64, a: f64, b: f64): f32 {
  if (a === b && policy !== MULTIPLY) return f32(a);
  if (policy === AVERAGE) return f32(0.5 * (a + b));
  if (policy === MINIMUM) return f32(least(a, b));
  if (policy === GEOMETRIC_MEAN) return f32(sqrt(a * b));
  return f32(policy === MULTIPLY ? a * b : greatest(a, b));
}

/** Metres: that of a round piece, and otherwise 0. */
// @inline
function rollingRadiusOf(piece: Convex): f64 {
  return piece.kind === CYLINDER || piece.kind === CONE
    ? piece.half.x
    : piece.kind <= CAPSULE
      ? piece.radius
      : 0;
}

/**
 * The patch for a contact. When all are taken, it displaces the one with the widest gap, or returns null. `isLoose`
 * says that both bodies are dynamic.
 */
export function patchFor(normal: Vec, gap: f64, pieceA: Convex, pieceB: Convex, isLoose: bool): Patch | null {
  const a = pieceA.material;
  const b = pieceB.material;
  const frictionPolicy = greatest(a.frictionCombine, b.frictionCombine);
  const staticFriction = combine(frictionPolicy, a.staticFriction, b.staticFriction);
  const dynamicFriction = combine(frictionPolicy, a.dynamicFriction, b.dynamicFriction);
  const restitution = combine(
    greatest(a.restitutionCombine, b.restitutionCombine),
    a.restitution,
    b.restitution,
  );
  const radiusA = rollingRadiusOf(pieceA);
  const radiusB = rollingRadiusOf(pieceB);
  const round = radiusA * radiusB > 0 ? least(radiusA, radiusB) : radiusA + radiusB;
  const radius = round > 0 ? round : least(pieceA.geometry.reach, pieceB.geometry.innerRadius);
  const floor = isLoose && round > 0 ? least(HEAP_RESISTANCE, dynamicFriction) : 0;
  const rollingLever = f32(radius * greatest(floor, greatest(a.rollingResistance, b.rollingResistance)));
  const spinningLever = f32(radius * greatest(floor, greatest(a.spinningResistance, b.spinningResistance)));
  let widest = 0;
  for (let i = 0; i < patches.count; i++) {
    const patch = patchAt(i);
    if (patch.leastGap > patchAt(widest).leastGap) widest = i;
    if (patch.normal.dot(normal) < SAME_NORMAL || patch.restitution !== restitution) continue;
    if (patch.rollingLever !== rollingLever || patch.spinningLever !== spinningLever) continue;
    if (patch.staticFriction === staticFriction && patch.dynamicFriction === dynamicFriction) return patch;
  }
  if (patches.count === MAX_PATCHES && patchAt(widest).leastGap <= gap) return null;
  const patch = patches.count < MAX_PATCHES ? changetype<Patch>(patches.push()) : patchAt(widest);
  patch.normal.copy(normal);
  patch.leastGap = Infinity;
  patch.count = 0;
  patch.staticFriction = staticFriction;
  patch.dynamicFriction = dynamicFriction;
  patch.restitution = restitution;
  patch.rollingLever = rollingLever;
  patch.spinningLever = spinningLever;
  return patch;
}

export function addPoint(patch: Patch, position: Vec, gap: f64, isPlanar: bool): void {
  if (patch.count === MAX_POINTS) thin(patch, isPlanar);
  const point = patch.point(patch.count++);
  point.position.copy(position);
  point.gap = gap;
  patch.leastGap = least(patch.leastGap, gap);
}

/** Removes the point nearest `position`, if it is within `range`. */
export function dropNearestPoint(patch: Patch, position: Vec, range: f64): void {
  let nearest = -1;
  let shortest = range * range;
  for (let i = 0; i < patch.count; i++) {
    const squared = patch.point(i).position.squaredDistance(position);
    if (squared >= shortest) continue;
    shortest = squared;
    nearest = i;
  }
  if (nearest >= 0) swapPoints(patch, nearest, --patch.count);
}

function swapPoints(patch: Patch, i: i32, j: i32): void {
  const p = changetype<usize>(patch.point(i));
  const q = changetype<usize>(patch.point(j));
  for (let at = 0; at < offsetof<Point>(); at += 16) {
    const held = v128.load(p + at);
    v128.store(p + at, v128.load(q + at));
    v128.store(q + at, held);
  }
}

/** How far a point lies outside the edge between two of the kept ones, `sense` saying which side is out. */
function outsideEdge(patch: Patch, from: i32, to: i32, position: Vec, sense: f64): f64 {
  edge.setDifference(patch.point(to).position, patch.point(from).position);
  side.setDifference(position, patch.point(from).position);
  side.setCross(side, edge);
  return side.dot(patch.normal) * sense;
}

/** Keeps the deepest point, and then those that widen the patch most: four in all, or two in 2D. */
export function thin(patch: Patch, isPlanar: bool): void {
  if (patch.count < 2) return;
  // The slight slope picks a corner, and the same one each tick, from points that are all equally deep.
  side.setPerpendicular(patch.normal);
  edge.setCross(side, patch.normal);
  side.add(edge, 0.37);
  let first = 0;
  let lowest: f64 = Infinity;
  for (let i = 0; i < patch.count; i++) {
    const height = patch.point(i).gap + 3e-4 * side.dot(patch.point(i).position);
    if (height >= lowest) continue;
    lowest = height;
    first = i;
  }
  swapPoints(patch, 0, first);

  let kept = 1;
  let span: f64 = 1;
  let sense: f64 = 1;
  for (const wanted = min(patch.count, isPlanar ? 2 : 4); kept < wanted; kept++) {
    let best = -1;
    let highest: f64 = 0;
    for (let i = kept; i < patch.count; i++) {
      const position = patch.point(i).position;
      let gain: f64 = 0;
      if (kept === 1) gain = sqrt(position.squaredDistance(patch.point(0).position));
      else if (kept === 2) gain = abs(outsideEdge(patch, 0, 1, position, 1));
      else
        for (let k = 0; k < 3; k++)
          gain = greatest(gain, outsideEdge(patch, k, (k + 1) % 3, position, sense));
      if (gain < SAME_POINT * span) continue;
      // A point that is nearly touching is worth more than a wider one that is not.
      gain /= 0.02 + patch.point(i).gap - patch.leastGap;
      if (gain <= highest * 1.001) continue;
      highest = gain;
      best = i;
    }
    if (best < 0) break;
    swapPoints(patch, kept, best);
    if (kept === 1) span = sqrt(patch.point(1).position.squaredDistance(patch.point(0).position));
    if (kept === 2) sense = outsideEdge(patch, 0, 1, patch.point(2).position, 1) > 0 ? -1 : 1;
  }
  patch.count = kept;
}
