import { compareText } from '../data/plain-data.js';
import type { Block } from './checkpoint.js';

export type BlockContents = Omit<Block, 'key'>;

/** One block's link between live storage and checkpoints. */
export interface BlockSlot {
  readonly key: string;
  /** Call on every change to the storage. It is cheap. */
  markChanged(): void;
  /** Whether the storage still equals this very block, so that a restore can skip it. */
  holds(block: Block | undefined): boolean;
  /** After a restore has loaded `block`: later checkpoints share it. */
  adopt(block: Block | undefined): void;
  remove(): void;
}

interface Entry {
  readonly key: string;
  readonly read: () => BlockContents | undefined;
  block: Block | undefined;
  /** The storage may differ from `block`. */
  isStale: boolean;
  isQueued: boolean;
  /** Its place in the last list, or -1. */
  position: number;
}

/** Builds an engine's block list, copying only what has changed since the last capture. */
export class BlockCache {
  readonly #entries = new Set<Entry>();
  readonly #queue = new Set<Entry>();
  #blocks: readonly Block[] | undefined = [];

  /** `read` copies the storage, or returns undefined while there is nothing to save. Keys are unique. */
  add(key: string, read: () => BlockContents | undefined): BlockSlot {
    const entry: Entry = { key, read, block: undefined, isStale: true, isQueued: false, position: -1 };
    this.#entries.add(entry);
    this.#enqueue(entry);
    return {
      key,
      markChanged: () => {
        entry.isStale = true;
        if (!entry.isQueued) this.#enqueue(entry);
      },
      holds: (block) => !entry.isStale && entry.block === block,
      adopt: (block) => {
        entry.block = block;
        entry.isStale = false;
        this.#enqueue(entry);
      },
      remove: () => {
        this.#entries.delete(entry);
        this.#queue.delete(entry);
        entry.isQueued = true;
        if (entry.position >= 0) this.#blocks = undefined;
      },
    };
  }

  /** Every block, in order of key. */
  capture(): readonly Block[] {
    if (this.#blocks && this.#queue.size === 0) return this.#blocks;
    for (const entry of this.#queue) {
      if (!entry.isStale) continue;
      const contents = entry.read();
      entry.block = contents && { key: entry.key, ...contents };
      entry.isStale = false;
    }
    let blocks = this.#blocks?.slice();
    for (const entry of this.#queue) {
      entry.isQueued = false;
      if (entry.position >= 0 !== (entry.block !== undefined)) blocks = undefined;
      else if (blocks && entry.block) blocks[entry.position] = entry.block;
    }
    this.#queue.clear();
    this.#blocks = blocks ?? this.#sortBlocks();
    return this.#blocks;
  }

  #enqueue(entry: Entry): void {
    entry.isQueued = true;
    this.#queue.add(entry);
  }

  #sortBlocks(): Block[] {
    const blocks: Block[] = [];
    for (const entry of [...this.#entries].sort((a, b) => compareText(a.key, b.key))) {
      entry.position = entry.block ? blocks.push(entry.block) - 1 : -1;
    }
    return blocks;
  }
}
