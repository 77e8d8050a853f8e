import { BlockList, type BlockUpdate } from './block-list.js';
import { blockListOf } from './captured.js';
import type { Block, Checkpoint } from './checkpoint.js';
import { SavedBlocks } from './saved-blocks.js';

export type BlockContents = Omit<Block, 'key'>;

/** One block's link between live storage and checkpoints. */
export interface BlockSlot {
  readonly key: string;
  /** The block as last captured or adopted. */
  readonly block: Block | undefined;
  /** Call on every change to the storage. It is cheap. */
  markChanged(): void;
  /** Whether the storage still equals this very block, so that a restore can skip it. */
  holds(block: Block | undefined): boolean;
  /** After a restore has loaded `block`: later checkpoints share it. */
  adopt(block: Block | undefined): void;
  remove(): void;
}

/** What a cache and its slots share. */
interface Registry {
  readonly slots: Map<string, Slot>;
  /** The keys under which the last list may be out of date, each with its slot unless that has been removed. */
  queue: Map<string, Slot | undefined>;
  list: BlockList;
  /** Slots removed since the list was brought up to date. */
  removedCount: number;
}

/** Afterwards only stale slots are queued. */
function updateList(registry: Registry): BlockList {
  const { queue } = registry;
  if (queue.size === 0) return registry.list;
  const updates: BlockUpdate[] = [];
  registry.queue = new Map();
  registry.removedCount = 0;
  queue.forEach((slot, key) => {
    if (slot?.isStale) registry.queue.set(key, slot);
    else updates.push(slot ? slot.leaveQueue() : { key, block: undefined });
  });
  if (updates.length > 0) registry.list = registry.list.with(updates);
  return registry.list;
}

function blockOf(key: string, { header, fields }: BlockContents): Block {
  return header === undefined ? { key, fields } : { key, header, fields };
}

class Slot implements BlockSlot {
  readonly key: string;
  block: Block | undefined;
  /** The storage may differ from `block`. */
  isStale: boolean = true;
  #isQueued = false;
  /** Its block in the last list. */
  #listed: Block | undefined;
  readonly #read: () => BlockContents | undefined;
  readonly #registry: Registry;

  constructor(registry: Registry, key: string, read: () => BlockContents | undefined) {
    this.key = key;
    this.#read = read;
    this.#registry = registry;
  }

  markChanged(): void {
    this.isStale = true;
    if (!this.#isQueued) this.#enqueue();
  }

  holds(block: Block | undefined): boolean {
    return !this.isStale && this.block === block;
  }

  adopt(block: Block | undefined): void {
    if (block !== this.block && !this.#isQueued) this.#enqueue();
    this.block = block;
    this.isStale = false;
  }

  remove(): void {
    // It never queues again, and keeps no memory.
    this.#isQueued = true;
    this.isStale = true;
    this.block = undefined;
    this.#listed = undefined;
    const { slots, queue, list } = this.#registry;
    if (slots.get(this.key) !== this) return;
    slots.delete(this.key);
    // What comes and goes between two captures leaves no trace, so a world that never captures does not grow.
    if (list.get(this.key)) queue.set(this.key, undefined);
    else queue.delete(this.key);
    // The list must not keep the memory of a world that has been emptied or disposed.
    if (++this.#registry.removedCount > slots.size) updateList(this.#registry);
  }

  refresh(): void {
    if (!this.isStale) return;
    const contents = this.#read();
    this.block = contents && blockOf(this.key, contents);
    this.isStale = false;
  }

  leaveQueue(): BlockUpdate {
    const update = { key: this.key, block: this.block, listed: this.#listed };
    this.#isQueued = false;
    this.#listed = this.block;
    return update;
  }

  #enqueue(): void {
    this.#isQueued = true;
    this.#registry.queue.set(this.key, this);
  }
}

/** Links an engine's storage to its checkpoints, so that capturing and restoring visit only what has changed. */
export class BlockCache {
  readonly #registry: Registry = {
    slots: new Map(),
    queue: new Map(),
    list: new BlockList([], {}),
    removedCount: 0,
  };

  /** `read` copies the storage, or returns undefined while there is nothing to save. Keys are unique. */
  add(key: string, read: () => BlockContents | undefined): BlockSlot {
    const slot = new Slot(this.#registry, key, read);
    this.#registry.slots.set(key, slot);
    slot.markChanged();
    return slot;
  }

  /** Removes the slots whose keys fail the test. */
  retain(test: (key: string) => boolean): void {
    for (const slot of this.#registry.slots.values()) if (!test(slot.key)) slot.remove();
    updateList(this.#registry);
  }

  /** Every block, for the `blocks` of an engine's state. */
  capture(): BlockList {
    for (const slot of this.#registry.queue.values()) slot?.refresh();
    return updateList(this.#registry);
  }

  /**
   * For `planRestore`: what restoring this checkpoint would change. Every change so far must have been marked.
   *
   * Check the blocks that its `takeChanges(prefix)` gives, and end with `requireAllTaken()`. In `commit`, load
   * them and call `adopt(block)` on their slots.
   */
  compare(checkpoint: Checkpoint): SavedBlocks {
    const [present, saved] = [updateList(this.#registry), blockListOf(checkpoint)];
    const isOwn = saved.source === present.source;
    const changes = new Map<string, Block | undefined>();
    present.compare(saved, (held, block) => void changes.set((held ?? block)!.key, block));
    for (const key of this.#registry.queue.keys()) changes.set(key, saved.get(key));
    if (!isOwn) for (const block of saved) changes.set(block.key, block);
    return new SavedBlocks(saved, changes, isOwn);
  }
}
