// The vertical phase. A chunk's dirty rows take their turns from the bottom up. In each, cells react, are blown,
// and fall.
import { CHUNK_SIZE, FALLING, MOVED, ROW_BYTES } from '../src/cells/bits';
import {
  RULES_SUMMARIES,
  SELF,
  SUMMARY_ACTOR,
  SUMMARY_FALLS,
  SUMMARY_LIQUID,
  SUMMARY_LOOSE,
  SUMMARY_SOURCE,
  SUMMARY_WINDY,
  TASK_FOUND,
  TASK_HEAT,
  TASK_ROWS,
  TASK_SPENT_ROWS,
} from '../src/stepping/records';
import { fallRow } from './fall';
import { findReactive } from './heat';
import { lookUp, materialsAt, unmovedAt } from './lanes';
import { react } from './react';
import { addressOf, beginRow, cellAt, endRow, isBlown, put, randomAt, rules, task, wind, y } from './row';

/** Looks up a summary of each cell's material. */
function survey(summaries: usize): void {
  const row = addressOf(0, y);
  for (let x = 0; x < CHUNK_SIZE; x += 16)
    v128.store(summaries + x, lookUp(rules, RULES_SUMMARIES, materialsAt(row + (x << 2))));
}

// @inline
function columnsHaving(summaries: usize, bit: i32): u64 {
  let columns: u64 = 0;
  for (let x = 0; x < CHUNK_SIZE; x += 16) {
    columns |= (<u64>i8x16.bitmask(i16x8.shl(v128.load(summaries + x), clz(bit) - 24))) << x;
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

/** `bit` if any lane has it. */
// @inline
function anyHaving(lanes: v128, bit: i32): i32 {
  return i8x16.bitmask(i16x8.shl(lanes, clz(bit) - 24)) ? bit : 0;
}

export function dropChunk(summaries: usize, noHeat: usize): void {
  const hasHeat = load<usize>(task, TASK_HEAT + 4 * SELF) !== noHeat;
  let found = i8x16.splat(0);
  let foundFirm = found;
  for (let row = CHUNK_SIZE - 1; row >= 0; row--) {
    if (!((load<u64>(task, TASK_ROWS) >> row) & 1)) continue;
    beginRow(row);
    survey(summaries);
    const actors = columnsHaving(summaries, SUMMARY_ACTOR) | (hasHeat ? findReactive() : 0);
    const isWindy = wind !== 0 && columnsHaving(summaries, SUMMARY_WINDY) !== 0;
    for (let rest = actors; rest; rest &= rest - 1) react(<i32>ctz(rest));
    if (isWindy) blowRow();
    if (actors || isWindy) survey(summaries);
    for (let x = 0; x < CHUNK_SIZE; x += 16) {
      const lanes = v128.load(summaries + x);
      found = v128.or(found, lanes);
      foundFirm = v128.or(foundFirm, i8x16.max_s(lanes, i8x16.splat(0)));
    }
    const loose = columnsHaving(summaries, SUMMARY_LOOSE);
    if (loose) fallRow(summaries, loose);
    const cells = addressOf(0, y);
    if (!(unmovedAt(cells) | unmovedAt(cells + 64) | unmovedAt(cells + 128) | unmovedAt(cells + 192))) {
      store<u64>(task, load<u64>(task, TASK_SPENT_ROWS) | ((<u64>1) << y), TASK_SPENT_ROWS);
    }
    endRow();
  }
  const bits = anyHaving(found, SUMMARY_LIQUID) | anyHaving(found, SUMMARY_SOURCE);
  store<i32>(task, bits | anyHaving(foundFirm, SUMMARY_FALLS), TASK_FOUND);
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
