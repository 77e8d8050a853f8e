// The sideways phase. Each row is swept across a whole run of chunks in one direction, so seams play no part in it.
// Masks only skip cells that would do nothing: the result is that of visiting every cell.
import { CHUNK_SIZE, MOVED } from '../src/cells/bits';
import {
  SELF,
  TASK_ROWS,
  TASK_SPENT_ROWS,
  TASK_WAKE,
  TASK_Y,
  TRAIT_GAS,
  TRAIT_LIQUID,
  TRAIT_POWDER,
} from '../src/stepping/records';
import { findBlownIn, findCandidates } from './candidates';
import { moveGas } from './gas';
import { moveLiquid } from './liquid';
import { movePowder } from './powder';
import { seedOfRow } from './random';
import {
  beginRow,
  beginTask,
  candidates,
  cellNear,
  endRow,
  listNearRows,
  seed,
  task,
  traitsOf,
  wind,
  y,
} from './row';

/** In the scratch space, after what `findCandidates` uses. */
const NEAR_ROWS = 512;
const MOBILE = TRAIT_POWDER | TRAIT_LIQUID | TRAIT_GAS;

// @inline
function moveSideways(x: i32): void {
  const cell = cellNear(x, 0);
  const traits = traitsOf(cell);
  if (cell & MOVED || !(traits & MOBILE)) return;
  if (traits & TRAIT_GAS) moveGas(x, cell, traits);
  else if (traits & TRAIT_POWDER) movePowder(x, cell, traits);
  else moveLiquid(x, cell, traits);
}

/** A move adds the cells near it to the candidates. */
function sweepRow(isRightward: bool, scratch: usize): void {
  if ((load<u64>(task, TASK_SPENT_ROWS) >> y) & 1) findBlownIn(wind !== 0);
  else findCandidates(scratch);
  if (!candidates) return;
  listNearRows(scratch + NEAR_ROWS);
  let ahead = <u64>-1;
  while (candidates & ahead) {
    const x = <i32>(isRightward ? ctz(candidates & ahead) : 63 - clz(candidates & ahead));
    ahead = isRightward ? (<u64>-2) << x : ((<u64>1) << x) - 1;
    moveSideways(x);
  }
}

/** `tasks` points to the run's tasks, from left to right. Each row picks its direction at random. */
export function sweepRun(tasks: usize, count: i32, scratch: usize): void {
  const top = load<i32>(load<usize>(tasks), TASK_Y);
  for (let row = CHUNK_SIZE - 1; row >= 0; row--) {
    const isRightward = (seedOfRow(seed, top + row) & 1) !== 0;
    for (let turn = 0; turn < count; turn++) {
      const index = isRightward ? turn : count - 1 - turn;
      const own = load<usize>(tasks + 4 * index);
      let rows = load<u64>(own, TASK_ROWS);
      if (index > 0) rows |= load<u64>(load<usize>(tasks + 4 * index - 4), TASK_WAKE + 8 * (SELF + 1));
      if (index < count - 1)
        rows |= load<u64>(load<usize>(tasks + 4 * index + 4), TASK_WAKE + 8 * (SELF - 1));
      if (!((rows >> row) & 1)) continue;
      beginTask(own);
      beginRow(row);
      sweepRow(isRightward, scratch);
      endRow();
    }
  }
}
