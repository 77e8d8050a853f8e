import type { Block } from '@orrery/runtime';
import { type BlockContents, type BlockSlot, badCheckpoint, requireField } from '@orrery/runtime/engine';
import { chunksOf, contains, type SandPoint } from '../cells/rect.js';
import type { Config } from '../config.js';
import { keyOf } from './chunk-keys.js';

/** Chunks that wait for a search with a budget of work, first come first served. It is state. */
export class ChunkQueue {
  readonly #chunks = new Map<number, SandPoint>();
  /** Work that earlier searches took beyond their budget, and that later ones go without. */
  #debt = 0;
  readonly #slot: BlockSlot;

  /** `addSlot` adds its block to the checkpoints. */
  constructor(addSlot: (read: () => BlockContents | undefined) => BlockSlot) {
    this.#slot = addSlot(() => {
      if (this.isEmpty && this.#debt === 0) return undefined;
      const chunks = [...this.#chunks.values()];
      const [x, y] = [Int32Array.from(chunks, ({ x }) => x), Int32Array.from(chunks, ({ y }) => y)];
      return { header: this.#debt, fields: { x, y } };
    });
  }

  get isEmpty(): boolean {
    return this.#chunks.size === 0;
  }

  add({ x, y }: SandPoint): void {
    if (this.#chunks.has(keyOf(x, y))) return;
    this.#chunks.set(keyOf(x, y), { x, y });
    this.#slot.markChanged();
  }

  /**
   * Hands chunks to `search`, with the work that is left, which may be none. It returns the work that it did, or
   * undefined to stop there and leave that chunk first in the queue.
   */
  serve(budget: number, search: (chunk: SandPoint, left: number) => number | undefined): void {
    if (this.isEmpty) return;
    this.#slot.markChanged();
    let left = budget - this.#debt;
    for (const [key, chunk] of left > 0 ? this.#chunks : []) {
      const work = search(chunk, left);
      if (work === undefined) break;
      left -= work;
      this.#chunks.delete(key);
    }
    this.#debt = Math.max(0, -left);
  }

  /** Checks a checkpoint's block, and returns what restores it. */
  planRestore(block: Block | undefined, config: Config): () => void {
    if (this.#slot.holds(block)) return () => {};
    const xs = block ? requireField(block, 'x', Int32Array) : [];
    const ys = block ? requireField(block, 'y', Int32Array, xs.length) : [];
    const chunks = Array.from(xs, (x, i) => ({ x, y: ys[i]! }));
    const debt = block ? (block.header as number) : 0;
    const extent = chunksOf(config.extent);
    if (
      !(Number.isInteger(debt) && debt >= 0 && debt < 2 ** 31) ||
      chunks.some(({ x, y }) => !contains(extent, x, y))
    )
      throw badCheckpoint(`its queue of ${block?.key} has a chunk out of bounds, or a wrong debt`);
    return () => {
      this.#chunks.clear();
      for (const chunk of chunks) this.add(chunk);
      this.#debt = debt;
      this.#slot.adopt(block);
    };
  }
}
