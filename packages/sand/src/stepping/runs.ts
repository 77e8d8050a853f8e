import type { Heap, WorkerPool } from '@orrery/runtime/engine';
import type { Chunk } from '../storage/chunk.js';
import { BATCH_RUNS } from './records.js';

/** Even lines come first. `previous` is the index, in a chunk's neighbourhood, of the one before it in a run. */
const axes = {
  columns: {
    previous: 7,
    compare: (a: Chunk, b: Chunk): number => (a.x & 1) - (b.x & 1) || a.x - b.x || b.y - a.y,
  },
  rows: {
    previous: 3,
    compare: (a: Chunk, b: Chunk): number => (a.y & 1) - (b.y & 1) || a.y - b.y || a.x - b.x,
  },
};

/** A tick's chunks, grouped into the kernel's jobs along one axis. */
export class Runs {
  readonly #heap: Heap;
  readonly #axis: 'columns' | 'rows';
  #tasks = 0;
  #runs = 0;
  #count = 0;
  #evenCount = 0;

  constructor(heap: Heap, axis: 'columns' | 'rows') {
    this.#heap = heap;
    this.#axis = axis;
  }

  reserve(chunks: number): void {
    this.#tasks = this.#heap.reallocate(this.#tasks, 12 * chunks, 'tick');
    this.#runs = this.#tasks + 4 * chunks;
  }

  /** Sorts `chunks`. */
  list(chunks: Chunk[]): void {
    const { previous, compare } = axes[this.#axis];
    const { i32 } = this.#heap;
    const runs = this.#runs >> 2;
    chunks.sort(compare);
    this.#count = 0;
    this.#evenCount = 0;
    for (let i = 0; i < chunks.length; i++) {
      const chunk = chunks[i]!;
      i32[(this.#tasks >> 2) + i] = chunk.task;
      if (i > 0 && chunks[i - 1] === chunk.around[previous]) {
        i32[runs + 2 * this.#count - 1]!++;
        continue;
      }
      i32[runs + 2 * this.#count] = this.#tasks + 4 * i;
      i32[runs + 2 * this.#count++ + 1] = 1;
      if (((this.#axis === 'rows' ? chunk.y : chunk.x) & 1) === 0) this.#evenCount++;
    }
  }

  runAll(pool: WorkerPool, phase: number, batch: number): void {
    this.#run(pool, phase, batch, 0, this.#count);
  }

  runHalves(pool: WorkerPool, phase: number, batch: number, isOddFirst: boolean): void {
    if (isOddFirst) this.#run(pool, phase, batch, this.#evenCount, this.#count);
    this.#run(pool, phase, batch, 0, this.#evenCount);
    if (!isOddFirst) this.#run(pool, phase, batch, this.#evenCount, this.#count);
  }

  #run(pool: WorkerPool, phase: number, batch: number, first: number, end: number): void {
    this.#heap.i32[(batch + BATCH_RUNS) >> 2] = this.#runs + 8 * first;
    pool.run(phase, batch, end - first);
  }
}
