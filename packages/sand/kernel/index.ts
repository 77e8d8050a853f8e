// A cellular automaton, updated in place from the bottom up. A step has three phases over its chunks' dirty rows: clear
// the moved bits, drop, and sweep sideways. A fourth conducts heat.
// docs/sand/rules.md explains the rules.
import {
  BATCH_NO_HEAT,
  BATCH_RUNS,
  BATCH_SCRATCH,
  PHASE_CLEAR,
  PHASE_HEAT,
  PHASE_SWEEP,
  SCRATCH_BYTES,
  TASK_HEAT_RESULT,
  TASK_ROWS,
  TASK_WAKE,
} from '../src/stepping/records';
import { clearMoved, dropChunk } from './drop';
import { conduct } from './heat';
import { beginJob, beginTask } from './row';
import { sweepRun } from './sweep';

export { findGround } from './ground';
export { createCell } from './shade';

/**
 * A job is a run of adjoining chunks: upwards in a column, or for a sweep rightwards in a row. The runs that go at
 * once lie in every other column or row, and no cell reaches half a chunk, so they never touch the same cell.
 */
export function runJob(phase: i32, batch: usize, job: i32, thread: usize): void {
  const run = load<usize>(batch, BATCH_RUNS) + 8 * job;
  const tasks = load<usize>(run);
  const count = load<i32>(run, 4);
  const scratch = batch + BATCH_SCRATCH + thread * SCRATCH_BYTES;
  beginJob(batch);
  if (phase === PHASE_SWEEP) {
    sweepRun(tasks, count, scratch);
    return;
  }
  for (let index = 0; index < count; index++) {
    const task = load<usize>(tasks + 4 * index);
    if (phase === PHASE_CLEAR) {
      clearMoved(task);
      continue;
    }
    beginTask(task);
    if (phase === PHASE_HEAT) {
      if (load<i32>(task, TASK_HEAT_RESULT)) conduct(scratch);
      continue;
    }
    if (index > 0) {
      // What the chunk below has woken here moves in this same tick, so a column does not tear at the seam.
      const woken = load<u64>(load<usize>(tasks + 4 * index - 4), TASK_WAKE + 8);
      store<u64>(task, load<u64>(task, TASK_ROWS) | woken, TASK_ROWS);
    }
    dropChunk(scratch, load<usize>(batch, BATCH_NO_HEAT));
  }
}
