import { Quat } from './quat';
import { greatest, least, Vec, vecAt } from './vec';

export const FRAME_BYTES = 96;

/** A 3×3 matrix as three columns, and after them an origin, which a plain matrix leaves out. */
@unmanaged
export class Frame {
  // @inline
  axis(index: i32): Vec {
    return vecAt(changetype<usize>(this), index);
  }

  // @inline
  get origin(): Vec {
    return this.axis(3);
  }

  /** `q` need not have unit length, which one on the grid only nearly has. */
  setRotation(q: Quat): void {
    const x = q.x;
    const y = q.y;
    const z = q.z;
    const w = q.w;
    const s = 2 / (x * x + y * y + z * z + w * w);
    this.axis(0).set(1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w));
    this.axis(1).set(s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w));
    this.axis(2).set(s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y));
  }

  setIdentity(): void {
    for (let i = 0; i < 4; i++) this.axis(i).set(f64(i === 0), f64(i === 1), f64(i === 2));
  }

  // @inline
  copy(from: Frame): void {
    const source = changetype<usize>(from);
    const target = changetype<usize>(this);
    for (let at = 0; at < FRAME_BYTES; at += 16) v128.store(target + at, v128.load(source + at));
  }

  // @inline
  rotate(out: Vec, v: Vec): void {
    const a = this.axis(0);
    const b = this.axis(1);
    const c = this.axis(2);
    const x = v.x;
    const y = v.y;
    const z = v.z;
    out.set(a.x * x + b.x * y + c.x * z, a.y * x + b.y * y + c.y * z, a.z * x + b.z * y + c.z * z);
  }

  // @inline
  unrotate(out: Vec, v: Vec): void {
    out.set(this.axis(0).dot(v), this.axis(1).dot(v), this.axis(2).dot(v));
  }

  // @inline
  transform(out: Vec, point: Vec): void {
    this.rotate(out, point);
    out.add(this.origin, 1);
  }

  // @inline
  untransform(out: Vec, point: Vec): void {
    out.setDifference(point, this.origin);
    this.unrotate(out, out);
  }

  /** `inner`, placed in `outer`. */
  setProduct(outer: Frame, inner: Frame): void {
    for (let i = 0; i < 3; i++) outer.rotate(this.axis(i), inner.axis(i));
    outer.transform(this.origin, inner.origin);
  }

  /** `other`, as seen from `base`. */
  setRelative(base: Frame, other: Frame): void {
    for (let i = 0; i < 3; i++) base.unrotate(this.axis(i), other.axis(i));
    base.untransform(this.origin, other.origin);
  }

  /** A tensor of the axes that `frame` has, in the axes that it stands in. */
  setRotated(frame: Frame, tensor: Frame): void {
    for (let i = 0; i < 3; i++) {
      const column = this.axis(i);
      column.set(frame.axis(0).at(i), frame.axis(1).at(i), frame.axis(2).at(i));
      tensor.rotate(column, column);
      frame.rotate(column, column);
    }
  }

  /** Replaces the matrix by `scale` times the transpose of its inverse, or by zeros if it has none. */
  invertTransposed(scale: f64 = 1): void {
    const a = this.axis(0);
    const b = this.axis(1);
    const c = this.axis(2);
    const x = b.y * c.z - b.z * c.y;
    const y = b.z * c.x - b.x * c.z;
    const z = b.x * c.y - b.y * c.x;
    const u = c.y * a.z - c.z * a.y;
    const v = c.z * a.x - c.x * a.z;
    const w = c.x * a.y - c.y * a.x;
    const determinant = x * a.x + y * a.y + z * a.z;
    const factor = determinant !== 0 ? scale / determinant : 0;
    c.setCross(a, b);
    c.scale(factor);
    a.set(x * factor, y * factor, z * factor);
    b.set(u * factor, v * factor, w * factor);
  }
}

// @inline
export function staticFrame(): Frame {
  return changetype<Frame>(memory.data(FRAME_BYTES, 16));
}

/** An axis-aligned box. */
@unmanaged
export class Aabb {
  // @inline
  get centre(): Vec {
    return vecAt(changetype<usize>(this), 0);
  }

  // @inline
  get half(): Vec {
    return vecAt(changetype<usize>(this), 1);
  }

  /** Encloses `local` placed in `frame`. */
  setTransformed(frame: Frame, local: Aabb): void {
    const x = local.half.x;
    const y = local.half.y;
    const z = local.half.z;
    const a = frame.axis(0);
    const b = frame.axis(1);
    const c = frame.axis(2);
    frame.transform(this.centre, local.centre);
    this.half.set(
      abs(a.x) * x + abs(b.x) * y + abs(c.x) * z,
      abs(a.y) * x + abs(b.y) * y + abs(c.y) * z,
      abs(a.z) * x + abs(b.z) * y + abs(c.z) * z,
    );
  }

  /** Encloses `outer` as seen from `frame`. */
  setUntransformed(frame: Frame, outer: Aabb): void {
    const x = outer.half.x;
    const y = outer.half.y;
    const z = outer.half.z;
    frame.untransform(this.centre, outer.centre);
    for (let i = 0; i < 3; i++) {
      const axis = frame.axis(i);
      this.half.setAt(i, abs(axis.x) * x + abs(axis.y) * y + abs(axis.z) * z);
    }
  }

  // @inline
  grow(margin: f64): void {
    this.half.set(this.half.x + margin, this.half.y + margin, this.half.z + margin);
  }

  // Single precision, rounded outwards.

  // @inline
  lowerLanes(): v128 {
    const c = this.centre;
    const h = this.half;
    return f32x4(roundDown(c.x - h.x), roundDown(c.y - h.y), roundDown(c.z - h.z), 0);
  }

  // @inline
  upperLanes(): v128 {
    const c = this.centre;
    const h = this.half;
    return f32x4(-roundDown(-c.x - h.x), -roundDown(-c.y - h.y), -roundDown(-c.z - h.z), 0);
  }
}

// @inline
function roundDown(value: f64): f32 {
  return f32(value - abs(value) * 1.2e-7 - 1e-9);
}

// @inline
export function staticAabb(): Aabb {
  return changetype<Aabb>(memory.data(48, 8));
}

// @inline
export function clamp(value: f64, low: f64, high: f64): f64 {
  return least(greatest(value, low), high);
}
