// The sideways phase. Each row is swept across a whole run of chunks in one direction, so seams play no part in it.
// Masks only skip cells that would do nothing: the result is that of visiting every cell.
import { CHUNK_SIZE, LOOK_MASK, MATERIAL_MASK, MOVED } from '../src/cells/bits';
import {
  SELF,
  TASK_ROWS,
  TASK_WAKE,
  TASK_Y,
  TRAIT_GAS,
  TRAIT_LIQUID,
  TRAIT_POWDER,
} from '../src/stepping/records';
import { having, isZero } from './fall';
import { moveGas } from './gas';
import { moveLiquid } from './liquid';
import { movePowder } from './powder';
import { seedOfRow } from './random';
import {
  addressOf,
  beginRow,
  beginTask,
  candidates,
  cellAt,
  endRow,
  seed,
  setCandidates,
  traitsOf,
  y,
} from './row';

const MOBILE = TRAIT_POWDER | TRAIT_LIQUID | TRAIT_GAS;

/** Leaves out cells that are empty or have moved, and resting ones that have their own material all round. */
function findCandidates(): u64 {
  const row = addressOf(0, y);
  const above = addressOf(0, y - 1);
  const below = addressOf(0, y + 1);
  let unmoved: u64 = 0;
  let buried: u64 = 0;
  for (let x = 0; x < CHUNK_SIZE; x += 4) {
    const offset = <usize>(x << 2);
    const cells = v128.load(row + offset);
    const lanes = i32x4.bitmask(v128.or(isZero(cells), having(cells, MOVED))) ^ 15;
    if (!lanes) continue;
    unmoved |= (<u64>lanes) << x;
    const sides = v128.or(
      v128.xor(cells, v128.load(row + offset - 4)),
      v128.xor(cells, v128.load(row + offset + 4)),
    );
    const ends = v128.or(
      v128.xor(cells, v128.load(above + offset)),
      v128.xor(cells, v128.load(below + offset)),
    );
    const reasons = v128.or(
      v128.and(v128.or(sides, ends), i32x4.splat(MATERIAL_MASK)),
      v128.andnot(cells, i32x4.splat(LOOK_MASK)),
    );
    buried |= (<u64>i32x4.bitmask(isZero(reasons))) << x;
  }
  // The first and last columns were compared with something other than their neighbours.
  return unmoved & ~(buried & ((<u64>-1 >> 2) << 1));
}

// @inline
function moveSideways(x: i32): void {
  const cell = cellAt(x, y);
  const traits = traitsOf(cell);
  if (cell & MOVED || !(traits & MOBILE)) return;
  if (traits & TRAIT_GAS) moveGas(x, cell, traits);
  else if (traits & TRAIT_POWDER) movePowder(x, cell, traits);
  else moveLiquid(x, cell, traits);
}

/** A move adds the cells near it to the candidates. */
function sweepRow(isRightward: bool): void {
  setCandidates(findCandidates());
  let ahead = <u64>-1;
  while (candidates & ahead) {
    const x = <i32>(isRightward ? ctz(candidates & ahead) : 63 - clz(candidates & ahead));
    ahead = isRightward ? (<u64>-2) << x : ((<u64>1) << x) - 1;
    moveSideways(x);
  }
}

/** `tasks` points to the run's tasks, from left to right. Each row picks its direction at random. */
export function sweepRun(tasks: usize, count: i32): void {
  const top = load<i32>(load<usize>(tasks), TASK_Y);
  for (let row = CHUNK_SIZE - 1; row >= 0; row--) {
    const isRightward = (seedOfRow(seed, top + row) & 1) !== 0;
    for (let turn = 0; turn < count; turn++) {
      const index = isRightward ? turn : count - 1 - turn;
      const task = load<usize>(tasks + 4 * index);
      let rows = load<u64>(task, TASK_ROWS);
      if (index > 0) rows |= load<u64>(load<usize>(tasks + 4 * index - 4), TASK_WAKE + 8 * (SELF + 1));
      if (index < count - 1)
        rows |= load<u64>(load<usize>(tasks + 4 * index + 4), TASK_WAKE + 8 * (SELF - 1));
      if (!((rows >> row) & 1)) continue;
      beginTask(task);
      beginRow(row);
      sweepRow(isRightward);
      endRow();
    }
  }
}
