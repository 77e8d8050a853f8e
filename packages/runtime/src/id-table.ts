import type { BlockCache, BlockContents } from './checkpoints/block-cache.js';
import { BlockPages } from './checkpoints/block-pages.js';
import type { Block } from './checkpoints/checkpoint.js';
import type { SavedBlocks } from './checkpoints/saved-blocks.js';
import { badCheckpoint, requireField } from './checkpoints/validate.js';
import { IdPool, idOf, type SavedIds } from './ids.js';

const PAGE_SLOTS = 256;

/** Which ids are alive, now or in a checkpoint. */
export type LiveIds<T extends number = number> = Pick<IdPool<T>, 'slotCount' | 'idAt' | 'has'>;

export interface SavedIdTable<T extends number> extends LiveIds<T> {
  /** The slots whose id the restore changes, in rising order. */
  readonly changedSlots: readonly number[];
  /** Visits every slot, so it is for checking a checkpoint from elsewhere. */
  countLive(): number;
  load(): void;
}

/** A page has its slots' generations, and the same stretch of the stack of free slots, which is never longer. */
function pageOf(
  generations: readonly number[],
  freeSlots: readonly number[],
  page: number,
): BlockContents | undefined {
  const start = page * PAGE_SLOTS;
  if (start >= generations.length) return undefined;
  const cut = (values: readonly number[]) => new Uint32Array(values.slice(start, start + PAGE_SLOTS));
  return { fields: { generations: cut(generations), freeSlots: cut(freeSlots) } };
}

function countLive(ids: Omit<LiveIds, 'has'>): number {
  let count = 0;
  for (let slot = 0; slot < ids.slotCount; slot++) if (ids.idAt(slot) !== undefined) count++;
  return count;
}

/** The plan for a checkpoint that has the very same ids. */
function keeping<T extends number>(ids: IdPool<T>): SavedIdTable<T> {
  return {
    get slotCount() {
      return ids.slotCount;
    },
    changedSlots: [],
    idAt: (slot) => ids.idAt(slot),
    has: (id) => ids.has(id),
    countLive: () => countLive(ids),
    load() {},
  };
}

/** An `IdPool` that saves itself in pages, for ids that may be many. */
export class IdTable<T extends number = number> extends IdPool<T> {
  readonly #pages: BlockPages;
  readonly #unchanged: SavedIdTable<T> = keeping(this);

  constructor(cache: BlockCache, name: string) {
    super();
    this.#pages = new BlockPages(cache, name, (page) => pageOf(this.generations, this.freeSlots, page));
  }

  /** For migrations: the blocks in which a table of this name would save what an `IdPool` has saved. */
  static blocksOf(name: string, saved: Partial<SavedIds> | undefined): Block[] {
    const { generations, freeSlots } = IdPool.load(saved).save();
    const lists = [Array.from(generations), Array.from(freeSlots)] as const;
    return Array.from({ length: Math.ceil(generations.length / PAGE_SLOTS) }, (_, page) => ({
      key: `${name}/${page}`,
      ...pageOf(...lists, page)!,
    }));
  }

  override allocate(): T {
    const isReused = this.freeSlots.length > 0;
    const id = super.allocate();
    this.#markChanged(IdPool.slotOf(id));
    if (isReused) this.#markChanged(this.freeSlots.length);
    return id;
  }

  override free(id: T): void {
    this.#markChanged(IdPool.slotOf(id));
    this.#markChanged(this.freeSlots.length);
    super.free(id);
  }

  /** Takes its changes out of `blocks`, and refuses an inconsistent table. */
  plan(blocks: SavedBlocks): SavedIdTable<T> {
    const pages = this.#pages.plan(blocks);
    if (pages.changed.size === 0) return this.#unchanged;
    const names = ['generations', 'freeSlots'] as const;
    const [slotCount, freeCount] = names.map((name) =>
      pages.lengthFrom(
        this[name].length,
        PAGE_SLOTS,
        (block) => requireField(block, name, Uint32Array).length,
      ),
    ) as [number, number];
    const writeInto = (values: number[] | Uint32Array, name: keyof SavedIds): void => {
      for (const [page, block] of pages.changed) {
        const saved = (block?.fields[name] ?? []) as Uint32Array;
        for (let i = 0; i < saved.length; i++) values[page * PAGE_SLOTS + i] = saved[i]!;
      }
    };
    if (!blocks.isOwn) {
      const whole = { generations: new Uint32Array(slotCount), freeSlots: new Uint32Array(freeCount) };
      for (const name of names) writeInto(whole[name], name);
      IdPool.load(whole);
    }
    const changedSlots: number[] = [];
    for (const [page, block] of pages.changed) {
      const saved = block?.fields.generations;
      if (saved?.length === 0) throw badCheckpoint(`${block!.key} is empty`);
      const start = page * PAGE_SLOTS;
      const end = Math.min(start + PAGE_SLOTS, Math.max(slotCount, this.slotCount));
      for (let slot = start; slot < end; slot++)
        if (saved?.[slot - start] !== this.generations[slot]) changedSlots.push(slot);
    }
    const idAt = (slot: number): T | undefined => {
      const generations = pages.at(Math.floor(slot / PAGE_SLOTS))?.fields.generations;
      return idOf(slot, generations?.[slot % PAGE_SLOTS] as number | undefined);
    };
    return {
      slotCount,
      changedSlots,
      idAt,
      has: (id): id is T => typeof id === 'number' && idAt(IdPool.slotOf(id)) === id,
      countLive: () => countLive({ slotCount, idAt }),
      load: () => {
        for (const name of names) writeInto(this[name], name);
        this.generations.length = slotCount;
        this.freeSlots.length = freeCount;
        pages.adopt();
      },
    };
  }

  #markChanged(index: number): void {
    this.#pages.markChanged(Math.floor(index / PAGE_SLOTS));
  }
}
