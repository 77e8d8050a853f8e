import { Aabb } from '../algebra/frame';
import { Vec } from '../algebra/vec';
import { Bvh } from '../broad-phase/bvh';

/** A box moving along a line, in the form in which a BVH's nodes are tested against it. */
@unmanaged
class Path {
  lowerX: v128;
  lowerY: v128;
  lowerZ: v128;
  upperX: v128;
  upperY: v128;
  upperZ: v128;
  inverseX: v128;
  inverseY: v128;
  inverseZ: v128;
  /** How far it goes. A visitor that wants only the nearest hit shortens it. */
  length: f64;

  set(start: Aabb, direction: Vec, length: f64): void {
    const lower = start.lowerLanes();
    const upper = start.upperLanes();
    this.lowerX = f32x4.splat(f32x4.extract_lane(lower, 0));
    this.lowerY = f32x4.splat(f32x4.extract_lane(lower, 1));
    this.lowerZ = f32x4.splat(f32x4.extract_lane(lower, 2));
    this.upperX = f32x4.splat(f32x4.extract_lane(upper, 0));
    this.upperY = f32x4.splat(f32x4.extract_lane(upper, 1));
    this.upperZ = f32x4.splat(f32x4.extract_lane(upper, 2));
    this.inverseX = inverseOf(direction.x);
    this.inverseY = inverseOf(direction.y);
    this.inverseZ = inverseOf(direction.z);
    this.length = length;
  }
}

/** Finite, because zero times infinity is not a number. */
// @inline
function inverseOf(value: f64): v128 {
  return f32x4.splat(abs(value) < 1e-30 ? 1e30 : f32(1 / value));
}

// @inline
export function staticPath(): Path {
  return changetype<Path>(memory.data(160, 16));
}

/** Covers the rounding of single precision, so that no hit is pruned, nor any that ties with the nearest. */
const ALLOWANCE: f32 = 1.00001;

/** Visits the items whose AABBs the path crosses, the nearer ones first. */
export function followPath(bvh: Bvh, index: i32, path: Path, visit: (item: i32) => void): void {
  const node = bvh.node(index);
  const x0 = f32x4.mul(f32x4.sub(node.lowerX, path.upperX), path.inverseX);
  const x1 = f32x4.mul(f32x4.sub(node.upperX, path.lowerX), path.inverseX);
  const y0 = f32x4.mul(f32x4.sub(node.lowerY, path.upperY), path.inverseY);
  const y1 = f32x4.mul(f32x4.sub(node.upperY, path.lowerY), path.inverseY);
  const z0 = f32x4.mul(f32x4.sub(node.lowerZ, path.upperZ), path.inverseZ);
  const z1 = f32x4.mul(f32x4.sub(node.upperZ, path.lowerZ), path.inverseZ);
  const entry = f32x4.pmax(
    f32x4.pmax(f32x4.pmin(x0, x1), f32x4.pmin(y0, y1)),
    f32x4.pmax(f32x4.splat(0), f32x4.pmin(z0, z1)),
  );
  const exit = f32x4.pmin(f32x4.pmin(f32x4.pmax(x0, x1), f32x4.pmax(y0, y1)), f32x4.pmax(z0, z1));
  const isCrossed = v128.andnot(
    f32x4.le(entry, f32x4.mul(exit, f32x4.splat(ALLOWANCE))),
    i32x4.eq(node.children, i32x4.splat(0)),
  );
  // Distances that are not negative sort as integers do, which leaves room for the lane in their last bits.
  const never = i32x4.splat(0x7f800000);
  const ranked = v128.or(v128.and(entry, i32x4.splat(0x7ffffffc)), i32x4(0, 1, 2, 3));
  let keys = v128.bitselect(ranked, never, isCrossed);
  for (let remaining = popcnt(i32x4.bitmask(isCrossed)); remaining > 0; remaining--) {
    let nearest = i32x4.min_s(keys, i32x4.shuffle(keys, keys, 2, 3, 0, 1));
    nearest = i32x4.min_s(nearest, i32x4.shuffle(nearest, nearest, 1, 0, 3, 2));
    const key = i32x4.extract_lane(nearest, 0);
    if (reinterpret<f32>(key) > f32(path.length) * ALLOWANCE + 1e-6) return;
    keys = v128.bitselect(never, keys, i32x4.eq(keys, nearest));
    const child = node.child(key & 3);
    if (child < 0) visit(~child);
    else followPath(bvh, child, path, visit);
  }
}
