import { show } from '../errors.js';
import type { BlockList } from './block-list.js';
import type { Block } from './checkpoint.js';
import { badCheckpoint } from './validate.js';

/** A key, and the checkpoint's block. Where the checkpoint has none, the storage must go. */
export type BlockChange = readonly [key: string, block: Block | undefined];

/**
 * A checkpoint's blocks as a restore sees them. Each part of an engine takes the changes under its keys, checks
 * them and loads them. In the engine's own checkpoint, those are the blocks that differ from its storage. In any
 * other, every block counts as a change, so the same code checks it whole.
 */
export class SavedBlocks {
  /** Whether this very engine captured the checkpoint, so that nothing in it needs checking. */
  readonly isOwn: boolean;
  readonly #list: BlockList;
  readonly #changes: Map<string, Block | undefined>;

  constructor(list: BlockList, changes: Map<string, Block | undefined>, isOwn: boolean) {
    this.#list = list;
    this.#changes = changes;
    this.isOwn = isOwn;
  }

  /** The changed blocks that have not been taken yet. */
  get changed(): Block[] {
    return [...this.#changes.values()].filter((block) => block !== undefined);
  }

  /** Any block of the checkpoint, changed or not. */
  get(key: string): Block | undefined {
    return this.#list.get(key);
  }

  /** All the blocks whose keys begin with `prefix`, changed or not, in order of key. */
  under(prefix: string): Block[] {
    return this.#list.under(prefix);
  }

  /** Like `get`, and the key counts as dealt with. */
  take(key: string): Block | undefined {
    this.#changes.delete(key);
    return this.#list.get(key);
  }

  /** The changes whose keys begin with `prefix`, in no particular order. They count as dealt with. */
  takeChanges(prefix: string): BlockChange[] {
    const taken: BlockChange[] = [];
    if (this.#changes.size === 0) return taken;
    for (const key of this.#changes.keys()) {
      if (!key.startsWith(prefix)) continue;
      taken.push([key, this.#changes.get(key)]);
      this.#changes.delete(key);
    }
    return taken;
  }

  /** Call last. Refuses a block that no part of the engine has taken. */
  requireAllTaken(): void {
    for (const [key, block] of this.#changes)
      if (block) throw badCheckpoint(`the block ${show(key)} belongs to nothing`);
  }
}
