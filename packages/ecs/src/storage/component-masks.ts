import { grown, lowestBit } from './slot-set.js';

/**
 * By slot, a bit for each component that it may have, so that destroying an entity costs by its own components
 * and not by the registry's. A bit outlasts a removal, which keeps removing cheap, so it is only a hint.
 */
export class ComponentMasks {
  readonly #wordsPerSlot: number;
  #words: Int32Array = new Int32Array(0);

  constructor(componentCount: number) {
    this.#wordsPerSlot = Math.ceil(componentCount / 32);
  }

  note(slot: number, component: number): void {
    const at = slot * this.#wordsPerSlot + (component >> 5);
    if (at >= this.#words.length) this.#words = grown(this.#words, at + 1);
    this.#words[at]! |= 1 << component;
  }

  /** Clears the slot's lowest bit and returns its component, or -1 if there is none. */
  takeFirst(slot: number): number {
    const words = this.#words;
    const start = slot * this.#wordsPerSlot;
    const end = Math.min(start + this.#wordsPerSlot, words.length);
    for (let at = start; at < end; at++) {
      const word = words[at]!;
      if (word === 0) continue;
      words[at] = word & (word - 1);
      return (at - start) * 32 + lowestBit(word);
    }
    return -1;
  }
}
