import { grown } from './slot-set.js';

const MIN_CAPACITY = 16;

/** One end of every pair. The pairs at each slot form a ring, oldest first. */
class End {
  /** By pair: the slot at this end, or -1 once the pair is removed. */
  readonly slots: Int32Array;
  readonly next: Int32Array;
  readonly #previous: Int32Array;
  /** By slot: one more than its oldest pair, or 0. */
  #heads: Int32Array;

  constructor(capacity: number, heads: Int32Array) {
    this.slots = new Int32Array(capacity);
    this.next = new Int32Array(capacity);
    this.#previous = new Int32Array(capacity);
    this.#heads = heads;
  }

  /** The oldest pair at a slot, or -1. */
  first(slot: number): number {
    return slot < this.#heads.length ? this.#heads[slot]! - 1 : -1;
  }

  link(pair: number, slot: number): void {
    if (slot >= this.#heads.length) this.#heads = grown(this.#heads, slot + 1);
    if (this.#heads[slot] === 0) {
      this.#heads[slot] = pair + 1;
      this.#previous[pair] = pair;
    }
    const first = this.first(slot);
    const last = this.#previous[first]!;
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
    if (this.first(slot) === pair) this.#heads[slot] = next === pair ? 0 : next + 1;
    this.slots[pair] = -1;
  }

  /** An empty end that reuses this one's table of slots, so that it costs by pairs and not by entities. */
  emptied(pairCount: number, capacity: number): End {
    for (let pair = 0; pair < pairCount; pair++) {
      if (this.slots[pair]! >= 0) this.#heads[this.slots[pair]!] = 0;
    }
    return new End(capacity, this.#heads);
  }
}

export type PairList = { readonly sources: Int32Array; readonly targets: Int32Array };

/** A relation's pairs of slots, in the order they were added. That one order gives both directions theirs. */
export class Pairs {
  size: number = 0;
  /** Pairs added since the last `load`, removed ones included. */
  #used = 0;
  #from = new End(MIN_CAPACITY, new Int32Array(0));
  #to = new End(MIN_CAPACITY, new Int32Array(0));

  /** The slot of a source's oldest target, or -1. */
  firstTarget(source: number): number {
    const pair = this.#from.first(source);
    return pair < 0 ? -1 : this.#to.slots[pair]!;
  }

  isTarget(slot: number): boolean {
    return this.#to.first(slot) >= 0;
  }

  targetsOf(source: number): number[] {
    return this.#list(this.#from, this.#to, source);
  }

  sourcesOf(target: number): number[] {
    return this.#list(this.#to, this.#from, target);
  }

  has(source: number, target: number): boolean {
    return this.#find(source, target) >= 0;
  }

  /** The pair must be absent. */
  add(source: number, target: number): void {
    if (this.#used === this.#from.slots.length) this.load(this.save());
    this.#from.link(this.#used, source);
    this.#to.link(this.#used++, target);
    this.size++;
  }

  /** The pair must be present. */
  delete(source: number, target: number): void {
    const pair = this.#find(source, target);
    this.#from.unlink(pair);
    this.#to.unlink(pair);
    this.size--;
  }

  save(): PairList {
    const sources = new Int32Array(this.size);
    const targets = new Int32Array(this.size);
    for (let pair = 0, at = 0; pair < this.#used; pair++) {
      if (this.#from.slots[pair]! < 0) continue;
      sources[at] = this.#from.slots[pair]!;
      targets[at++] = this.#to.slots[pair]!;
    }
    return { sources, targets };
  }

  load({ sources, targets }: PairList): void {
    const capacity = Math.max(MIN_CAPACITY, sources.length * 2);
    this.#from = this.#from.emptied(this.#used, capacity);
    this.#to = this.#to.emptied(this.#used, capacity);
    this.#used = 0;
    this.size = 0;
    for (let i = 0; i < sources.length; i++) this.add(sources[i]!, targets[i]!);
  }

  // Walks both rings at once, so a parent with a million children costs no more than its child.
  #find(source: number, target: number): number {
    const firstOut = this.#from.first(source);
    const firstIn = this.#to.first(target);
    if (firstOut < 0 || firstIn < 0) return -1;
    let out = firstOut;
    let into = firstIn;
    do {
      if (this.#to.slots[out] === target) return out;
      if (this.#from.slots[into] === source) return into;
      out = this.#from.next[out]!;
      into = this.#to.next[into]!;
    } while (out !== firstOut && into !== firstIn);
    return -1;
  }

  #list(near: End, far: End, slot: number): number[] {
    const slots: number[] = [];
    const first = near.first(slot);
    if (first < 0) return slots;
    let pair = first;
    do {
      slots.push(far.slots[pair]!);
      pair = near.next[pair]!;
    } while (pair !== first);
    return slots;
  }
}
