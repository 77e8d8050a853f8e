// V8 rebuilds a vector literal from integer registers on every use, so the kernel loads its constants from memory.
const ONE = memory.data<f64>([1, 1], 16);
const ALL_BUT_SIGN = memory.data<i64>([i64.MAX_VALUE, i64.MAX_VALUE], 16);

// @inline
export function zero(): v128 {
  return i32x4(0, 0, 0, 0);
}

// @inline
export function one(): v128 {
  return v128.load(ONE);
}

// @inline
export function magnitude(value: v128): v128 {
  return v128.and(value, v128.load(ALL_BUT_SIGN));
}

/** Whether a comparison holds in any lane. SpiderMonkey 102 on arm64 miscompiles the instruction meant for this. */
// @inline
export function anyLane(mask: v128): bool {
  return i32x4.bitmask(mask) !== 0;
}

// @inline
export function anyBit(bits: v128): bool {
  return anyLane(i32x4.ne(bits, zero()));
}

/** Whether any lane of a union of doubles' bits is more than a sign. */
// @inline
export function anyNonZero(bits: v128): bool {
  return anyLane(f64x2.ne(bits, zero()));
}

/** `value / divisor`, for a divisor that is 0 only when the value is. */
// @inline
export function share(value: v128, divisor: v128): v128 {
  return f64x2.div(value, f64x2.pmax(divisor, one()));
}

/** Two stored singles, as doubles. */
// @inline
export function loadWidened(pointer: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(pointer));
}

/** Four doubles, as singles. */
// @inline
export function narrow(low: v128, high: v128): v128 {
  return v128.shuffle<i64>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}
