// Counter-based random numbers: mix(mix(seed + y·a) + x·b), where mix is an xorshift-multiply hash. With no state to
// advance, no result depends on the order in which threads visit cells.
export const X_STRIDE: u32 = 0x9e3779b1;
const MIX_FIRST: u32 = 0x7feb352d;
const MIX_SECOND: u32 = 0x846ca68b;

// @inline
export function mix(word: u32): u32 {
  const once = (word ^ (word >> 16)) * MIX_FIRST;
  const twice = (once ^ (once >> 15)) * MIX_SECOND;
  return twice ^ (twice >> 16);
}

// @inline
export function mixLanes(words: v128): v128 {
  const once = i32x4.mul(v128.xor(words, i32x4.shr_u(words, 16)), i32x4.splat(MIX_FIRST));
  const twice = i32x4.mul(v128.xor(once, i32x4.shr_u(once, 15)), i32x4.splat(MIX_SECOND));
  return v128.xor(twice, i32x4.shr_u(twice, 16));
}

// @inline
export function seedOfRow(seed: u32, y: i32): u32 {
  return mix(seed + <u32>y * 0x85ebca6b);
}
