// The vertical phase. A chunk's dirty rows take their turns from the bottom up. In each, cells react, are blown,
// and fall.
import { CHUNK_SIZE, FALLING, MOVED, ROW_BYTES } from '../src/cells/bits';
import {
  SELF,
  TASK_ROWS,
  TRAIT_ACTOR,
  TRAIT_LIQUID,
  TRAIT_POWDER,
  TRAIT_WINDY,
} from '../src/stepping/records';
import { fallRow, gatherTraits, having } from './fall';
import { react } from './react';
import { addressOf, beginRow, cellAt, endRow, isBlown, put, randomAt, rules, task, wind, y } from './row';

const LOOSE = TRAIT_POWDER | TRAIT_LIQUID;

/** All the traits in the row that was last surveyed. */
let present: i32 = 0;

/** Looks up the row's traits, and returns the columns whose cells can fall. */
function survey(rowTraits: usize): u64 {
  const row = addressOf(0, y);
  const table = rules;
  let loose: u64 = 0;
  let all = i32x4.splat(0);
  for (let x = 0; x < CHUNK_SIZE; x += 4) {
    const traits = gatherTraits(table, row + (x << 2));
    v128.store(rowTraits + (x << 2), traits);
    all = v128.or(all, traits);
    loose |= (<u64>i32x4.bitmask(i32x4.gt_s(v128.and(traits, i32x4.splat(LOOSE)), i32x4.splat(0)))) << x;
  }
  all = v128.or(all, i32x4.shuffle(all, all, 2, 3, 0, 1));
  present = i32x4.extract_lane(all, 0) | i32x4.extract_lane(all, 1);
  return loose;
}

// @inline
function columnsHaving(rowTraits: usize, trait: i32): u64 {
  let columns: u64 = 0;
  for (let x = 0; x < CHUNK_SIZE; x += 4) {
    columns |= (<u64>i32x4.bitmask(having(v128.load(rowTraits + (x << 2)), trait))) << x;
  }
  return columns;
}

/** Shifts light falling cells downwind, beginning at the downwind end so that none is shifted twice. */
function blowRow(): void {
  const side = wind > 0 ? 1 : -1;
  for (let x = wind > 0 ? CHUNK_SIZE - 1 : 0; <u32>x < <u32>CHUNK_SIZE; x -= side) {
    const cell = cellAt(x, y);
    if ((cell & (FALLING | MOVED)) !== FALLING || !isBlown(cell, randomAt(x)) || cellAt(x + side, y))
      continue;
    put(x + side, y, cell);
    put(x, y, 0);
  }
}

export function dropChunk(rowTraits: usize): void {
  for (let row = CHUNK_SIZE - 1; row >= 0; row--) {
    if (!((load<u64>(task, TASK_ROWS) >> row) & 1)) continue;
    beginRow(row);
    let loose = survey(rowTraits);
    const reacts = (present & TRAIT_ACTOR) !== 0;
    const isWindy = wind !== 0 && (present & TRAIT_WINDY) !== 0;
    if (reacts) {
      for (let actors = columnsHaving(rowTraits, TRAIT_ACTOR); actors; actors &= actors - 1)
        react(<i32>ctz(actors));
    }
    if (isWindy) blowRow();
    if (reacts || isWindy) loose = survey(rowTraits);
    if (loose) fallRow(rowTraits, loose);
    endRow();
  }
}

/** Gives every cell its turn back. A cell that has moved is always in a dirty row. */
export function clearMoved(chunkTask: usize): void {
  const cells = load<usize>(chunkTask, 4 * SELF);
  const keep = i32x4.splat(~MOVED);
  for (let rows = load<u64>(chunkTask, TASK_ROWS); rows; rows &= rows - 1) {
    const row = cells + <usize>ctz(rows) * ROW_BYTES;
    for (let address = row; address < row + ROW_BYTES; address += 32) {
      v128.store(address, v128.and(v128.load(address), keep));
      v128.store(address, v128.and(v128.load(address, 16), keep), 16);
    }
  }
}
