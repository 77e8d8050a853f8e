import { BlockCache, defineKernel, Heap, type KernelInstance, WorkerPool } from '@orrery/runtime/engine';
import { Ledger } from '../gas/ledger.js';
import type { GasRules } from '../gas/rules.js';
import { kernelBase64 } from '../generated/kernel.js';
import type { Chunk } from './chunk.js';
import {
  BATCH_BYTES,
  BATCH_CHUNKS,
  BATCH_CHUNKS_PER_JOB,
  BATCH_COUNT,
  BATCH_TALLY_BYTES,
  BATCH_WORKSPACE_BYTES,
  BATCH_WORKSPACES,
  SCRATCH_SETS,
  TALLY_CLEANED_UP,
  TALLY_ROW_BYTES,
  TALLY_VENTED,
} from './records.js';

export interface GasKernel {
  runJob(phase: number, batch: number, job: number, thread: number): void;
  disturbsNeighbor(chunk: number, side: number, byConduction: boolean): number;
  pack(grid: number, field: number, packed: number): number;
  unpack(grid: number, field: number, packed: number): void;
}

const gasKernel = /* @__PURE__ */ defineKernel<GasKernel>(kernelBase64);

// Large enough that claiming a job costs little beside doing it.
const VOXELS_PER_JOB = 4096;

/** What all the chunks of a world share: its memory, its kernel and threads, and the ledger. */
export class Store {
  readonly heap: Heap;
  readonly kernel: GasKernel;
  readonly pool: WorkerPool;
  readonly cache: BlockCache = new BlockCache();
  rules: GasRules;
  /** Every awake chunk, in no particular order. It may also list removed ones until `compactAwake`. */
  readonly awake: Chunk[] = [];
  /** Set when the kernel has emptied voxels into its tallies since the ledger was last read. */
  hasTallies: boolean = false;
  readonly #ledger = new Ledger();
  readonly #batch: number;
  readonly #instance: KernelInstance<GasKernel>;
  #revision = 0;
  #jobCount = 0;
  #list = { pointer: 0, capacity: 0 };
  #workspaces = { pointer: 0, tallyBytes: 0, bytesEach: 0 };

  constructor(rules: GasRules, threads: number) {
    const instance = gasKernel.instantiate({
      shared: threads > 1 && WorkerPool.isSupported(),
    });
    this.#instance = instance;
    this.heap = instance.heap;
    this.kernel = instance.exports;
    this.#batch = this.heap.allocate(BATCH_BYTES);
    this.pool = new WorkerPool(instance, threads);
    this.rules = rules;
    this.#ledger.setGases(rules.gases);
  }

  get ledger(): Ledger {
    if (this.hasTallies) this.#drainTallies();
    return this.#ledger;
  }

  /** Rises for ever, restores included. */
  nextRevision(): number {
    return ++this.#revision;
  }

  setRules(rules: GasRules): void {
    this.ledger.setGases(rules.gases);
    this.rules = rules;
  }

  dispose(): void {
    this.pool.dispose();
    this.#instance.dispose();
  }

  compactAwake(): void {
    const { awake } = this;
    let count = 0;
    for (const chunk of awake) {
      chunk.isListed = chunk.isAlive && chunk.isAwake;
      if (chunk.isListed) awake[count++] = chunk;
    }
    awake.length = count;
  }

  /** Makes the awake chunks the batch. Call it again when they or their gases change. */
  prepareBatch(): void {
    const { awake, heap } = this;
    let scratchBytes = 0;
    let voxels = 0;
    for (const { layout, gasIds } of awake) {
      scratchBytes = Math.max(scratchBytes, SCRATCH_SETS * (2 + gasIds.length) * layout.sheetBytes);
      voxels += layout.voxelCount;
    }
    this.#ensureWorkspaces(scratchBytes);
    if (awake.length > this.#list.capacity) {
      const capacity = 2 * awake.length;
      this.#list = { pointer: heap.reallocate(this.#list.pointer, 4 * capacity, 'tick'), capacity };
    }
    const { i32 } = heap;
    for (let i = 0; i < awake.length; i++) i32[(this.#list.pointer >> 2) + i] = awake[i]!.record;
    const perJob = Math.ceil((VOXELS_PER_JOB * awake.length) / voxels);
    i32[(this.#batch + BATCH_CHUNKS) >> 2] = this.#list.pointer;
    i32[(this.#batch + BATCH_COUNT) >> 2] = awake.length;
    i32[(this.#batch + BATCH_CHUNKS_PER_JOB) >> 2] = perJob;
    this.#jobCount = Math.ceil(awake.length / perJob);
  }

  /** Runs a kernel phase on the batch. */
  run(phase: number): void {
    this.pool.run(phase, this.#batch, this.#jobCount);
  }

  discardTallies(): void {
    const { pointer, bytesEach } = this.#workspaces;
    this.heap.u8.fill(0, pointer, pointer + bytesEach * this.pool.size);
    this.hasTallies = false;
  }

  #ensureWorkspaces(scratchBytes: number): void {
    const tallyBytes = Heap.footprint((1 + this.rules.gases.length) * TALLY_ROW_BYTES);
    const old = this.#workspaces;
    if (tallyBytes <= old.tallyBytes && scratchBytes <= old.bytesEach - old.tallyBytes) return;
    if (this.hasTallies) this.#drainTallies();
    const bytesEach = tallyBytes + Math.max(scratchBytes, old.bytesEach - old.tallyBytes);
    const pointer = this.heap.allocate(bytesEach * this.pool.size, 'tick');
    if (old.pointer) this.heap.free(old.pointer);
    this.#workspaces = { pointer, tallyBytes, bytesEach };
    const { i32 } = this.heap;
    i32[(this.#batch + BATCH_WORKSPACES) >> 2] = pointer;
    i32[(this.#batch + BATCH_WORKSPACE_BYTES) >> 2] = bytesEach;
    i32[(this.#batch + BATCH_TALLY_BYTES) >> 2] = tallyBytes;
  }

  #drainTallies(): void {
    this.hasTallies = false;
    const { pointer, tallyBytes, bytesEach } = this.#workspaces;
    for (let thread = 0; thread < this.pool.size; thread++) {
      const words = new BigUint64Array(this.heap.u8.buffer, pointer + thread * bytesEach, tallyBytes / 8);
      const sumAt = (offset: number): bigint => words[offset / 8]! + (words[offset / 8 + 1]! << 64n);
      for (let row = 0; row <= this.rules.gases.length; row++) {
        this.#ledger.bookRow('vented', row, sumAt(row * TALLY_ROW_BYTES + TALLY_VENTED));
        this.#ledger.bookRow('cleanedUp', row, sumAt(row * TALLY_ROW_BYTES + TALLY_CLEANED_UP));
      }
      words.fill(0n);
    }
  }
}
