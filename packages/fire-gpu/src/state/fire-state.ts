import type { FireColumns, FireDeltas, FireGrid, Int3 } from '@orrery/fire-core';
import { createDeltas, materialClasses } from '@orrery/fire-core/internal';
import type { Block, Checkpoint } from '@orrery/runtime';
import {
  BlockCache,
  type BlockSlot,
  badCheckpoint,
  type EngineState,
  incompatibleCheckpoint,
  isRecord,
  show,
} from '@orrery/runtime/engine';
import { Mirror } from './mirror.js';
import { cellsEditedBy, publish } from './publish.js';
import {
  noDeltas,
  readColumns,
  readQueue,
  readStep,
  translateClasses,
  writeQueue,
  writeStep,
} from './saved.js';
import { readSettings, type Settings } from './settings.js';

const describeSize = (size: Int3): string => `${size.x}×${size.y}×${size.z}`;

/** Everything that affects a fire's future. The step that the GPU is running follows from it. */
export class FireState {
  readonly grid: FireGrid;
  readonly mirror: Mirror;
  seed: number;
  /** What the running step uses. */
  settings: Settings;
  /** What the next tick will make the settings. */
  queuedSettings: Settings;
  lastDeltas: FireDeltas = createDeltas(noDeltas());
  #queue: number[] = [];
  readonly #cache = new BlockCache();
  readonly #queueSlot: BlockSlot;
  readonly #stepSlot: BlockSlot;

  constructor(grid: FireGrid, start: FireColumns, seed: number, settings: Settings) {
    this.grid = grid;
    this.mirror = new Mirror(grid, start, this.#cache);
    this.seed = seed;
    this.settings = settings;
    this.queuedSettings = settings;
    this.#queueSlot = this.#cache.add('queue', () => writeQueue(this.#queue));
    this.#stepSlot = this.#cache.add('step', () => writeStep(this.lastDeltas));
  }

  get hasQueuedEdits(): boolean {
    return this.#queue.length > 0;
  }

  enqueue(edits: readonly number[]): void {
    for (const value of edits) this.#queue.push(value);
    this.#queueSlot.markChanged();
  }

  /** Takes in a finished step and all that is queued, and returns the cells that the queue named. */
  advance(records: Uint32Array): Uint32Array {
    this.settings = this.queuedSettings;
    if (records.length + this.#queue.length + this.lastDeltas.count === 0) return records;
    const edited = cellsEditedBy(this.#queue);
    const deltas = publish(this.mirror.field, records, this.#queue, edited);
    this.mirror.noteChanges(deltas.cellIndices, deltas.before, deltas.after);
    this.lastDeltas = createDeltas(deltas);
    this.#queue = [];
    this.#queueSlot.markChanged();
    this.#stepSlot.markChanged();
    return edited;
  }

  capture(): EngineState {
    const write = ({ wind, parameters }: Settings) => ({ wind: { ...wind }, parameters: { ...parameters } });
    const header = {
      size: { ...this.grid.size },
      seed: this.seed,
      materialClasses: [...materialClasses],
      settings: write(this.settings),
      queuedSettings: write(this.queuedSettings),
    };
    return { header, blocks: this.#cache.capture() };
  }

  /** Checks a checkpoint. The function that it returns restores it, and gives the blocks of cells that it loaded. */
  planRestore(checkpoint: Checkpoint): () => number[] {
    const { header } = checkpoint;
    if (!isRecord(header) || !isRecord(header.size) || !Number.isSafeInteger(header.seed)) {
      throw badCheckpoint('the fire has no size or seed');
    }
    const [savedSize, ownSize] = [describeSize(header.size as unknown as Int3), describeSize(this.grid.size)];
    if (savedSize !== ownSize) {
      throw incompatibleCheckpoint(
        `the checkpoint's grid is ${savedSize}, but this one is ${ownSize}. Create a simulation of that size.`,
      );
    }
    const translate = translateClasses(header.materialClasses);
    const settings = readSettings(header.settings, this.settings);
    const queuedSettings = readSettings(header.queuedSettings, settings);

    const blocks = this.#cache.compare(checkpoint);
    const take = ({ key }: BlockSlot): Block | undefined => blocks.take(key);
    const queue = readQueue(take(this.#queueSlot), this.grid.cellCount, translate);
    const step = readStep(take(this.#stepSlot), this.grid.cellCount, translate);
    const loads = new Map<number, Block | undefined>();
    for (const [key, block] of blocks.takeChanges('cells:')) {
      const index = Number(key.slice('cells:'.length));
      const slot = this.mirror.slots[index];
      if (slot?.key !== key) throw badCheckpoint(`a fire of this size has no block ${show(key)}`);
      if (!translate && slot.holds(block)) continue;
      const [start, end] = this.mirror.rangeOf(index);
      const columns = block && readColumns(block, '', end - start, translate);
      loads.set(index, block && translate ? { key: block.key, fields: { ...columns } } : block);
    }
    blocks.requireAllTaken();

    return () => {
      for (const [index, block] of loads) this.mirror.load(index, block);
      this.seed = header.seed as number;
      this.settings = settings;
      this.queuedSettings = queuedSettings;
      this.#queue = queue;
      this.lastDeltas = createDeltas(step);
      this.#queueSlot.markChanged();
      this.#stepSlot.markChanged();
      return [...loads.keys()].sort((a, b) => a - b);
    };
  }
}
