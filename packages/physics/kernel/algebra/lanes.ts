// Four single-precision values at a time.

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
export function subProduct(a: v128, b: v128, c: v128): v128 {
  return f32x4.sub(a, f32x4.mul(b, c));
}

// @inline
export function all(value: f32): v128 {
  return f32x4.splat(value);
}

// @inline
export function zeros(): v128 {
  return f32x4.splat(0);
}

/** Keeps each lane within ±`limit`. */
// @inline
export function within(value: v128, limit: v128): v128 {
  return f32x4.pmin(f32x4.pmax(value, f32x4.neg(limit)), limit);
}

// @inline
export function isAny(mask: v128): bool {
  return i32x4.bitmask(mask) !== 0;
}

/** The greatest lane, in all four. */
// @inline
export function greatestLane(a: v128): v128 {
  const pairs = f32x4.pmax(a, f32x4.shuffle(a, a, 1, 0, 3, 2));
  return f32x4.pmax(pairs, f32x4.shuffle(pairs, pairs, 2, 3, 0, 1));
}

/** The first lane that holds the greatest value. */
// @inline
export function indexOfGreatest(a: v128): i32 {
  return ctz(i32x4.bitmask(f32x4.eq(a, greatestLane(a)))) & 3;
}

// @inline
export function getLane(vector: usize, lane: i32): f32 {
  return load<f32>(vector + lane * 4);
}

// @inline
export function address<T>(record: T, offset: usize): usize {
  return changetype<usize>(record) + offset;
}
