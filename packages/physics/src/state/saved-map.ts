import type { Data } from '@orrery/runtime';
import { type BlockCache, type BlockSlot, badCheckpoint, type SavedBlocks } from '@orrery/runtime/engine';

/** As a block's fields, it says that the header holds records just as they are kept. */
const CAPTURED = /* @__PURE__ */ Object.freeze({});

/** A few records of plain data by id, saved as one block. A record is replaced, never changed. */
export class SavedMap<Id extends number, Entry> {
  readonly #slot: BlockSlot;
  #entries = new Map<Id, Entry>();
  /** In order, or undefined once an id has come or gone. */
  #ids: readonly Id[] | undefined = [];

  constructor(cache: BlockCache, key: string) {
    this.#slot = cache.add(key, () => {
      const header = this.ids.map((id) => [id, this.#entries.get(id)]) as unknown as Data;
      return this.#entries.size > 0 ? { header, fields: CAPTURED } : undefined;
    });
  }

  /** It stays as it is, so a loop over it may add and remove records. */
  get ids(): readonly Id[] {
    this.#ids ??= [...this.#entries.keys()].sort((a, b) => a - b);
    return this.#ids;
  }

  get(id: Id): Entry | undefined {
    return this.#entries.get(id);
  }

  set(id: Id, entry: Entry): void {
    if (!this.#entries.has(id)) this.#ids = undefined;
    this.#entries.set(id, entry);
    this.#slot.markChanged();
  }

  delete(id: Id): void {
    if (!this.#entries.delete(id)) return;
    this.#ids = undefined;
    this.#slot.markChanged();
  }

  /** Takes its block out of `blocks`. `parse` checks a record, and returns it as it is to be kept. */
  planRestore(blocks: SavedBlocks, parse: (entry: Entry, id: Id) => Entry): () => void {
    const { key } = this.#slot;
    const block = blocks.take(key);
    if (this.#slot.holds(block)) return () => {};
    const rows = (block ? block.header : []) as unknown as readonly (readonly [Id, Entry])[];
    const isRow = (row: (typeof rows)[number], at: number): boolean =>
      Number.isSafeInteger(row?.[0]) &&
      row[0] > (rows[at - 1]?.[0] ?? -1) &&
      typeof row[1] === 'object' &&
      !!row[1];
    const isKnown = blocks.isOwn && block?.fields === CAPTURED;
    if (!isKnown && (!Array.isArray(rows) || !rows.every(isRow)))
      throw badCheckpoint(`its ${key} are malformed`);
    const entries = new Map<Id, Entry>(isKnown ? rows : rows.map(([id, entry]) => [id, parse(entry, id)]));
    return () => {
      this.#entries = entries;
      this.#ids = undefined;
      this.#slot.adopt(block);
    };
  }
}
