import { ROW_BYTES } from '../src/cells/bits';
import {
  BATCH_FIRST_RUN,
  BATCH_RUNS,
  BATCH_SCRATCH,
  BATCH_TASKS,
  PHASE_CLEAR,
  TASK_BYTES,
  TASK_ROWS,
  TASK_WAKE,
} from '../src/stepping/records';
import { beginTask } from './row';
import { clearMoved, stepChunk } from './step';

export { createCell } from './shade';

/**
 * A job is a run of chunks, one above another, from the bottom up. The runs of a step phase lie in every other
 * column of chunks, and no cell reaches half a chunk, so they never touch the same cell.
 */
export function runJob(phase: i32, batch: usize, job: i32, thread: usize): void {
  const run = load<usize>(batch, BATCH_RUNS) + 8 * (load<i32>(batch, BATCH_FIRST_RUN) + job);
  const first = load<usize>(batch, BATCH_TASKS) + load<usize>(run) * TASK_BYTES;
  const end = first + load<usize>(run, 4) * TASK_BYTES;
  for (let task = first; task < end; task += TASK_BYTES) {
    if (phase === PHASE_CLEAR) {
      clearMoved(task);
      continue;
    }
    if (task > first) {
      // What the chunk below has woken here moves in this same tick, so a column does not tear at the seam.
      const woken = load<u64>(task - TASK_BYTES, TASK_WAKE + 8);
      store<u64>(task, load<u64>(task, TASK_ROWS) | woken, TASK_ROWS);
    }
    beginTask(batch, task);
    stepChunk(batch + BATCH_SCRATCH + thread * ROW_BYTES);
  }
}
