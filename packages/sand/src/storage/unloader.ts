import { callIsolated } from '@orrery/runtime/engine';
import type { Chunk } from './chunk.js';
import { blockKeyOf } from './chunk-keys.js';
import type { ChunkStore, SandChunkStore } from './chunk-store.js';
import type { Grid } from './grid.js';
import { MAX_LOADED_CHUNKS } from './limits.js';
import { StoredChunk } from './stored-chunk.js';

export interface SandUnloading {
  /** Default: a `Map`, which keeps the chunks in memory, compressed. */
  readonly store?: SandChunkStore | undefined;
  /**
   * A chunk is unloaded once nothing has stepped, edited or read it for this long. Default 300. A chunk of open air
   * that something has only passed through counts as unchanged, and is not stored.
   */
  readonly afterTicks?: number | undefined;
}

const SWEEP_TICKS = 8;
/** Compressing is slow, so a sweep stores only this many, plus a share of the backlog. */
const STORES_PER_SWEEP = 8;
/** Reads between two ticks may load this many chunks before unchanged ones are dropped again. */
const READ_ALLOWANCE = 2048;

/** Frees idle chunks. Nothing that it does shows in the state. */
export class Unloader {
  readonly #grid: Grid;
  readonly #store: ChunkStore;
  readonly #afterTicks: number;
  #loadedAtSweep = 0;

  /** `afterTicks` is Infinity to keep everything loaded while memory lasts. */
  constructor(grid: Grid, store: ChunkStore, afterTicks: number) {
    this.#grid = grid;
    this.#store = store;
    this.#afterTicks = afterTicks;
    grid.makeRoom = (count) => this.makeRoom(count);
    grid.beforeLoad = (chunk) => {
      if (!chunk.source) store.requireNoForeignEntry('load chunk', blockKeyOf(chunk));
      if (grid.loadedCount >= MAX_LOADED_CHUNKS) this.makeRoom(MAX_LOADED_CHUNKS >> 8 || 1);
    };
  }

  /** Unloads the chunks that were loaded first, until `count` more can be loaded without unloading any. */
  makeRoom(count: number): void {
    const grid = this.#grid;
    for (const chunk of grid.inMemory) {
      if (grid.loadedCount + count <= MAX_LOADED_CHUNKS) return;
      if (chunk.pointer !== 0 && !chunk.isBeingWritten) this.#unload(chunk);
    }
  }

  /** Before each tick. */
  sweep(): void {
    const grid = this.#grid;
    if (this.#afterTicks === Infinity || grid.clock % Math.min(SWEEP_TICKS, this.#afterTicks) !== 0) return;
    let stores = STORES_PER_SWEEP + (grid.inMemory.size >> 5);
    for (const chunk of grid.inMemory) {
      if (grid.clock - chunk.usedAt > this.#afterTicks && (!chunk.slot || stores-- > 0)) this.#unload(chunk);
    }
    this.#loadedAtSweep = grid.loadedCount;
  }

  /** Before each read from outside, so that a camera which roams a paused world does not fill the memory. */
  trim(): void {
    const grid = this.#grid;
    if (this.#afterTicks === Infinity || grid.loadedCount < this.#loadedAtSweep + READ_ALLOWANCE) return;
    for (const chunk of grid.inMemory) if (!chunk.slot) this.#unload(chunk);
    this.#loadedAtSweep = grid.loadedCount;
  }

  unloadAll(): void {
    for (const chunk of this.#grid.inMemory) this.#unload(chunk);
    this.#loadedAtSweep = 0;
  }

  /** Empties the store. Checkpoints that outlive the world keep their chunks. */
  dispose(): void {
    for (const { stored } of this.#grid.chunks.values()) {
      if (!stored) continue;
      callIsolated(() => {
        stored.pin();
        stored.removeFromStore();
      });
    }
  }

  #unload(chunk: Chunk): void {
    const grid = this.#grid;
    if (chunk.slot) {
      const stored = new StoredChunk(
        this.#store,
        chunk.source ?? { key: chunk.slot.key, ...grid.read(chunk) },
      );
      grid.checkedBlocks.add(stored.block);
      chunk.slot.adopt(stored.block);
      chunk.stored = stored;
      chunk.source = stored.block;
    }
    grid.release(chunk);
    grid.forgetIfIdle(chunk);
  }
}
