import { grown } from './slot-set.js';

/** In place of a slot: the pair has been removed. */
export const REMOVED = -1;

/** One end of every pair of a relation. The pairs at each slot form a ring. A lower pair is an older one. */
export class PairRings {
  /** By pair: the slot at this end. */
  slots: Int32Array = new Int32Array(0);
  next: Int32Array = new Int32Array(0);
  #previous: Int32Array = new Int32Array(0);
  /** By slot: one more than the pair at which its ring starts, or 0. */
  #heads: Int32Array = new Int32Array(0);
  /** A restore puts old pairs at the end of their rings, which are sorted only when their order is asked for. */
  readonly #unsorted = new Set<number>();

  reserve(pairCount: number): void {
    const before = this.slots.length;
    if (pairCount <= before) return;
    this.slots = grown(this.slots, pairCount).fill(REMOVED, before);
    this.next = grown(this.next, pairCount);
    this.#previous = grown(this.#previous, pairCount);
  }

  /** Some pair at a slot, or -1. */
  any(slot: number): number {
    return slot < this.#heads.length ? this.#heads[slot]! - 1 : -1;
  }

  /** The oldest pair at a slot, or -1. */
  oldest(slot: number): number {
    if (this.#unsorted.size > 0 && this.#unsorted.delete(slot)) {
      const pairs = Int32Array.from(this.pairsAt(slot)).sort();
      this.#heads[slot] = 0;
      for (const pair of pairs) this.link(pair, slot);
    }
    return this.any(slot);
  }

  /** Oldest first. */
  pairsAt(slot: number): number[] {
    const pairs: number[] = [];
    const first = this.oldest(slot);
    if (first < 0) return pairs;
    let pair = first;
    do {
      pairs.push(pair);
      pair = this.next[pair]!;
    } while (pair !== first);
    return pairs;
  }

  link(pair: number, slot: number): void {
    if (slot >= this.#heads.length) this.#heads = grown(this.#heads, slot + 1);
    if (this.#heads[slot] === 0) {
      this.#heads[slot] = pair + 1;
      this.#previous[pair] = pair;
    }
    const first = this.any(slot);
    const last = this.#previous[first]!;
    if (last > pair) this.#unsorted.add(slot);
    this.slots[pair] = slot;
    this.next[last] = pair;
    this.next[pair] = first;
    this.#previous[pair] = last;
    this.#previous[first] = pair;
  }

  unlink(pair: number): void {
    const slot = this.slots[pair]!;
    const next = this.next[pair]!;
    const previous = this.#previous[pair]!;
    this.next[previous] = next;
    this.#previous[next] = previous;
    if (this.any(slot) === pair) this.#heads[slot] = next === pair ? 0 : next + 1;
    this.slots[pair] = REMOVED;
  }
}
