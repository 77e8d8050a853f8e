// A cellular automaton, updated in place from the bottom up. A tick has three phases over its chunks' dirty rows: clear
// the moved bits, drop, and sweep sideways. docs/sand/rules.md gives the rules and their reasons.
import { ROW_BYTES } from '../src/cells/bits';
import {
  BATCH_RUNS,
  BATCH_SCRATCH,
  PHASE_CLEAR,
  PHASE_SWEEP,
  TASK_ROWS,
  TASK_WAKE,
} from '../src/stepping/records';
import { clearMoved, dropChunk } from './drop';
import { beginJob, beginTask } from './row';
import { sweepRun } from './sweep';

export { createCell } from './shade';

/**
 * A job is a run of adjoining chunks: upwards in a column, or for a sweep rightwards in a row. The runs that go at
 * once lie in every other column or row, and no cell reaches half a chunk, so they never touch the same cell.
 */
export function runJob(phase: i32, batch: usize, job: i32, thread: usize): void {
  const run = load<usize>(batch, BATCH_RUNS) + 8 * job;
  const tasks = load<usize>(run);
  const count = load<i32>(run, 4);
  beginJob(batch);
  if (phase === PHASE_SWEEP) {
    sweepRun(tasks, count);
    return;
  }
  for (let index = 0; index < count; index++) {
    const task = load<usize>(tasks + 4 * index);
    if (phase === PHASE_CLEAR) {
      clearMoved(task);
      continue;
    }
    if (index > 0) {
      // What the chunk below has woken here moves in this same tick, so a column does not tear at the seam.
      const woken = load<u64>(load<usize>(tasks + 4 * index - 4), TASK_WAKE + 8);
      store<u64>(task, load<u64>(task, TASK_ROWS) | woken, TASK_ROWS);
    }
    beginTask(task);
    dropChunk(batch + BATCH_SCRATCH + thread * ROW_BYTES);
  }
}
