// `isPlanar` is always a constant where these are inlined, so that 2D skips the components that are zero there: Y of
// anything linear, and X and Z of anything angular.

import { addProduct, mul, sub } from '../algebra/lanes';

/** Four vectors, component by component. One that is planar may end before `y`. */
@unmanaged
export class Wide {
  x: v128;
  z: v128;
  y: v128;

  // @inline
  set(x: v128, y: v128, z: v128, isPlanar: bool = false): void {
    this.x = x;
    this.z = z;
    if (!isPlanar) this.y = y;
  }

  // @inline
  copy(a: Wide, isPlanar: bool): void {
    this.set(a.x, a.y, a.z, isPlanar);
  }

  /** `a + b·factor`. */
  // @inline
  setSum(a: Wide, b: Wide, factor: v128, isPlanar: bool): void {
    const x = addProduct(a.x, b.x, factor);
    this.set(x, addProduct(a.y, b.y, factor), addProduct(a.z, b.z, factor), isPlanar);
  }

  // @inline
  setDifference(a: Wide, b: Wide, isPlanar: bool): void {
    this.set(sub(a.x, b.x), sub(a.y, b.y), sub(a.z, b.z), isPlanar);
  }

  // @inline
  scale(factor: v128, isPlanar: bool): void {
    this.set(mul(this.x, factor), mul(this.y, factor), mul(this.z, factor), isPlanar);
  }

  /** In the plane, `a` is angular and `b` linear. */
  // @inline
  setCross(a: Wide, b: Wide, isPlanar: bool): void {
    if (isPlanar) this.set(mul(a.y, b.z), a.y, f32x4.neg(mul(a.y, b.x)), true);
    else
      this.set(
        sub(mul(a.y, b.z), mul(a.z, b.y)),
        sub(mul(a.z, b.x), mul(a.x, b.z)),
        sub(mul(a.x, b.y), mul(a.y, b.x)),
      );
  }

  // @inline
  dotWith(x: v128, y: v128, z: v128, isPlanar: bool): v128 {
    const flat = addProduct(mul(this.x, x), this.z, z);
    return isPlanar ? flat : addProduct(flat, this.y, y);
  }

  // @inline
  dot(a: Wide, isPlanar: bool): v128 {
    return this.dotWith(a.x, a.y, a.z, isPlanar);
  }

  /** Takes the first three lanes of four registers, and returns the fourth. */
  // @inline
  transpose(a: v128, b: v128, c: v128, d: v128): v128 {
    const lowAB = f32x4.shuffle(a, b, 0, 4, 1, 5);
    const lowCD = f32x4.shuffle(c, d, 0, 4, 1, 5);
    const highAB = f32x4.shuffle(a, b, 2, 6, 3, 7);
    const highCD = f32x4.shuffle(c, d, 2, 6, 3, 7);
    this.x = f64x2.shuffle(lowAB, lowCD, 0, 2);
    this.y = f64x2.shuffle(lowAB, lowCD, 1, 3);
    this.z = f64x2.shuffle(highAB, highCD, 0, 2);
    return f64x2.shuffle(highAB, highCD, 1, 3);
  }

  /** The same for what lies at `offset` in each of the four records that `pointers` lists. */
  // @inline
  gather(pointers: usize, offset: usize): v128 {
    return this.transpose(
      v128.load(load<usize>(pointers) + offset),
      v128.load(load<usize>(pointers, 4) + offset),
      v128.load(load<usize>(pointers, 8) + offset),
      v128.load(load<usize>(pointers, 12) + offset),
    );
  }
}

/** The opposite of `gather`. The fourth lanes become 0. */
// @inline
export function scatter(pointers: usize, offset: usize, x: v128, y: v128, z: v128): void {
  const lowXY = f32x4.shuffle(x, y, 0, 4, 1, 5);
  const highXY = f32x4.shuffle(x, y, 2, 6, 3, 7);
  const lowZ = f32x4.shuffle(z, f32x4.splat(0), 0, 4, 1, 5);
  const highZ = f32x4.shuffle(z, f32x4.splat(0), 2, 6, 3, 7);
  v128.store(load<usize>(pointers) + offset, f64x2.shuffle(lowXY, lowZ, 0, 2));
  v128.store(load<usize>(pointers, 4) + offset, f64x2.shuffle(lowXY, lowZ, 1, 3));
  v128.store(load<usize>(pointers, 8) + offset, f64x2.shuffle(highXY, highZ, 0, 2));
  v128.store(load<usize>(pointers, 12) + offset, f64x2.shuffle(highXY, highZ, 1, 3));
}

export const WIDE_BYTES = 48;

// @inline
export function wideAt(pointer: usize, index: i32): Wide {
  return changetype<Wide>(pointer + index * WIDE_BYTES);
}
