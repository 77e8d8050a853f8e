import { CHUNK_SHIFT } from '../cells/bits.js';
import { keyOf } from './chunk-keys.js';

/** Scratch numbers for a search of the endless grid: a page for each chunk that it reaches, all 0 at first. */
class Marks {
  readonly #pageLength: number;
  readonly #pages = new Map<number, Int32Array>();
  #lastKey = Number.NaN;
  #lastPage!: Int32Array;

  constructor(pageLength: number) {
    this.#pageLength = pageLength;
  }

  /** Of the chunk that holds this cell. */
  pageAt(x: number, y: number): Int32Array {
    const key = keyOf(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
    if (key === this.#lastKey) return this.#lastPage;
    let page = this.#pages.get(key);
    if (!page) {
      page = new Int32Array(this.#pageLength);
      this.#pages.set(key, page);
    }
    this.#lastKey = key;
    this.#lastPage = page;
    return page;
  }
}

/** One bit for each cell. */
export class CellSet {
  readonly #marks = new Marks(128);

  /** The 32 cells from the multiple of 32 at or before `x`, lowest bit first. */
  wordAt(x: number, y: number): number {
    return this.#marks.pageAt(x, y)[((y & 63) << 1) | ((x >> 5) & 1)]!;
  }

  addWord(x: number, y: number, bits: number): void {
    this.#marks.pageAt(x, y)[((y & 63) << 1) | ((x >> 5) & 1)]! |= bits;
  }

  has(x: number, y: number): boolean {
    return ((this.wordAt(x, y) >> (x & 31)) & 1) === 1;
  }

  add(x: number, y: number): void {
    this.addWord(x, y, 1 << (x & 31));
  }
}
