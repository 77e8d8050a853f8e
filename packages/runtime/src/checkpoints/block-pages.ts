import type { BlockCache, BlockContents, BlockSlot } from './block-cache.js';
import type { Block } from './checkpoint.js';
import type { SavedBlocks } from './saved-blocks.js';
import { badCheckpoint } from './validate.js';

const PAGE_NUMBER = /^(0|[1-9]\d{0,7})$/;

type Changes = ReadonlyMap<number, Block | undefined>;

/** What a `BlockPages` and its plans share. */
interface PageSlots {
  readonly prefix: string;
  readonly slots: readonly (BlockSlot | undefined)[];
  slotOf(page: number): BlockSlot;
}

/** The pages of one name in a checkpoint. */
export class SavedPages {
  /** The pages to check and load, in rising order. One without a block must be emptied. */
  readonly changed: Changes;
  readonly #live: PageSlots;
  readonly #isOwn: boolean;

  constructor(live: PageSlots, changed: Changes, isOwn: boolean) {
    this.changed = changed;
    this.#live = live;
    this.#isOwn = isOwn;
  }

  /** Any page's block, changed or not. */
  at(page: number): Block | undefined {
    return this.changed.has(page) ? this.changed.get(page) : this.#live.slots[page]?.block;
  }

  /**
   * For a list that fills its pages from the first: its saved length, given its length now. It refuses gaps.
   * `lengthOf` sees every changed block.
   */
  lengthFrom(presentLength: number, pageLength: number, lengthOf: (block: Block) => number): number {
    let length = presentLength;
    let sum = 0;
    this.changed.forEach((block, page) => {
      const count = block ? lengthOf(block) : 0;
      if (count > pageLength) throw badCheckpoint(`${block!.key} holds ${count} entries`);
      const end = page * pageLength + count;
      length = count === 0 ? Math.min(length, end) : count < pageLength ? end : Math.max(length, end);
      sum += count;
    });
    if (!this.#isOwn && sum !== length)
      throw badCheckpoint(`a block of ${this.#live.prefix} is missing or short`);
    return length;
  }

  /** Call once the changed pages have been loaded. */
  adopt(): void {
    this.changed.forEach((block, page) => void this.#live.slotOf(page).adopt(block));
  }
}

/** Storage that is saved as numbered blocks, `name/0` and on, so that a change costs its page alone. */
export class BlockPages {
  readonly #live: PageSlots;
  /** Most parts of a world are unchanged in most rollbacks. */
  readonly #unchanged: SavedPages;

  /** `read` copies a page, or returns undefined for an empty one. */
  constructor(cache: BlockCache, name: string, read: (page: number) => BlockContents | undefined) {
    const prefix = `${name}/`;
    const slots: (BlockSlot | undefined)[] = [];
    const slotOf = (page: number): BlockSlot => {
      slots[page] ??= cache.add(prefix + page, () => read(page));
      return slots[page];
    };
    this.#live = { prefix, slots, slotOf };
    this.#unchanged = new SavedPages(this.#live, new Map(), true);
  }

  markChanged(page: number): void {
    this.#live.slotOf(page).markChanged();
  }

  /** Takes its changes out of `blocks`. */
  plan(blocks: SavedBlocks): SavedPages {
    const { prefix } = this.#live;
    const changes = blocks.takeChanges(prefix);
    if (changes.length === 0 && blocks.isOwn) return this.#unchanged;
    const pages = changes.map(([key, block]) => {
      const page = key.slice(prefix.length);
      if (!blocks.isOwn && !PAGE_NUMBER.test(page)) throw badCheckpoint(`${key} is no page`);
      return [Number(page), block] as const;
    });
    return new SavedPages(this.#live, new Map(pages.sort((a, b) => a[0] - b[0])), blocks.isOwn);
  }
}
