// `readGround` of pieces/ground.ts, sixteen columns at a time. From the bottom up, each lane counts the resting powder
// under it, and a solid fills the count at once.
import { CHUNK_SIZE, FALLING, GROUND_DEPTH, HELD, ROW_BYTES, RUNNING } from '../src/cells/bits';
import { KIND_BLOCKING, KIND_POWDER, KIND_SOLID, RULES_KINDS } from '../src/stepping/records';
import { bytesHaving, lookUp, materialsAt, motionsAt } from './lanes';

// @inline
function isFixed(kinds: v128, motions: v128): v128 {
  return v128.andnot(bytesHaving(kinds, KIND_SOLID), bytesHaving(motions, HELD >> 20));
}

// @inline
function isResting(kinds: v128, motions: v128): v128 {
  return v128.andnot(bytesHaving(kinds, KIND_POWDER), bytesHaving(motions, (RUNNING | FALLING) >> 20));
}

/** The counts at a row, found downwards, which stops as soon as no lane has powder left. */
function depthsAt(rules: usize, column: usize, below: usize, first: i32): v128 {
  const full = i8x16.splat(<i8>GROUND_DEPTH);
  let depths = i8x16.splat(0);
  let goesOn = i8x16.splat(-1);
  for (let row = first; row < first + GROUND_DEPTH && i8x16.bitmask(goesOn); row++) {
    const at = (row < CHUNK_SIZE ? column : below) + (row & 63) * ROW_BYTES;
    const kinds = lookUp(rules, RULES_KINDS, materialsAt(at));
    const motions = motionsAt(at);
    depths = v128.bitselect(full, depths, v128.and(goesOn, isFixed(kinds, motions)));
    goesOn = v128.and(goesOn, isResting(kinds, motions));
    depths = i8x16.sub(depths, goesOn);
  }
  return depths;
}

/** Covers the rows from `top` and the columns from `left` of one chunk, in a byte for each of its cells. Returns false only if none is ground. */
export function findGround(
  rules: usize,
  chunk: usize,
  below: usize,
  left: i32,
  top: i32,
  width: i32,
  height: i32,
  out: usize,
): bool {
  const full = i8x16.splat(<i8>GROUND_DEPTH);
  let found = i8x16.splat(0);
  for (let first = left; first < left + width; first += 16) {
    const x = min(first, CHUNK_SIZE - 16);
    let depths = depthsAt(rules, chunk + (x << 2), below + (x << 2), top + height);
    for (let row = top + height - 1; row >= top; row--) {
      const at = chunk + row * ROW_BYTES + (x << 2);
      const kinds = lookUp(rules, RULES_KINDS, materialsAt(at));
      const motions = motionsAt(at);
      const deeper = v128.and(
        isResting(kinds, motions),
        i8x16.min_u(full, i8x16.add(depths, i8x16.splat(1))),
      );
      depths = v128.or(deeper, v128.and(isFixed(kinds, motions), full));
      const isGround = v128.and(i8x16.eq(depths, full), bytesHaving(kinds, KIND_BLOCKING));
      found = v128.or(found, isGround);
      v128.store(out + row * CHUNK_SIZE + x, v128.and(isGround, i8x16.splat(1)));
    }
  }
  return i8x16.bitmask(found) !== 0;
}
