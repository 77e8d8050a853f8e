// Four values at a time. `isPlanar` is always a constant where these are inlined, so that 2D skips the
// components that are zero there: Y of anything linear, and X and Z of anything angular.

// @inline
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

// @inline
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

// @inline
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

/** `a + b·c`, rounded twice: a fused one would differ between machines. */
// @inline
export function addProduct(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(a, f32x4.mul(b, c));
}

// @inline
export function zeros(): v128 {
  return f32x4.splat(0);
}

// @inline
export function setLane(vector: usize, lane: i32, value: f64): void {
  store<f32>(vector + lane * 4, f32(value));
}

// @inline
export function getLane(vector: usize, lane: i32): f32 {
  return load<f32>(vector + lane * 4);
}

/** Four vectors, component by component. */
@unmanaged
export class Wide {
  x: v128;
  y: v128;
  z: v128;

  // @inline
  set(x: v128, y: v128, z: v128): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  // @inline
  setLane(lane: i32, x: f64, y: f64, z: f64): void {
    setLane(changetype<usize>(this), lane, x);
    setLane(changetype<usize>(this) + 16, lane, y);
    setLane(changetype<usize>(this) + 32, lane, z);
  }

  // @inline
  setCross(a: Wide, b: Wide): void {
    this.set(
      sub(mul(a.y, b.z), mul(a.z, b.y)),
      sub(mul(a.z, b.x), mul(a.x, b.z)),
      sub(mul(a.x, b.y), mul(a.y, b.x)),
    );
  }

  // @inline
  dot(a: Wide): v128 {
    return addProduct(addProduct(mul(this.x, a.x), this.y, a.y), this.z, a.z);
  }

  /** Reads the vector at `offset` in each of the four records that `pointers` lists. */
  // @inline
  gather(pointers: usize, offset: usize): void {
    const a = v128.load(load<usize>(pointers) + offset);
    const b = v128.load(load<usize>(pointers, 4) + offset);
    const c = v128.load(load<usize>(pointers, 8) + offset);
    const d = v128.load(load<usize>(pointers, 12) + offset);
    const lowAB = f32x4.shuffle(a, b, 0, 4, 1, 5);
    const lowCD = f32x4.shuffle(c, d, 0, 4, 1, 5);
    this.x = f64x2.shuffle(lowAB, lowCD, 0, 2);
    this.y = f64x2.shuffle(lowAB, lowCD, 1, 3);
    this.z = f64x2.shuffle(f32x4.shuffle(a, b, 2, 6, 3, 7), f32x4.shuffle(c, d, 2, 6, 3, 7), 0, 2);
  }

  // @inline
  scatter(pointers: usize, offset: usize): void {
    const lowXY = f32x4.shuffle(this.x, this.y, 0, 4, 1, 5);
    const highXY = f32x4.shuffle(this.x, this.y, 2, 6, 3, 7);
    const lowZ = f32x4.shuffle(this.z, this.z, 0, 4, 1, 5);
    const highZ = f32x4.shuffle(this.z, this.z, 2, 6, 3, 7);
    v128.store(load<usize>(pointers) + offset, f64x2.shuffle(lowXY, lowZ, 0, 2));
    v128.store(load<usize>(pointers, 4) + offset, f64x2.shuffle(lowXY, lowZ, 1, 3));
    v128.store(load<usize>(pointers, 8) + offset, f64x2.shuffle(highXY, highZ, 0, 2));
    v128.store(load<usize>(pointers, 12) + offset, f64x2.shuffle(highXY, highZ, 1, 3));
  }
}

// @inline
export function wideAt(pointer: usize, index: i32): Wide {
  return changetype<Wide>(pointer + index * 48);
}

// @inline
export function staticWide(): Wide {
  return changetype<Wide>(memory.data(48, 16));
}

// @inline
export function address<T>(record: T, offset: usize): usize {
  return changetype<usize>(record) + offset;
}
