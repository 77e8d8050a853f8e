import type { NumericArray } from '@orrery/maths';
import { OrreryError } from '@orrery/runtime/engine';
import type { Leaf } from '../values/leaf.js';
import { startsWith, wordsOf } from './packing.js';

/**
 * A lent column that growth has replaced, and that the host may still hold. A write to it is refused rather than
 * taken over, since it may have been worked out from stale numbers.
 */
export class RetiredColumn {
  readonly #name: string;
  readonly #words: Int32Array;
  readonly #asRetired: Int32Array;

  constructor(leaf: Leaf, column: NumericArray) {
    this.#name = leaf.name;
    this.#words = wordsOf(column);
    this.#asRetired = this.#words.slice();
  }

  /** Throws once for what has been written since the last call. */
  requireUnwritten(operation: string): void {
    if (startsWith(this.#words, this.#asRetired)) return;
    this.#words.set(this.#asRetired);
    const problem = `a kept column of ${this.#name} was written to after the context had outgrown it, so the write had no effect. Take columns from writeColumns each time, or give the context maxEntities.`;
    throw new OrreryError('stale-handle', operation, problem);
  }
}
