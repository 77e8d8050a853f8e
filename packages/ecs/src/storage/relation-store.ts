import type { BlockCache, BlockSlot } from '@orrery/runtime/engine';
import type { RelationSchema } from '../definitions/schema.js';
import { mixText } from '../values/mix.js';
import { Pairs } from './pairs.js';
import { Presence } from './presence.js';
import { PAGE_SHIFT, PAGE_SIZE } from './slot-set.js';

/** One relation in one context. Its pairs are saved in pages, by number. */
export class RelationStore {
  readonly schema: RelationSchema;
  /** The slots that have a target. */
  readonly presence: Presence;
  /** A hash of its name, for fingerprints. */
  readonly seed: number;
  readonly pairs: Pairs = new Pairs();
  readonly #cache: BlockCache;
  readonly #blocks: BlockSlot[] = [];

  constructor(schema: RelationSchema, cache: BlockCache) {
    this.schema = schema;
    this.seed = mixText(0, schema.name);
    this.presence = new Presence(schema.name);
    this.#cache = cache;
  }

  /** The pair must be absent. */
  link(source: number, target: number): void {
    const { pairs } = this;
    // Closing the gaps rewrites every page, so it waits until they outnumber the pairs.
    if (pairs.end > 2 * pairs.size + PAGE_SIZE) {
      this.#markChanged(0, pairs.end);
      pairs.compact();
    }
    this.put(pairs.end, source, target);
  }

  /** The pair must be present. */
  unlink(source: number, target: number): void {
    this.delete(this.pairs.find(source, target));
  }

  unlinkTargets(source: number): void {
    while (this.presence.slots.has(source)) this.delete(this.pairs.from.any(source));
  }

  put(pair: number, source: number, target: number): void {
    this.#markChanged(Math.min(pair, this.pairs.end), pair);
    this.pairs.put(pair, source, target);
    if (!this.presence.slots.has(source)) this.presence.slots.add(source);
  }

  delete(pair: number): void {
    const { pairs } = this;
    const source = pairs.from.slots[pair]!;
    pairs.delete(pair);
    if (pairs.from.any(source) < 0) this.presence.slots.delete(source);
    this.#markChanged(Math.min(pair, pairs.end), pair);
  }

  blockOf(page: number): BlockSlot {
    while (this.#blocks.length <= page) {
      const start = this.#blocks.length * PAGE_SIZE;
      const read = () => {
        const { from, to } = this.pairs;
        const end = Math.min(this.pairs.end, start + PAGE_SIZE);
        if (end <= start) return undefined;
        return { fields: { sources: from.slots.slice(start, end), targets: to.slots.slice(start, end) } };
      };
      this.#blocks.push(this.#cache.add(`relation:${this.schema.name}:${this.#blocks.length}`, read));
    }
    return this.#blocks[page]!;
  }

  #markChanged(firstPair: number, lastPair: number): void {
    for (let page = firstPair >> PAGE_SHIFT; page <= lastPair >> PAGE_SHIFT; page++)
      this.blockOf(page).markChanged();
  }
}
