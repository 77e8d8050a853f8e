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
import { RULES_TOP_SPEED, TRAIT_LIQUID, TRAIT_POWDER } from '../src/stepping/records';
import { gatherTraits, having, isZero } from './lanes';
import { mixLanes, X_STRIDE } from './random';
import { addressOf, beat, firstRandom, reportSplash, rules, stayAwake, touch, y } from './row';
import { spillRow } from './spill';

/** A cell that has fallen for this many ticks makes a splash. */
export const SPLASH_TICKS: u32 = 6;

/** The columns of this row into which a grain has lifted a liquid. */
let lifted: u64 = 0;

function reportSplashes(x: i32, cells: usize, lanes: i32): void {
  for (let lane = 0; lane < 4; lane++) {
    if ((lanes >> lane) & 1) reportSplash(x + lane, load<u32>(cells + 4 * lane) >> COUNT_SHIFT);
  }
}

// @inline
function randomLanes(x: i32): v128 {
  const strides = i32x4(0, X_STRIDE, 2 * X_STRIDE, 3 * X_STRIDE);
  return mixLanes(i32x4.add(i32x4.splat(firstRandom + <u32>x * X_STRIDE), strides));
}

// @inline
function lowByteOnTop(words: v128): v128 {
  return i32x4.shl(words, 24);
}

/** A cell that starts to fall heads the other way from its neighbours. The beat spreads a pour evenly over time. */
// @inline
function beginFalls(cells: v128, ticks: v128): v128 {
  const headings = (beat ^ y) & 1 ? i32x4(RIGHT, 0, RIGHT, 0) : i32x4(0, RIGHT, 0, RIGHT);
  const wasMoving = v128.or(having(cells, FALLING), having(cells, RUNNING));
  const heading = v128.bitselect(v128.and(cells, i32x4.splat(RIGHT)), headings, wasMoving);
  const motion = v128.or(v128.or(heading, i32x4.splat(FALLING)), i32x4.shl(ticks, COUNT_SHIFT));
  return v128.or(v128.and(cells, i32x4.splat(LOOK_MASK)), motion);
}

// @inline
function ticksAfter(cells: v128, random: v128): v128 {
  const longer = i32x4.min_s(
    i32x4.add(i32x4.shr_u(cells, COUNT_SHIFT), i32x4.splat(1)),
    i32x4.splat(COUNT_MAX),
  );
  // A random head start keeps a stream from falling in rungs.
  return v128.bitselect(longer, i32x4.shr_u(i32x4.shl(random, 26), 30), having(cells, FALLING));
}

/** Swaps the cells of `lanes` with what is under them, where that is lighter. Returns the lanes that it swapped. */
function sink(x: i32, address: usize, below: usize, lanes: v128): i32 {
  const traits = gatherTraits(rules, address);
  const underTraits = gatherTraits(rules, below);
  const isLighter = i32x4.lt_u(lowByteOnTop(underTraits), lowByteOnTop(traits));
  let falls = v128.and(lanes, v128.andnot(isLighter, having(v128.and(traits, underTraits), TRAIT_POWDER)));
  if (!i32x4.bitmask(falls)) return 0;
  const cells = v128.load(address);
  const under = v128.load(below);
  const random = randomLanes(x);
  // Through a liquid or a powder it goes in half of the ticks, and loses its speed.
  const isDense = v128.or(having(underTraits, TRAIT_LIQUID), having(underTraits, TRAIT_POWDER));
  const waits = v128.and(v128.and(falls, isDense), v128.or(having(under, MOVED), having(random, 0x80)));
  // Whether it sinks or waits, the row has more to do.
  stayAwake();
  const isPool = v128.andnot(having(underTraits, TRAIT_LIQUID), having(under, FALLING));
  const isFast = v128.and(
    having(cells, FALLING),
    i32x4.ge_s(i32x4.shr_u(cells, COUNT_SHIFT), i32x4.splat(SPLASH_TICKS)),
  );
  const splashes = i32x4.bitmask(v128.and(v128.and(falls, isFast), isPool));
  if (splashes) reportSplashes(x, address, splashes);
  falls = v128.andnot(falls, waits);
  const lifts = v128.and(having(traits, TRAIT_POWDER), having(underTraits, TRAIT_LIQUID));
  lifted |= (<u64>i32x4.bitmask(v128.and(falls, lifts))) << x;
  const moved = i32x4.splat(MOVED);
  const fallen = beginFalls(cells, v128.andnot(ticksAfter(cells, random), isDense));
  v128.store(address, v128.bitselect(v128.or(v128.and(under, i32x4.splat(LOOK_MASK)), moved), cells, falls));
  v128.store(below, v128.bitselect(v128.or(fallen, moved), under, falls));
  return i32x4.bitmask(falls);
}

/** Drops every cell in `columns` that can fall. `summaries` holds the row's, a byte a cell. */
export function fallRow(summaries: usize, columns: u64): void {
  const row = addressOf(0, y);
  const below = addressOf(0, y + 1);
  // Row k below this one is k rows from `row` up to `rowsLeft`, and k rows from `outside` after that.
  const rowsLeft = CHUNK_SIZE - 1 - y;
  const outside = addressOf(0, CHUNK_SIZE) - (rowsLeft + 1) * ROW_BYTES;
  const topSpeed = load<i32>(rules, RULES_TOP_SPEED);
  let changed: u64 = 0;
  lifted = 0;
  let deepest = i32x4.splat(0);
  for (let x = 0; x < CHUNK_SIZE; x += 4) {
    if (!((columns >> x) & 15)) continue;
    const offset = <usize>(x << 2);
    let cells = v128.load(row + offset);
    const under = v128.load(below + offset);
    const summary = i32x4.extend_low_i16x8_s(v128.load8x8_s(summaries + x));
    const isReady = v128.andnot(i32x4.shr_s(summary, 31), having(cells, MOVED));
    const isClear = isZero(under);
    const isOnOwnKind = isZero(lowByteOnTop(v128.xor(cells, under)));
    const maySink = v128.andnot(isReady, v128.or(isClear, isOnOwnKind));
    let isFree = v128.and(isReady, isClear);
    if (i32x4.bitmask(maySink)) {
      changed |= (<u64>sink(x, row + offset, below + offset, maySink)) << x;
      cells = v128.load(row + offset);
    }
    const lanes = i32x4.bitmask(isFree);
    if (!lanes) continue;
    changed |= (<u64>lanes) << x;
    v128.store(row + offset, v128.andnot(cells, isFree));

    // A cell in mid-fall only counts on, up to the byte's limit.
    let fallen = i8x16.add_sat_u(cells, i32x4.splat(1 << COUNT_SHIFT));
    if (i32x4.bitmask(v128.andnot(isFree, having(cells, FALLING)))) {
      fallen = beginFalls(cells, ticksAfter(cells, randomLanes(x)));
    }
    fallen = v128.or(fallen, i32x4.splat(MOVED));

    // It goes one cell further for every four ticks that it has fallen. The loop's length never varies, which is
    // faster than leaving it early.
    const allOnes = i32x4.splat(-1);
    let further = i32x4.min_s(v128.and(summary, i32x4.splat(7)), i32x4.shr_u(fallen, COUNT_SHIFT + 2));
    let depths = i32x4.splat(0);
    let address = below + offset;
    let present = v128.load(address);
    for (let depth = 1; depth < topSpeed; depth++) {
      const nextAddress = (depth < rowsLeft ? row : outside) + (depth + 1) * ROW_BYTES + offset;
      const next = v128.load(nextAddress);
      further = i32x4.add(further, allOnes);
      const goesOn = v128.and(v128.and(isFree, isZero(next)), i32x4.gt_s(further, allOnes));
      v128.store(address, v128.or(present, v128.and(fallen, v128.xor(isFree, goesOn))));
      depths = i32x4.sub(depths, goesOn);
      isFree = goesOn;
      address = nextAddress;
      present = next;
    }
    v128.store(address, v128.or(present, v128.and(fallen, isFree)));
    deepest = i32x4.max_s(deepest, depths);
  }
  if (!changed) return;
  if (lifted) spillRow(lifted);
  deepest = i32x4.max_s(deepest, i32x4.shuffle(deepest, deepest, 2, 3, 0, 1));
  touch(<i32>ctz(changed), y);
  touch(63 - <i32>clz(changed), y + 1 + max(i32x4.extract_lane(deepest, 0), i32x4.extract_lane(deepest, 1)));
}
