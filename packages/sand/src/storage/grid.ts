import type { Block } from '@orrery/runtime';
import { BlockCache, type BlockContents, callIsolated } from '@orrery/runtime/engine';
import { BOUNDARY, CHUNK_BYTES, CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIZE, HEAT_BYTES } from '../cells/bits.js';
import { chunksOf, contains, indexOf, type SandRect } from '../cells/rect.js';
import type { Config } from '../config.js';
import type { Generator } from '../generation/generator.js';
import type { Machine } from '../stepping/machine.js';
import { WAKE_ABOVE } from '../stepping/records.js';
import { Chunk, rowBits } from './chunk.js';
import { blockKeyOf, keyOf } from './chunk-keys.js';

/** Without it, the same row of every chunk would compete for one set of the cache. */
const STAGGER_BYTES = 256;

/**
 * The chunk map. Which chunks are loaded is never part of the state: one that has not changed is what the generator
 * makes, and one that has is a block.
 */
export class Grid {
  readonly machine: Machine;
  readonly generator: Generator;
  readonly cache: BlockCache = new BlockCache();
  readonly chunks: Map<number, Chunk> = new Map();
  /** Chunks that hold their cells in memory, loaded or as a block. */
  readonly inMemory: Set<Chunk> = new Set();
  /** Every awake chunk, and some that have since fallen asleep. */
  readonly awake: Chunk[] = [];
  /** The cells of every chunk that is wholly out of bounds. */
  readonly wall: number;
  /** Blocks whose cells need no checking against the present configuration. */
  checkedBlocks: WeakSet<Block> = new WeakSet();
  config!: Config;
  tickCount: number = 0;
  /** The latest of any chunk. It rises for ever, restores included. */
  revision: number = 0;
  /** Rises whenever a chunk is unloaded or forgotten. */
  epoch: number = 0;
  /** The unloader's. */
  clock: number = 0;
  loadedCount: number = 0;
  /** Rises whenever a chunk's cells are freed, after which their addresses mean nothing. */
  releases: number = 0;
  /** Told of every change to the awake chunks. */
  onWake: () => void = () => {};
  /** Told before a chunk is loaded. It may unload others, or refuse. */
  beforeLoad: (chunk: Chunk) => void = () => {};
  /** Unloads enough that this many chunks can be loaded without unloading any. */
  makeRoom: (count: number) => void = () => {};
  /** Visits the cells of pieces that have no place in the grid for now. */
  forEachHidden: (visit: (x: number, y: number, cell: number) => void) => void = () => {};
  #extent!: SandRect;
  /** The revision of every chunk that has no record. */
  #baseRevision = 0;
  #last: Chunk | undefined;

  constructor(machine: Machine, generator: Generator, config: Config) {
    this.machine = machine;
    this.generator = generator;
    this.wall = machine.heap.allocate(CHUNK_BYTES);
    machine.heap.u32.fill(BOUNDARY, this.wall >> 2, (this.wall >> 2) + CHUNK_CELLS);
    this.configure(config);
  }

  /** Every chunk must have been forgotten. */
  configure(config: Config): void {
    this.config = config;
    this.#extent = chunksOf(config.extent);
    this.#baseRevision = ++this.revision;
    this.checkedBlocks = new WeakSet();
    this.machine.install(config.table);
  }

  find(x: number, y: number): Chunk | undefined {
    return this.chunks.get(keyOf(x, y));
  }

  revisionOf(x: number, y: number): number {
    return this.find(x, y)?.revision ?? this.#baseRevision;
  }

  /** Its record, without loading it. Undefined out of bounds. */
  record(x: number, y: number): Chunk | undefined {
    if (!contains(this.#extent, x, y)) return undefined;
    let chunk = this.find(x, y);
    if (!chunk) {
      chunk = new Chunk(x, y, this.#baseRevision);
      this.chunks.set(keyOf(x, y), chunk);
    }
    return chunk;
  }

  /** Undefined out of bounds. Loading may replace the heap's views, and unload other chunks. */
  load(x: number, y: number): Chunk | undefined {
    const last = this.#last;
    const chunk = last && last.x === x && last.y === y ? last : this.record(x, y);
    if (!chunk) return undefined;
    if (chunk.pointer === 0) this.#fill(chunk);
    chunk.usedAt = this.clock;
    this.#last = chunk;
    return chunk;
  }

  cellAt(x: number, y: number): number {
    const chunk = this.load(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
    return chunk ? this.machine.heap.u32[(chunk.pointer >> 2) + indexOf(x, y)]! : BOUNDARY;
  }

  backgroundAt(x: number, y: number): number {
    return this.load(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)?.background?.[indexOf(x, y)] ?? 0;
  }

  /** A live view, until the next chunk is loaded. */
  cellsOf({ pointer }: Chunk): Uint32Array {
    return this.machine.heap.u32.subarray(pointer >> 2, (pointer >> 2) + CHUNK_CELLS);
  }

  /** A live view of a loaded chunk's heat layer, if it has one. */
  heatOf({ heat }: Chunk): Int16Array | undefined {
    return heat === 0 ? undefined : new Int16Array(this.machine.heap.u8.buffer, heat, CHUNK_CELLS);
  }

  /** Gives a loaded chunk a heat layer, if it has none. */
  ensureHeat(chunk: Chunk): Int16Array {
    chunk.heat ||= this.machine.heap.allocate(HEAT_BYTES, 'heat');
    return this.heatOf(chunk)!;
  }

  freeHeat(chunk: Chunk): void {
    if (chunk.heat !== 0) this.machine.heap.free(chunk.heat);
    chunk.heat = 0;
  }

  /** Wakes the rows that a change to these cells may set moving. The edges are inside the box. */
  wakeAround(left: number, top: number, right: number, bottom: number): void {
    for (let y = (top - WAKE_ABOVE) >> CHUNK_SHIFT; y <= (bottom + 1) >> CHUNK_SHIFT; y++) {
      const first = top - WAKE_ABOVE - y * CHUNK_SIZE;
      const last = bottom + 1 - y * CHUNK_SIZE;
      for (let x = (left - 1) >> CHUNK_SHIFT; x <= (right + 1) >> CHUNK_SHIFT; x++) {
        const chunk = this.record(x, y);
        if (chunk) this.wake(chunk, rowBits(first, last), rowBits(first - 32, last - 32));
      }
    }
  }

  /** Writes one cell within the bounds, for good. Edits use a `Writer`, which can be rolled back. */
  put(x: number, y: number, cell: number): void {
    const chunk = this.load(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)!;
    this.machine.heap.u32[(chunk.pointer >> 2) + indexOf(x, y)] = cell;
    this.markChanged(chunk);
    this.wakeAround(x, y, x, y);
  }

  /** A cell's index in `words`. Its chunk's other cells lie round it in reading order. */
  locate(x: number, y: number): number {
    return ((this.load(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)?.pointer ?? this.wall) >> 2) + indexOf(x, y);
  }

  /** Valid until the next chunk is loaded. */
  get words(): Uint32Array {
    return this.machine.heap.u32;
  }

  wake(chunk: Chunk, upperRows: number, lowerRows: number): void {
    if ((upperRows | lowerRows) === 0) return;
    if (!chunk.isListed) {
      chunk.isListed = true;
      chunk.waitingSince = this.tickCount;
      this.awake.push(chunk);
    }
    chunk.upperRows |= upperRows;
    chunk.lowerRows |= lowerRows;
    this.onWake();
  }

  /** After its cells have been written to. */
  markChanged(chunk: Chunk): void {
    chunk.revision = ++this.revision;
    if (chunk.slot) {
      chunk.slot.markChanged();
      return;
    }
    this.#addSlot(chunk);
    // Generated cells have never been stepped, and any of them may be loose.
    if (!this.generator.isBlank) this.wake(chunk, -1, -1);
  }

  /** Makes a chunk hold what a checkpoint says, or with no block what the generator makes. Runs no host code. */
  restore(chunk: Chunk, block: Block | undefined): void {
    this.release(chunk);
    chunk.revision = ++this.revision;
    chunk.source = block;
    chunk.stored = undefined;
    chunk.usedAt = this.clock;
    if (block) {
      (chunk.slot ?? this.#addSlot(chunk)).adopt(block);
      this.inMemory.add(chunk);
    } else {
      this.markUnchanged(chunk);
    }
  }

  /** It holds what the generator makes, so checkpoints need not. */
  markUnchanged(chunk: Chunk): void {
    chunk.slot?.remove();
    chunk.slot = undefined;
  }

  /** Frees its cells. */
  release(chunk: Chunk): void {
    this.inMemory.delete(chunk);
    if (chunk.pointer === 0) return;
    this.machine.heap.free(chunk.pointer);
    this.freeHeat(chunk);
    chunk.pointer = 0;
    chunk.background = undefined;
    this.loadedCount--;
    this.releases++;
  }

  /** Drops the record of a chunk that has nothing to keep. */
  forgetIfIdle(chunk: Chunk): void {
    if (chunk.pointer !== 0 || chunk.slot || chunk.isListed) return;
    this.chunks.delete(keyOf(chunk.x, chunk.y));
    this.#baseRevision = Math.max(this.#baseRevision, chunk.revision);
    this.#last = undefined;
    chunk.around = [];
    this.epoch++;
  }

  /** A copy of a loaded chunk. */
  read(chunk: Chunk): BlockContents {
    const cells = this.cellsOf(chunk).slice();
    const [background, heat] = [chunk.background?.slice(), this.heatOf(chunk)?.slice()];
    return { fields: { cells, ...(background && { background }), ...(heat && { heat }) } };
  }

  dispose(): void {
    for (const chunk of this.chunks.values()) {
      this.markUnchanged(chunk);
      Object.assign(chunk, { background: undefined, source: undefined, stored: undefined, around: [] });
    }
    this.chunks.clear();
    this.inMemory.clear();
    this.awake.length = 0;
    this.machine.dispose();
  }

  #addSlot(chunk: Chunk): NonNullable<Chunk['slot']> {
    chunk.slot = this.cache.add(blockKeyOf(chunk), () => this.read(chunk));
    return chunk.slot;
  }

  // Whatever can fail comes before the chunk is changed.
  #fill(chunk: Chunk): void {
    this.beforeLoad(chunk);
    const { source, stored } = chunk;
    stored?.pin();
    const layers = source?.fields ?? this.generator.generate(this.config, chunk.x, chunk.y);
    const { cells, background, heat } = layers as {
      cells?: Uint32Array;
      background?: Uint32Array;
      heat?: Int16Array;
    };
    const { heap } = this.machine;
    if (heat) this.ensureHeat(chunk).set(heat);
    chunk.pointer = heap.allocate(CHUNK_BYTES + STAGGER_BYTES, 'load chunk');
    if (cells) heap.u32.set(cells, chunk.pointer >> 2);
    chunk.background = background?.slice();
    chunk.source = undefined;
    chunk.stored = undefined;
    this.inMemory.add(chunk);
    this.loadedCount++;
    if (stored) callIsolated(() => stored.removeFromStore());
  }
}
