// Loops that threads may share. Each thread has an instance of its own on the one memory, and a worker's never runs the
// statements at the top of a file. So a job may read statics, but keeps what it works on in locals and in `claim`ed
// scratch, and grows no list. How a loop is cut up never depends on the number of threads, and nor does any result.

import { runJobs } from './host';
import { sharedList } from './state/list';

const SCRATCH_BYTES = 4096;

@unmanaged
class Loop {
  start: i32;
  end: i32;
  grain: i32;
}

const loop = changetype<Loop>(memory.data(offsetof<Loop>(), 16));
const ownScratch = memory.data(SCRATCH_BYTES, 64);
const workerScratch = sharedList();
workerScratch.stride = SCRATCH_BYTES;

/** The top of this thread's stack of scratch. */
let top: usize = ownScratch;

/** `bytes` is a multiple of 16. */
// @inline
export function claim<T>(bytes: usize): T {
  top += bytes;
  return changetype<T>(top - bytes);
}

/** Also releases whatever was claimed after it. */
// @inline
export function release<T>(scratch: T): void {
  top = changetype<usize>(scratch);
}

/** `count` includes the caller's thread. */
export function reserveThreads(count: i32): void {
  workerScratch.reserve(count - 1);
  workerScratch.count = count - 1;
}

/** Calls `work` on runs of `grain` indices from `start` up to `end`, in any order or at once. */
export function inParallel(start: i32, end: i32, grain: i32, work: (start: i32, end: i32) => void): void {
  if (workerScratch.count === 0 || end - start <= grain) {
    work(start, end);
    return;
  }
  loop.start = start;
  loop.end = end;
  loop.grain = grain;
  runJobs(work.index, (end - start + grain - 1) / grain);
}

export function runJob(work: i32, _argument: i32, job: i32, thread: i32): void {
  if (thread > 0) top = workerScratch.at(thread - 1);
  const start = loop.start + job * loop.grain;
  call_indirect<void>(work, start, min(loop.end, start + loop.grain));
}
