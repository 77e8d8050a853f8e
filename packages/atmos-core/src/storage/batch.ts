import { Heap, type WorkerPool } from '@orrery/runtime/engine';
import type { Ledger } from '../gas/ledger.js';
import type { Layout } from './layout.js';
import {
  BATCH_BYTES,
  BATCH_CHUNKS,
  BATCH_CHUNKS_PER_JOB,
  BATCH_COUNT,
  BATCH_TALLY_BYTES,
  BATCH_WORKSPACE_BYTES,
  BATCH_WORKSPACES,
  SCRATCH_FIELDS,
  SCRATCH_SETS,
  SCRATCH_SHEETS,
  TALLY_CLEANED_UP,
  TALLY_ROW_BYTES,
  TALLY_VENTED,
} from './records.js';

// Large enough that claiming a job costs little beside doing it.
const VOXELS_PER_JOB = 4096;

/** The chunks that the kernel runs on, and each thread's workspace: a tally of lost gas, then scratch planes. */
export class Batch {
  /** Set when the kernel has emptied voxels into its tallies since they were last drained. */
  hasTallies: boolean = false;
  readonly #heap: Heap;
  readonly #pool: WorkerPool;
  readonly #ledger: Ledger;
  readonly #record: number;
  #jobCount = 0;
  #list = { pointer: 0, capacity: 0 };
  #workspaces = { pointer: 0, tallyBytes: 0, bytesEach: 0 };

  constructor(heap: Heap, pool: WorkerPool, ledger: Ledger) {
    this.#heap = heap;
    this.#pool = pool;
    this.#ledger = ledger;
    this.#record = heap.allocate(BATCH_BYTES);
  }

  /** The calling thread's scratch, which has room for a field of doubles. Every phase overwrites it. */
  get scratch(): number {
    return this.#workspaces.pointer + this.#workspaces.tallyBytes + 8;
  }

  /** Makes room to list this many chunks. */
  fitList(operation: string, chunkCount: number): void {
    if (chunkCount <= this.#list.capacity) return;
    const capacity = 2 * chunkCount;
    this.#list = { pointer: this.#heap.reallocate(this.#list.pointer, 4 * capacity, operation), capacity };
  }

  /** Makes room to work on a chunk of this layout that holds `heldCount` of the `registeredCount` gases. */
  fitWorkspaces(operation: string, layout: Layout, heldCount: number, registeredCount: number): void {
    const old = this.#workspaces;
    const tallyBytes = Math.max(old.tallyBytes, Heap.footprint((1 + registeredCount) * TALLY_ROW_BYTES));
    const setBytes = (SCRATCH_SHEETS + heldCount) * layout.sheetBytes;
    // Mixing, then the two phases of flow. Transport's planes fit in three sets.
    const scratchBytes =
      64 +
      Math.max(
        SCRATCH_SETS * setBytes,
        SCRATCH_FIELDS * layout.singlesBytes,
        3 * setBytes + layout.arrayBytes,
      );
    const bytesEach = tallyBytes + Math.max(old.bytesEach - old.tallyBytes, scratchBytes);
    if (bytesEach === old.bytesEach) return;
    this.drainTallies();
    const pointer = this.#heap.allocate(bytesEach * this.#pool.size, operation);
    if (old.pointer) this.#heap.free(old.pointer);
    this.#workspaces = { pointer, tallyBytes, bytesEach };
    const { i32 } = this.#heap;
    i32[(this.#record + BATCH_WORKSPACES) >> 2] = pointer;
    i32[(this.#record + BATCH_WORKSPACE_BYTES) >> 2] = bytesEach;
    i32[(this.#record + BATCH_TALLY_BYTES) >> 2] = tallyBytes;
  }

  setChunks(chunks: readonly { readonly record: number; readonly layout: Layout }[]): void {
    const { i32 } = this.#heap;
    let voxels = 0;
    for (let i = 0; i < chunks.length; i++) {
      i32[(this.#list.pointer >> 2) + i] = chunks[i]!.record;
      voxels += chunks[i]!.layout.voxelCount;
    }
    const perJob = Math.ceil((VOXELS_PER_JOB * chunks.length) / voxels);
    i32[(this.#record + BATCH_CHUNKS) >> 2] = this.#list.pointer;
    i32[(this.#record + BATCH_COUNT) >> 2] = chunks.length;
    i32[(this.#record + BATCH_CHUNKS_PER_JOB) >> 2] = perJob;
    this.#jobCount = Math.ceil(chunks.length / perJob);
  }

  /** Runs a kernel phase on the chunks. */
  run(phase: number): void {
    this.#pool.run(phase, this.#record, this.#jobCount);
  }

  /** Books what the kernel has vented and cleaned up. */
  drainTallies(): void {
    if (!this.hasTallies) return;
    this.hasTallies = false;
    const { pointer, tallyBytes, bytesEach } = this.#workspaces;
    for (let thread = 0; thread < this.#pool.size; thread++) {
      const words = new BigUint64Array(this.#heap.u8.buffer, pointer + thread * bytesEach, tallyBytes / 8);
      const sumAt = (offset: number): bigint => words[offset / 8]! + (words[offset / 8 + 1]! << 64n);
      for (let row = 0; row < tallyBytes / TALLY_ROW_BYTES; row++) {
        this.#ledger.bookRow('vented', row, sumAt(row * TALLY_ROW_BYTES + TALLY_VENTED));
        this.#ledger.bookRow('cleanedUp', row, sumAt(row * TALLY_ROW_BYTES + TALLY_CLEANED_UP));
      }
      words.fill(0n);
    }
  }

  discardTallies(): void {
    const { pointer, bytesEach } = this.#workspaces;
    this.#heap.u8.fill(0, pointer, pointer + bytesEach * this.#pool.size);
    this.hasTallies = false;
  }
}
