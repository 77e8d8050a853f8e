import type { Int3 } from '@orrery/maths';
import type { BlockSlot } from '@orrery/runtime/engine';
import type { Identity } from '../gas/identity.js';
import type { Parcel } from '../gas/parcel.js';
import { readCellsBlock, readGasBlock } from './chunk-blocks.js';
import { ChunkFields } from './chunk-fields.js';
import { ChunkMemory } from './chunk-memory.js';
import type { GridMemory } from './grid-memory.js';

export type SleepState = 'awake' | 'asleep';

/** A world's awake chunks, in no particular order. */
export class AwakeChunks {
  /** It may also hold removed and sleeping ones until `compact`. */
  readonly list: Chunk[] = [];

  add(chunk: Chunk): void {
    if (!chunk.isListed) this.list.push(chunk);
    chunk.isListed = true;
  }

  compact(): void {
    const { list } = this;
    let count = 0;
    for (const chunk of list) {
      chunk.isListed = chunk.isAlive && chunk.isAwake;
      if (chunk.isListed) list[count++] = chunk;
    }
    list.length = count;
  }
}

/** A chunk in its world: its neighbours, its sleep, its solvers' fields, and the blocks that its changes outdate. */
export class Chunk extends ChunkMemory {
  /** By side. */
  readonly neighbors: (Chunk | undefined)[] = Array.from({ length: 6 }, () => undefined);
  readonly fields: ChunkFields = new ChunkFields(this);
  readonly cellsSlot: BlockSlot;
  readonly gasSlot: BlockSlot;
  identity: Identity;
  sleepState: SleepState = 'asleep';
  hasChangedThisTick: boolean = false;
  isListed: boolean = false;
  isAlive: boolean = true;
  revision: number = this.store.nextRevision();
  readonly #awake: AwakeChunks;

  constructor(grid: GridMemory, awake: AwakeChunks, position: Int3, identity: Identity) {
    super(grid, position);
    this.#awake = awake;
    this.identity = identity;
    const { cache } = this.store;
    this.cellsSlot = cache.add(`${this.blockPrefix}cells`, () =>
      readCellsBlock(this, { sleep: this.sleepState, identity: this.identity }),
    );
    this.gasSlot = cache.add(`${this.blockPrefix}gas`, () => readGasBlock(this));
  }

  get isAwake(): boolean {
    return this.sleepState === 'awake';
  }

  /** The voxel must be one that holds gas, unless `contents` is empty. */
  write(slot: number, contents: Parcel): void {
    this.ensureGasesOf(contents, 'write');
    const { f64 } = this.store.heap;
    let before = 0;
    for (const id of this.gasIds) {
      const at = (this.amounts[id]! >> 3) + slot;
      before += f64[at]!;
      f64[at] = contents.amounts[id]!;
    }
    f64[(this.energy >> 3) + slot] = contents.energy;
    this.markGasChanged();
    if (this.fields.watchesVacuum && before > 0 && contents.amount === 0) {
      this.fields.onVoxelEmptied(this.layout.indexOf(slot));
      this.fields.onVoxelsEmptied();
    }
  }

  markGasChanged(): void {
    this.gasSlot.markChanged();
    this.store.watchers.chunkChanged(this);
    this.revision = this.store.nextRevision();
    this.keepAwake();
  }

  markCellsChanged(): void {
    this.cellsSlot.markChanged();
    this.wallRevision = this.store.nextRevision();
    this.store.watchers.wallsChanged(this);
    this.markGasChanged();
  }

  /** Wakes it for at least one whole tick. */
  keepAwake(): void {
    this.hasChangedThisTick = true;
    this.setSleepState('awake');
  }

  setSleepState(state: SleepState): void {
    if (state === this.sleepState) return;
    this.sleepState = state;
    this.cellsSlot.markChanged();
    this.revision = this.store.nextRevision();
    if (this.isAwake) this.#awake.add(this);
  }

  release(): void {
    this.free();
    this.fields.release();
    this.cellsSlot.remove();
    this.gasSlot.remove();
    this.isAlive = false;
    this.store.watchers.wallsChanged(this);
  }
}
