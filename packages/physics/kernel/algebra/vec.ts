/** Three doubles in memory. Setters allow their arguments to be the vector itself. */
@unmanaged
export class Vec {
  x: f64;
  y: f64;
  z: f64;

  // @inline
  set(x: f64, y: f64, z: f64): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  // @inline
  copy(a: Vec): void {
    this.set(a.x, a.y, a.z);
  }

  // @inline
  setScaled(a: Vec, factor: f64): void {
    this.set(a.x * factor, a.y * factor, a.z * factor);
  }

  // @inline
  setDifference(a: Vec, b: Vec): void {
    this.set(a.x - b.x, a.y - b.y, a.z - b.z);
  }

  /** `a + b·factor`. */
  // @inline
  setSum(a: Vec, b: Vec, factor: f64): void {
    this.set(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
  }

  // @inline
  setCross(a: Vec, b: Vec): void {
    this.set(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
  }

  // @inline
  setLerp(a: Vec, b: Vec, t: f64): void {
    this.set(a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t);
  }

  /** A unit vector at right angles to `a`. It lies in the X/Z plane unless `a` is nearly vertical. */
  setPerpendicular(a: Vec): void {
    if (a.y * a.y < 0.9 * a.dot(a)) this.set(-a.z, 0, a.x);
    else this.set(a.y, -a.x, 0);
    this.normalize();
  }

  // @inline
  add(a: Vec, factor: f64): void {
    this.setSum(this, a, factor);
  }

  // @inline
  scale(factor: f64): void {
    this.setScaled(this, factor);
  }

  // @inline
  dot(a: Vec): f64 {
    return this.x * a.x + this.y * a.y + this.z * a.z;
  }

  // @inline
  length(): f64 {
    return sqrt(this.dot(this));
  }

  // @inline
  squaredDistance(a: Vec): f64 {
    return square(this.x - a.x) + square(this.y - a.y) + square(this.z - a.z);
  }

  /** Returns the former length. The zero vector stays zero. */
  // @inline
  normalize(): f64 {
    const length = this.length();
    if (length > 0) this.scale(1 / length);
    return length;
  }

  // @inline
  at(axis: i32): f64 {
    return load<f64>(changetype<usize>(this) + axis * 8);
  }

  // @inline
  setAt(axis: i32, value: f64): void {
    store<f64>(changetype<usize>(this) + axis * 8, value);
  }

  // @inline
  loadFloats(pointer: usize): void {
    this.set(f64(load<f32>(pointer)), f64(load<f32>(pointer, 4)), f64(load<f32>(pointer, 8)));
  }

  // @inline
  storeFloats(pointer: usize): void {
    store<f32>(pointer, f32(this.x));
    store<f32>(pointer, f32(this.y), 4);
    store<f32>(pointer, f32(this.z), 8);
  }

  // @inline
  toLanes(): v128 {
    return demote(v128.load(changetype<usize>(this)), v128.load64_zero(changetype<usize>(this), 16));
  }

  /** `this - origin`, subtracted before it is rounded to single precision. */
  // @inline
  offsetFrom(origin: Vec): v128 {
    const to = changetype<usize>(this);
    const from = changetype<usize>(origin);
    const z = f64x2.sub(v128.load64_zero(to, 16), v128.load64_zero(from, 16));
    return demote(f64x2.sub(v128.load(to), v128.load(from)), z);
  }

  // @inline
  setLanes(lanes: v128): void {
    v128.store(changetype<usize>(this), f64x2.promote_low_f32x4(lanes));
    this.z = f32x4.extract_lane(lanes, 2);
  }

  /** Takes `a`, rounded to the Q32.32 grid. */
  // @inline
  setSnapped(a: Vec): void {
    this.set(snap(a.x), snap(a.y), snap(a.z));
  }

  // @inline
  snap(): void {
    this.setSnapped(this);
  }
}

/** Two pairs of doubles, as four floats. */
// @inline
export function demote(low: v128, high: v128): v128 {
  return f64x2.shuffle(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}

/** Static storage for one vector: each place that calls this gets its own. */
// @inline
export function staticVec(): Vec {
  return changetype<Vec>(memory.data(24, 8));
}

// @inline
export function vecAt(pointer: usize, index: i32): Vec {
  return changetype<Vec>(pointer + index * 24);
}

// @inline
function square(value: f64): f64 {
  return value * value;
}

// Unlike the built-in `min` and `max`, these two need no slow path for NaN.

// @inline
export function least(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.splat(a), f64x2.splat(b)), 0);
}

// @inline
export function greatest(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
}

/** Rounds to the Q32.32 grid. Adding zero turns -0 into 0. */
// @inline
export function snap(value: f64): f64 {
  return nearest(value * 4294967296.0) * (1.0 / 4294967296.0) + 0.0;
}
