// One vector or quaternion in the lanes of one register. A vector's fourth lane is 0.

import { add, addProduct, all, mul, sub, subProduct } from './lanes';

// @inline
export function yzx(a: v128): v128 {
  return f32x4.shuffle(a, a, 1, 2, 0, 3);
}

// @inline
export function zxy(a: v128): v128 {
  return f32x4.shuffle(a, a, 2, 0, 1, 3);
}

// @inline
export function allX(a: v128): v128 {
  return f32x4.shuffle(a, a, 0, 0, 0, 0);
}

// @inline
export function allY(a: v128): v128 {
  return f32x4.shuffle(a, a, 1, 1, 1, 1);
}

// @inline
export function allZ(a: v128): v128 {
  return f32x4.shuffle(a, a, 2, 2, 2, 2);
}

// @inline
function allW(a: v128): v128 {
  return f32x4.shuffle(a, a, 3, 3, 3, 3);
}

// @inline
export function cross(a: v128, b: v128): v128 {
  return yzx(sub(mul(a, yzx(b)), mul(yzx(a), b)));
}

/** Over all four lanes. */
// @inline
export function dot(a: v128, b: v128): f32 {
  const products = mul(a, b);
  const halves = add(products, f32x4.shuffle(products, products, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

// @inline
export function scaled(a: v128, factor: f32): v128 {
  return mul(a, all(factor));
}

/** The lengths of four vectors or quaternions, for the price of one square root. */
// @inline
export function lengths(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.sqrt(pairSums(pairSums(mul(a, a), mul(b, b)), pairSums(mul(c, c), mul(d, d))));
}

// @inline
function pairSums(a: v128, b: v128): v128 {
  return add(f32x4.shuffle(a, b, 0, 2, 4, 6), f32x4.shuffle(a, b, 1, 3, 5, 7));
}

/** A mask of one lane. */
// @inline
export function laneMask(index: i32): v128 {
  return i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(index));
}

// @inline
export function rotated(q: v128, v: v128): v128 {
  const twice = cross(q, add(v, v));
  return add(addProduct(v, allW(q), twice), cross(q, twice));
}

// @inline
export function unrotated(q: v128, v: v128): v128 {
  const twice = cross(q, add(v, v));
  return add(subProduct(v, allW(q), twice), cross(q, twice));
}

/** The rotation `b`, as seen from `a`. */
// @inline
export function relativeRotation(a: v128, b: v128): v128 {
  const vector = sub(sub(mul(allW(a), b), mul(allW(b), a)), cross(a, b));
  return f32x4.replace_lane(vector, 3, dot(a, b));
}

// @inline
export function loadPacked(pointer: usize): v128 {
  return f32x4.replace_lane(v128.load(pointer), 3, 0);
}

/** Three floats. */
// @inline
export function storePacked(pointer: usize, a: v128): void {
  v128.store64_lane(pointer, a, 0);
  v128.store32_lane(pointer, a, 2, 8);
}
