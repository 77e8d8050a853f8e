import type { NumericArray } from '@orrery/maths';
import type { Leaf } from '../values/leaf.js';
import { startsWith, wordsOf } from './packing.js';

/**
 * While recording, a copy of each lent column as a replay would have it. Checked writes go to both, so whatever
 * differs was written through an array that the host kept.
 */
export class ShadowColumns {
  readonly #pairs = new Map<Leaf, { readonly live: NumericArray; readonly shadow: NumericArray }>();

  /** Starts on a column, or on the longer one that has replaced it. */
  follow(leaf: Leaf, live: NumericArray): void {
    const shadow = live.slice();
    const before = this.#pairs.get(leaf)?.shadow;
    if (before) (shadow as Uint8Array).set(before as Uint8Array);
    this.#pairs.set(leaf, { live, shadow });
  }

  /** After a checked write. */
  accept(slot: number, leaf: Leaf): void {
    const pair = this.#pairs.get(leaf);
    if (pair && slot < pair.live.length) pair.shadow[slot] = pair.live[slot]!;
  }

  acceptAll(slotCount: number): void {
    for (const { live, shadow } of this.#pairs.values())
      (shadow as Uint8Array).set(live.subarray(0, slotCount) as Uint8Array);
  }

  /** Calls `visit` for each number that differs, and then puts the shadow's back. */
  revert(slotCount: number, visit: (slot: number, leaf: Leaf, written: number) => void): void {
    for (const [leaf, { live, shadow }] of this.#pairs) {
      const length = Math.min(slotCount, live.length);
      const wordCount = Math.ceil((length * live.BYTES_PER_ELEMENT) / 4);
      if (startsWith(wordsOf(live), wordsOf(shadow).subarray(0, wordCount))) continue;
      for (let slot = 0; slot < length; slot++) {
        if (!Object.is(live[slot], shadow[slot])) visit(slot, leaf, live[slot] as number);
      }
      (live as Uint8Array).set(shadow.subarray(0, length) as Uint8Array);
    }
  }
}
