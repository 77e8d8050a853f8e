import type { BlockCache, BlockContents, BlockSlot } from './block-cache.js';
import type { Block } from './checkpoint.js';
import type { SavedBlocks } from './saved-blocks.js';
import { badCheckpoint } from './validate.js';

const PAGE_NUMBER = /^(0|[1-9]\d{0,7})$/;

/** The pages of one name in a checkpoint. */
export interface SavedPages {
  /** The pages to check and load, in rising order. One without a block must be emptied. */
  readonly changed: ReadonlyMap<number, Block | undefined>;
  /** Any page's block, changed or not. */
  at(page: number): Block | undefined;
  /**
   * For a list that fills its pages from the first: its saved length, given its length now. It refuses gaps.
   * `lengthOf` sees every changed block.
   */
  lengthFrom(length: number, pageLength: number, lengthOf: (block: Block) => number): number;
  /** Call once the changed pages have been loaded. */
  adopt(): void;
}

/** Storage that is saved as numbered blocks, `name/0` and on, so that a change costs its page alone. */
export class BlockPages {
  readonly #cache: BlockCache;
  readonly #prefix: string;
  readonly #read: (page: number) => BlockContents | undefined;
  readonly #slots: (BlockSlot | undefined)[] = [];

  /** `read` copies a page, or returns undefined for an empty one. */
  constructor(cache: BlockCache, name: string, read: (page: number) => BlockContents | undefined) {
    this.#cache = cache;
    this.#prefix = `${name}/`;
    this.#read = read;
  }

  markChanged(page: number): void {
    this.#slotOf(page).markChanged();
  }

  /** Takes its changes out of `blocks`. */
  plan(blocks: SavedBlocks): SavedPages {
    const prefix = this.#prefix;
    const pages = blocks.takeChanges(prefix).map(([key, block]) => {
      const page = key.slice(prefix.length);
      if (!blocks.isOwn && !PAGE_NUMBER.test(page)) throw badCheckpoint(`${key} is no page`);
      return [Number(page), block] as const;
    });
    const changed = new Map(pages.sort(([a], [b]) => a - b));
    return {
      changed,
      at: (page) => changed.get(page) ?? (changed.has(page) ? undefined : this.#slots[page]?.block),
      lengthFrom(presentLength, pageLength, lengthOf) {
        let [length, sum] = [presentLength, 0];
        for (const [page, block] of changed) {
          const count = block ? lengthOf(block) : 0;
          if (count > pageLength) throw badCheckpoint(`${block!.key} holds ${count} entries`);
          const end = page * pageLength + count;
          length = count === 0 ? Math.min(length, end) : count < pageLength ? end : Math.max(length, end);
          sum += count;
        }
        if (!blocks.isOwn && sum !== length) throw badCheckpoint(`a block of ${prefix} is missing or short`);
        return length;
      },
      adopt: () => {
        for (const [page, block] of changed) this.#slotOf(page).adopt(block);
      },
    };
  }

  #slotOf(page: number): BlockSlot {
    this.#slots[page] ??= this.#cache.add(this.#prefix + page, () => this.#read(page));
    return this.#slots[page];
  }
}
