// Two boxes, by the separating axis test (SAT). The face that best meets the normal is the reference, and the other
// box's facing face is projected along the normal onto it. Their overlap has its corners where an edge of the one enters
// or leaves the other's rectangle (Liang and Barsky), and at the corners of that rectangle which it covers.

import {
  add,
  addProduct,
  address,
  all,
  getLane,
  greatestLane,
  indexOfGreatest,
  isAny,
  mul,
  sub,
  subProduct,
  zeros,
} from '../algebra/lanes';
import {
  allX,
  allY,
  allZ,
  cross,
  dot,
  laneMask,
  rotated,
  scaled,
  unrotated,
  yzx,
  zxy,
} from '../algebra/packed';
import { claim, release } from '../jobs';
import { Touch } from './touch';

/** Metres. Points nearer one another than this add nothing. */
const SAME_POINT: f32 = 5e-4;
const FAR: f32 = 1e30;
/** A face is taken to be this much larger, so that rounding loses no corner. */
const SLACK: f32 = 1.00002;

/** One box as seen from the other. */
@unmanaged
class View {
  x: v128;
  y: v128;
  z: v128;
  centre: v128;
  half: v128;
  /** From the other box to this one: in the other's frame, and in its own. */
  normal: v128;
  ownNormal: v128;

  // @inline
  axis(index: i32): v128 {
    return v128.load(address(this, index * 16));
  }

  // @inline
  halfAlong(index: i32): f32 {
    return getLane(address(this, offsetof<View>('half')), index);
  }

  /** The gaps along the other box's axes. */
  // @inline
  faceGaps(otherHalf: v128): v128 {
    const half = this.half;
    const flat = addProduct(mul(f32x4.abs(this.x), allX(half)), f32x4.abs(this.z), allZ(half));
    return sub(sub(f32x4.abs(this.centre), otherHalf), addProduct(flat, f32x4.abs(this.y), allY(half)));
  }
}

/** The incident face over the reference one: its middle and half its two sides, each as two coordinates and a gap. */
@unmanaged
class Overlap {
  middle: v128;
  first: v128;
  second: v128;
  /** Scratch, for reading lanes by index. */
  spare: v128;

  /** Twelve candidates, in three registers each: `field` is 0 to 3, for u, v, gap and weight. */
  // @inline
  at(field: i32, group: i32): usize {
    return address(this, offsetof<Overlap>() + field * 48 + group * 16);
  }

  // @inline
  get(field: i32, index: i32): f32 {
    return getLane(this.at(field, 0), index);
  }

  // @inline
  setGroup(group: i32, u: v128, v: v128, gap: v128, isValid: v128): v128 {
    v128.store(this.at(0, group), v128.and(u, isValid));
    v128.store(this.at(1, group), v128.and(v, isValid));
    const kept = v128.bitselect(gap, all(FAR), isValid);
    v128.store(this.at(2, group), kept);
    return kept;
  }
}

const OVERLAP_BYTES = offsetof<Overlap>() + 4 * 48;

// @inline
function next(axis: i32): i32 {
  return axis === 2 ? 0 : axis + 1;
}

// @inline
function signOf(value: v128): v128 {
  return v128.and(value, all(-0.0));
}

// @inline
function following(corners: v128): v128 {
  return f32x4.shuffle(corners, corners, 1, 2, 3, 0);
}

/** Rules out the lanes that are no axis: the fourth, and in 2D the second. */
// @inline
function alongAxes(gaps: v128, isPlanar: bool): v128 {
  return isPlanar ? f32x4.shuffle(gaps, all(-FAR), 0, 5, 2, 7) : f32x4.shuffle(gaps, all(-FAR), 0, 1, 2, 7);
}

/** Finds the normal, in A's frame, and the gap. Later axes must win clearly, so that the choice does not flicker. */
// @inline
function separate(out: Touch, b: View, a: View, margin: f32, isPlanar: bool): void {
  const gapsA = alongAxes(b.faceGaps(a.half), isPlanar);
  const gapsB = alongAxes(a.faceGaps(b.half), isPlanar);
  const gapA = f32x4.extract_lane(greatestLane(gapsA), 0);
  const gapB = f32x4.extract_lane(greatestLane(gapsB), 0);
  const isFaceOfB = gapB > gapA + 1e-5;
  let widest = isFaceOfB ? gapB : gapA;
  let normal = isFaceOfB
    ? b.axis(indexOfGreatest(gapsB))
    : v128.and(all(1), laneMask(indexOfGreatest(gapsA)));
  for (let j = 0; j < 3 && !isPlanar && widest <= margin; j++) {
    // Each lane is one of A's axes, crossed with this one of B's.
    const edge = b.axis(j);
    const size = f32x4.abs(edge);
    const extentA = addProduct(mul(yzx(a.half), zxy(size)), zxy(a.half), yzx(size));
    const first = mul(all(b.halfAlong(next(j))), f32x4.abs(b.axis(next(next(j)))));
    const extentB = addProduct(first, all(b.halfAlong(next(next(j)))), f32x4.abs(b.axis(next(j))));
    const squares = mul(edge, edge);
    const squared = add(yzx(squares), zxy(squares));
    const apart = sub(f32x4.abs(cross(edge, b.centre)), add(extentA, extentB));
    const gaps = v128.bitselect(
      f32x4.div(apart, f32x4.sqrt(squared)),
      all(-FAR),
      f32x4.gt(squared, all(1e-4)),
    );
    if (!isAny(f32x4.gt(gaps, all(widest + 2e-4)))) continue;
    widest = f32x4.extract_lane(greatestLane(gaps), 0);
    normal = cross(v128.and(all(1), laneMask(indexOfGreatest(gaps))), edge);
    normal = scaled(normal, 1 / sqrt(dot(normal, normal)));
  }
  out.gap = widest;
  out.normal = scaled(normal, copysign<f32>(1, dot(normal, b.centre)));
}

/** Where the edges that run from `start` by `step` are within ±`limit`: the first time, or with `isLast` the last. */
// @inline
function crossing(start: v128, step: v128, limit: v128, isLast: bool): v128 {
  const distance = v128.xor(start, signOf(step));
  return f32x4.div(sub(isLast ? limit : f32x4.neg(limit), distance), add(f32x4.abs(step), all(1e-12)));
}

/** Lists the corners of the overlap that are within `margin`, and returns their least gap in every lane. */
// @inline
function listCandidates(overlap: Overlap, halfU: f32, halfV: f32, margin: f32): v128 {
  const across = f32x4(1, -1, -1, 1);
  const along = f32x4(1, 1, -1, -1);
  const middle = overlap.middle;
  const first = overlap.first;
  const second = overlap.second;
  const u = addProduct(addProduct(allX(middle), across, allX(first)), along, allX(second));
  const v = addProduct(addProduct(allY(middle), across, allY(first)), along, allY(second));
  const gap = addProduct(addProduct(allZ(middle), across, allZ(first)), along, allZ(second));
  const stepU = sub(following(u), u);
  const stepV = sub(following(v), v);
  const stepGap = sub(following(gap), gap);
  const limitU = all(halfU * SLACK);
  const limitV = all(halfV * SLACK);
  const entry = f32x4.pmax(
    f32x4.pmax(crossing(u, stepU, limitU, false), crossing(v, stepV, limitV, false)),
    zeros(),
  );
  const exit = f32x4.pmin(
    f32x4.pmin(crossing(u, stepU, limitU, true), crossing(v, stepV, limitV, true)),
    all(1),
  );
  let least = all(FAR);
  for (let group = 0; group < 2; group++) {
    const time = group === 0 ? entry : exit;
    const there = addProduct(gap, stepGap, time);
    const isValid = v128.and(f32x4.le(entry, exit), f32x4.le(there, all(margin)));
    least = f32x4.pmin(
      least,
      overlap.setGroup(group, addProduct(u, stepU, time), addProduct(v, stepV, time), there, isValid),
    );
  }
  const cornerU = mul(across, all(halfU));
  const cornerV = mul(along, all(halfV));
  const fromU = sub(cornerU, allX(middle));
  const fromV = sub(cornerV, allY(middle));
  const inverse = f32x4.div(all(1), sub(mul(allX(first), allY(second)), mul(allY(first), allX(second))));
  const p = mul(sub(mul(fromU, allY(second)), mul(fromV, allX(second))), inverse);
  const q = mul(sub(mul(fromV, allX(first)), mul(fromU, allY(first))), inverse);
  const cornerGap = addProduct(addProduct(allZ(middle), p, allZ(first)), q, allZ(second));
  const isCovered = f32x4.le(f32x4.pmax(f32x4.abs(p), f32x4.abs(q)), all(SLACK));
  const isValid = v128.and(isCovered, f32x4.le(cornerGap, all(margin)));
  least = f32x4.pmin(least, overlap.setGroup(2, cornerU, cornerV, cornerGap, isValid));
  return f32x4.neg(greatestLane(f32x4.neg(least)));
}

/** How far the candidates of a group lie to the right of the line between two others, times its length. */
// @inline
function rightOf(overlap: Overlap, group: i32, from: i32, to: i32): v128 {
  const u = overlap.get(0, from);
  const v = overlap.get(1, from);
  const across = mul(sub(v128.load(overlap.at(0, group)), all(u)), all(overlap.get(1, to) - v));
  return subProduct(across, sub(v128.load(overlap.at(1, group)), all(v)), all(overlap.get(0, to) - u));
}

/** What a candidate would add as point number `kept`, those before being `a`, `b` and `c`. */
// @inline
function scoreOf(overlap: Overlap, group: i32, kept: i32, a: i32, b: i32, c: i32, floor: f32): v128 {
  const u = v128.load(overlap.at(0, group));
  const v = v128.load(overlap.at(1, group));
  // The slight slope picks a corner, and the same one each tick, from points that are all equally deep.
  if (kept === 0)
    return f32x4.neg(addProduct(v128.load(overlap.at(2, group)), addProduct(u, v, all(0.37)), all(3e-4)));
  let gain = zeros();
  if (kept === 1) {
    const fromU = sub(u, all(overlap.get(0, a)));
    const fromV = sub(v, all(overlap.get(1, a)));
    gain = f32x4.sqrt(addProduct(mul(fromU, fromU), fromV, fromV));
  } else if (kept === 2) gain = f32x4.abs(rightOf(overlap, group, a, b));
  else
    gain = f32x4.pmax(
      rightOf(overlap, group, a, b),
      f32x4.pmax(rightOf(overlap, group, b, c), rightOf(overlap, group, c, a)),
    );
  return v128.and(mul(gain, v128.load(overlap.at(3, group))), f32x4.gt(gain, all(floor)));
}

/** The best candidate for point number `kept`, or -1 if none would add anything. */
// @inline
function pick(overlap: Overlap, kept: i32, a: i32, b: i32, c: i32, floor: f32): i32 {
  const first = scoreOf(overlap, 0, kept, a, b, c, floor);
  const second = scoreOf(overlap, 1, kept, a, b, c, floor);
  const third = scoreOf(overlap, 2, kept, a, b, c, floor);
  const best = greatestLane(f32x4.pmax(first, f32x4.pmax(second, third)));
  if (kept > 0 && !(f32x4.extract_lane(best, 0) > 0)) return -1;
  const low = i32x4.bitmask(f32x4.eq(first, best)) | (i32x4.bitmask(f32x4.eq(second, best)) << 4);
  return ctz(low | (i32x4.bitmask(f32x4.eq(third, best)) << 8) | 0x800);
}

// @inline
function keep(out: Touch, overlap: Overlap, index: i32): void {
  out.addPoint(f32x4(overlap.get(0, index), overlap.get(1, index), 0, 0), overlap.get(2, index));
}

/** Keeps the deepest corner of the overlap, and then those that widen it most. */
// @inline
function clipFace(out: Touch, overlap: Overlap, halfU: f32, halfV: f32, margin: f32): void {
  const least = listCandidates(overlap, halfU, halfV, margin);
  if (!(f32x4.extract_lane(least, 0) <= margin)) return;
  // A point that is nearly touching is worth more than a wider one that is not.
  for (let group = 0; group < 3; group++) {
    const gap = v128.load(overlap.at(2, group));
    const weight = f32x4.div(all(1), add(all(0.02), sub(gap, least)));
    v128.store(overlap.at(3, group), v128.and(weight, f32x4.lt(gap, all(FAR))));
  }
  const a = pick(overlap, 0, 0, 0, 0, 0);
  keep(out, overlap, a);
  const b = pick(overlap, 1, a, 0, 0, SAME_POINT);
  if (b < 0) return;
  keep(out, overlap, b);
  const floor =
    SAME_POINT * (abs(overlap.get(0, b) - overlap.get(0, a)) + abs(overlap.get(1, b) - overlap.get(1, a)));
  const c = pick(overlap, 2, a, b, 0, floor);
  if (c < 0) return;
  keep(out, overlap, c);
  overlap.spare = rightOf(overlap, c >> 2, a, b);
  const isClockwise = getLane(address(overlap, offsetof<Overlap>('spare')), c & 3) > 0;
  const d = pick(overlap, 3, a, isClockwise ? c : b, isClockwise ? b : c, floor);
  if (d >= 0) keep(out, overlap, d);
}

/** In 2D a face is an edge, and the overlap has two ends. The deeper comes first. */
// @inline
function clipEdge(out: Touch, overlap: Overlap, halfU: f32, margin: f32): void {
  const middle = overlap.middle;
  const side = overlap.first;
  const entry = max<f32>(-1, f32x4.extract_lane(crossing(middle, side, all(halfU), false), 0));
  const exit = min<f32>(1, f32x4.extract_lane(crossing(middle, side, all(halfU), true), 0));
  if (!(entry <= exit)) return;
  const rises = f32x4.extract_lane(side, 2) + 3e-4 * f32x4.extract_lane(side, 0) > 0;
  const deeper = addProduct(middle, side, all(rises ? entry : exit));
  const other = addProduct(middle, side, all(rises ? exit : entry));
  if (f32x4.extract_lane(deeper, 2) > margin) return;
  out.addPoint(deeper, f32x4.extract_lane(deeper, 2));
  const isApart = (exit - entry) * abs(f32x4.extract_lane(side, 0)) > SAME_POINT;
  if (isApart && f32x4.extract_lane(other, 2) <= margin) out.addPoint(other, f32x4.extract_lane(other, 2));
}

/** A vector of the reference box's frame, as its shadow along `normal` on the face `axis`, and its height above that. */
// @inline
function project(spare: usize, vector: v128, slope: v128, axis: i32, u: i32, v: i32): v128 {
  v128.store(spare, vector);
  const height = getLane(spare, axis);
  // Along `axis`, this leaves the height divided by the normal's part there.
  v128.store(spare, subProduct(v128.andnot(vector, laneMask(axis)), slope, all(height)));
  return f32x4(getLane(spare, u), getLane(spare, v), getLane(spare, axis), 0);
}

/** `offset` and `rotation` are B's pose in A's frame. */
// @inline
export function collideBoxes(
  out: Touch,
  halfA: v128,
  halfB: v128,
  offset: v128,
  rotation: v128,
  margin: f32,
  isPlanar: bool,
): void {
  const b = claim<View>(offsetof<View>());
  const a = claim<View>(offsetof<View>());
  const x = rotated(rotation, f32x4(1, 0, 0, 0));
  const y = isPlanar ? f32x4(0, 1, 0, 0) : rotated(rotation, f32x4(0, 1, 0, 0));
  const z = cross(x, y);
  b.x = x;
  b.y = y;
  b.z = z;
  b.centre = offset;
  b.half = halfB;
  const lowXY = f32x4.shuffle(x, y, 0, 4, 1, 5);
  a.x = f32x4.shuffle(lowXY, z, 0, 1, 4, 7);
  a.y = f32x4.shuffle(lowXY, z, 2, 3, 5, 7);
  a.z = f32x4.shuffle(f32x4.shuffle(x, y, 2, 6, 3, 7), z, 0, 1, 6, 7);
  a.centre = f32x4.neg(addProduct(addProduct(mul(a.x, allX(offset)), a.y, allY(offset)), a.z, allZ(offset)));
  a.half = halfA;
  separate(out, b, a, margin, isPlanar);
  out.count = 0;
  if (out.gap <= margin) {
    const normal = out.normal;
    out.normalInB = addProduct(addProduct(mul(a.x, allX(normal)), a.y, allY(normal)), a.z, allZ(normal));
    b.normal = normal;
    b.ownNormal = out.normalInB;
    a.normal = f32x4.neg(out.normalInB);
    a.ownNormal = f32x4.neg(normal);
    const facingA = f32x4.extract_lane(greatestLane(f32x4.abs(normal)), 0);
    const isOnB = f32x4.extract_lane(greatestLane(f32x4.abs(a.normal)), 0) > facingA + 1e-6;
    findPoints(out, isOnB ? b : a, isOnB ? a : b, margin, isPlanar);
    for (let i = 0, count = isOnB ? 0 : out.count; i < count; i++) {
      const gap = f32x4.extract_lane(out.point(i), 3);
      const point = addProduct(f32x4.replace_lane(out.point(i), 3, 0), normal, all(gap));
      out.count = i;
      out.addPoint(unrotated(rotation, sub(point, offset)), gap);
    }
  }
  release(b);
}

/** Adds points on the face of `reference`, in that box's frame. */
// @inline
function findPoints(out: Touch, reference: View, incident: View, margin: f32, isPlanar: bool): void {
  const overlap = claim<Overlap>(OVERLAP_BYTES);
  const spare = address(overlap, offsetof<Overlap>('spare'));
  const normal = incident.normal;
  const axis = indexOfGreatest(f32x4.abs(normal));
  const u = isPlanar ? 2 - axis : next(axis);
  const v = isPlanar ? 1 : next(u);
  const steepness = getLane(address(incident, offsetof<View>('normal')), axis);
  const slope = scaled(v128.bitselect(all(-1), normal, laneMask(axis)), 1 / steepness);
  const face = v128.and(v128.xor(reference.half, signOf(normal)), laneMask(axis));

  const facing = indexOfGreatest(f32x4.abs(incident.ownNormal));
  const depth = copysign<f32>(
    incident.halfAlong(facing),
    getLane(address(incident, offsetof<View>('ownNormal')), facing),
  );
  const first = isPlanar ? 2 - facing : next(facing);
  const middle = sub(subProduct(incident.centre, incident.axis(facing), all(depth)), face);
  overlap.middle = project(spare, middle, slope, axis, u, v);
  overlap.first = project(spare, scaled(incident.axis(first), incident.halfAlong(first)), slope, axis, u, v);
  if (isPlanar) clipEdge(out, overlap, reference.halfAlong(u), margin);
  else {
    const side = scaled(incident.axis(next(first)), incident.halfAlong(next(first)));
    overlap.second = project(spare, side, slope, axis, u, v);
    clipFace(out, overlap, reference.halfAlong(u), reference.halfAlong(v), margin);
  }
  for (let i = 0, count = out.count; i < count; i++) {
    const point = out.point(i);
    const across = v128.or(v128.and(allX(point), laneMask(u)), v128.and(allY(point), laneMask(v)));
    out.count = i;
    out.addPoint(add(face, across), f32x4.extract_lane(point, 3));
  }
}
