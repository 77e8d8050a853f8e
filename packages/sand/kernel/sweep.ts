// The sideways phase. Each row is swept across a whole run of chunks in one direction, so seams play no part in it.
// Masks only skip cells that would do nothing: the result is that of visiting every cell.
import { CHUNK_SIZE, FALLING, LOOK_MASK, MOVED } from '../src/cells/bits';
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
import { moveGas } from './gas';
import { having, materialsAt, narrow, unmovedAt } from './lanes';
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
  task,
  traitsOf,
  wind,
  y,
} from './row';

const ENDS = ((<u64>1) << 63) | 1;
const MOBILE = TRAIT_POWDER | TRAIT_LIQUID | TRAIT_GAS;

/** Zero in the lanes that rest, remember nothing, and have nothing falling beside them. */
// @inline
function motionAt(address: usize): v128 {
  const beside = having(v128.or(v128.load(address - 4), v128.load(address + 4)), FALLING);
  return v128.or(beside, i32x4.shr_u(v128.load(address), popcnt(LOOK_MASK)));
}

/** Leaves out cells that are empty or have moved, and resting ones that have their own material all round. */
function findCandidates(): u64 {
  // Since the drop, only the wind can have brought in a cell that has not had its turn, and only at an end.
  if ((load<u64>(task, TASK_SPENT_ROWS) >> y) & 1) return wind ? ENDS : 0;
  const row = addressOf(0, y);
  const above = addressOf(0, y - 1);
  const below = addressOf(0, y + 1);
  let unmoved: u64 = 0;
  let buried: u64 = 0;
  for (let x = 0; x < CHUNK_SIZE; x += 16) {
    const offset = <usize>(x << 2);
    const at = row + offset;
    const lanes = unmovedAt(at);
    if (!lanes) continue;
    unmoved |= (<u64>lanes) << x;
    const own = materialsAt(at);
    const sides = v128.or(v128.xor(own, materialsAt(at - 4)), v128.xor(own, materialsAt(at + 4)));
    const ends = v128.or(
      v128.xor(own, materialsAt(above + offset)),
      v128.xor(own, materialsAt(below + offset)),
    );
    const motion = narrow(motionAt(at), motionAt(at + 16), motionAt(at + 32), motionAt(at + 48));
    buried |= (<u64>i8x16.bitmask(i8x16.eq(v128.or(v128.or(sides, ends), motion), i8x16.splat(0)))) << x;
  }
  // The first and last columns were compared with something other than their neighbours.
  return unmoved & (~buried | ENDS);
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
      const own = load<usize>(tasks + 4 * index);
      let rows = load<u64>(own, TASK_ROWS);
      if (index > 0) rows |= load<u64>(load<usize>(tasks + 4 * index - 4), TASK_WAKE + 8 * (SELF + 1));
      if (index < count - 1)
        rows |= load<u64>(load<usize>(tasks + 4 * index + 4), TASK_WAKE + 8 * (SELF - 1));
      if (!((rows >> row) & 1)) continue;
      beginTask(own);
      beginRow(row);
      sweepRow(isRightward);
      endRow();
    }
  }
}
