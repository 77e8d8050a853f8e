// Falling, four cells at a time. Columns do not affect one another here, so lanes need no order.
import {
  CHUNK_SIZE,
  COUNT_MAX,
  COUNT_SHIFT,
  FALLING,
  LOOK_MASK,
  MOVED,
  RIGHT,
  ROW_BYTES,
  RUNNING,
} from '../src/cells/bits';
import { TRAIT_LIQUID, TRAIT_POWDER, TRAIT_SPEED_SHIFT, TRAIT_WEIGHT } from '../src/stepping/records';
import { mixLanes, X_STRIDE } from './random';
import { addressOf, beat, firstRandom, reportSplash, rules, stayAwake, touch, y } from './row';

/** A cell that has fallen for this many ticks makes a splash. */
export const SPLASH_TICKS: u32 = 6;

/** The traits of the four cells at an address. */
// @inline
export function gatherTraits(table: usize, cells: usize): v128 {
  let traits = v128.load32_zero(table + ((<usize>load<u8>(cells)) << 2));
  traits = v128.load32_lane(table + ((<usize>load<u8>(cells, 4)) << 2), traits, 1);
  traits = v128.load32_lane(table + ((<usize>load<u8>(cells, 8)) << 2), traits, 2);
  return v128.load32_lane(table + ((<usize>load<u8>(cells, 12)) << 2), traits, 3);
}

/** All ones in the lanes that have this one bit. */
// @inline
export function having(words: v128, bit: i32): v128 {
  return i32x4.shr_s(i32x4.shl(words, clz(bit)), 31);
}

// @inline
export function isZero(words: v128): v128 {
  return i32x4.eq(words, i32x4.splat(0));
}

function reportSplashes(x: i32, cells: usize, lanes: i32): void {
  for (let lane = 0; lane < 4; lane++) {
    const ticks = load<u32>(cells + 4 * lane) >> COUNT_SHIFT;
    if ((lanes >> lane) & 1 && ticks >= SPLASH_TICKS) reportSplash(x + lane, ticks);
  }
}

/** Drops every powder and liquid in `columns` that can fall. */
export function fallRow(rowTraits: usize, columns: u64): void {
  const table = rules;
  const row = addressOf(0, y);
  const below = addressOf(0, y + 1);
  // Row k below this one is at `inside + k` rows up to `rowsLeft`, and at `outside + k` rows after that.
  const rowsLeft = CHUNK_SIZE - 1 - y;
  const outside = addressOf(0, CHUNK_SIZE) - (rowsLeft + 1) * ROW_BYTES;
  const look = i32x4.splat(LOOK_MASK);
  const byte = i32x4.splat(TRAIT_WEIGHT);
  const moved = i32x4.splat(MOVED);
  // A cell that starts to fall heads the other way from its neighbours. The beat spreads a pour evenly over time.
  const headings = (beat ^ y) & 1 ? i32x4(RIGHT, 0, RIGHT, 0) : i32x4(0, RIGHT, 0, RIGHT);
  let changed: u64 = 0;
  let deepest = 1;
  for (let x = 0; x < CHUNK_SIZE; x += 4) {
    if (!((columns >> x) & 15)) continue;
    const offset = <usize>(x << 2);
    const cells = v128.load(row + offset);
    const traits = v128.load(rowTraits + offset);
    const under = v128.load(below + offset);
    const underTraits = gatherTraits(table, below + offset);
    const isHeavy = v128.or(having(traits, TRAIT_POWDER), having(traits, TRAIT_LIQUID));
    const isReady = v128.andnot(isHeavy, having(cells, MOVED));
    const isLighter = i32x4.lt_s(v128.and(underTraits, byte), v128.and(traits, byte));
    const isOpen = v128.andnot(isLighter, having(v128.and(traits, underTraits), TRAIT_POWDER));
    let falls = v128.and(isReady, isOpen);
    if (!v128.any_true(falls)) continue;

    const wasFalling = having(cells, FALLING);
    const longer = i32x4.add(i32x4.shr_u(cells, COUNT_SHIFT), i32x4.splat(1));
    let ticks = i32x4.min_s(longer, i32x4.splat(COUNT_MAX));
    const isDense = v128.or(having(underTraits, TRAIT_LIQUID), having(underTraits, TRAIT_POWDER));
    const sinks = v128.and(falls, isDense);
    if (v128.any_true(v128.or(sinks, v128.andnot(falls, wasFalling)))) {
      const strides = i32x4(0, X_STRIDE, 2 * X_STRIDE, 3 * X_STRIDE);
      const random = mixLanes(i32x4.add(i32x4.splat(firstRandom + <u32>x * X_STRIDE), strides));
      // A random head start keeps a stream from falling in rungs.
      ticks = v128.bitselect(ticks, v128.and(i32x4.shr_u(random, 4), i32x4.splat(3)), wasFalling);
      const waits = v128.and(sinks, v128.or(having(under, MOVED), having(random, 0x80)));
      if (v128.any_true(waits)) stayAwake();
      falls = v128.andnot(falls, waits);
      ticks = v128.andnot(ticks, isDense);
      const isPool = v128.andnot(having(underTraits, TRAIT_LIQUID), having(under, FALLING));
      const splashes = i32x4.bitmask(v128.and(v128.and(falls, wasFalling), isPool));
      if (splashes) reportSplashes(x, row + offset, splashes);
    }
    changed |= (<u64>i32x4.bitmask(falls)) << x;

    const wasMoving = v128.or(wasFalling, having(cells, RUNNING));
    const heading = v128.bitselect(v128.and(cells, i32x4.splat(RIGHT)), headings, wasMoving);
    const motion = v128.or(v128.or(heading, i32x4.splat(FALLING | MOVED)), i32x4.shl(ticks, COUNT_SHIFT));
    const fallen = v128.or(v128.and(cells, look), motion);
    const isClear = isZero(under);
    const displaced = v128.andnot(v128.or(v128.and(under, look), moved), isClear);
    v128.store(row + offset, v128.bitselect(displaced, cells, falls));

    // Through empty cells it goes on, by one more for every four ticks that it has fallen.
    const topSpeed = v128.and(i32x4.shr_u(traits, TRAIT_SPEED_SHIFT), i32x4.splat(15));
    const speed = i32x4.min_s(topSpeed, i32x4.add(i32x4.shr_u(ticks, 2), i32x4.splat(1)));
    let isFree = v128.and(falls, isClear);
    let address = below + offset;
    let present = under;
    for (let depth = 1; ; depth++) {
      const nextAddress = (depth < rowsLeft ? row : outside) + (depth + 1) * ROW_BYTES + offset;
      const next = v128.load(nextAddress);
      isFree = v128.and(v128.and(isFree, isZero(next)), i32x4.gt_s(speed, i32x4.splat(depth)));
      v128.store(address, v128.bitselect(fallen, present, v128.andnot(falls, isFree)));
      if (!v128.any_true(isFree)) {
        deepest = max(deepest, depth);
        break;
      }
      falls = isFree;
      address = nextAddress;
      present = next;
    }
  }
  if (changed) {
    touch(<i32>ctz(changed), y);
    touch(63 - <i32>clz(changed), y + deepest);
  }
}
