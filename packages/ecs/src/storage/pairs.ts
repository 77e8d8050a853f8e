import { PairRings, REMOVED } from './pair-rings.js';

/**
 * A relation's pairs of slots, numbered in the order they were added. That one order gives both directions theirs.
 * A removed pair leaves a gap, so that the others keep their numbers, and their places in checkpoints.
 */
export class Pairs {
  size: number = 0;
  /** One more than the highest pair. */
  end: number = 0;
  readonly from: PairRings = new PairRings();
  readonly to: PairRings = new PairRings();

  /** The slot of a source's oldest target, or -1. */
  firstTarget(source: number): number {
    const pair = this.from.oldest(source);
    return pair < 0 ? -1 : this.to.slots[pair]!;
  }

  isTarget(slot: number): boolean {
    return this.to.any(slot) >= 0;
  }

  targetsOf(source: number): number[] {
    return this.from.pairsAt(source).map((pair) => this.to.slots[pair]!);
  }

  sourcesOf(target: number): number[] {
    return this.to.pairsAt(target).map((pair) => this.from.slots[pair]!);
  }

  has(source: number, target: number): boolean {
    return this.find(source, target) >= 0;
  }

  /** The pair's number, or -1. Walks both rings at once, so a parent with a million children costs no more than its child. */
  find(source: number, target: number): number {
    const { from, to } = this;
    const firstOut = from.any(source);
    const firstIn = to.any(target);
    if (firstOut < 0 || firstIn < 0) return -1;
    let out = firstOut;
    let into = firstIn;
    do {
      if (to.slots[out] === target) return out;
      if (from.slots[into] === source) return into;
      out = from.next[out]!;
      into = to.next[into]!;
    } while (out !== firstOut && into !== firstIn);
    return -1;
  }

  /** The number must be free. */
  put(pair: number, source: number, target: number): void {
    if (pair >= this.end) {
      this.end = pair + 1;
      this.from.reserve(this.end);
      this.to.reserve(this.end);
    }
    this.from.link(pair, source);
    this.to.link(pair, target);
    this.size++;
  }

  /** The number must be in use. */
  delete(pair: number): void {
    this.from.unlink(pair);
    this.to.unlink(pair);
    this.size--;
    while (this.end > 0 && this.from.slots[this.end - 1] === REMOVED) this.end--;
  }

  /** Renumbers the pairs without gaps. */
  compact(): void {
    const sources = this.from.slots.slice(0, this.end);
    const targets = this.to.slots.slice(0, this.end);
    for (let pair = 0; pair < sources.length; pair++) if (sources[pair] !== REMOVED) this.delete(pair);
    for (let pair = 0; pair < sources.length; pair++) {
      if (sources[pair] !== REMOVED) this.put(this.end, sources[pair]!, targets[pair]!);
    }
  }
}
