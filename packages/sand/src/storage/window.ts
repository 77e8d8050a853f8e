import { CHUNK_SHIFT, CHUNK_SIZE } from '../cells/bits.js';
import { chunksOf, type SandRect } from '../cells/rect.js';
import type { Grid } from './grid.js';

/** Direct access to the cells of a rectangle. It is valid until another chunk is loaded. */
export class Window {
  words: Int32Array = new Int32Array(0);
  readonly #grid: Grid;
  /** By chunk, the index of its first cell in `words`. */
  #starts = new Int32Array(16);
  #across = 0;
  #left = 0;
  #top = 0;

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  open(rect: SandRect): void {
    const grid = this.#grid;
    const { x, y, width, height } = chunksOf(rect);
    grid.makeRoom(width * height);
    if (this.#starts.length < width * height) this.#starts = new Int32Array(width * height);
    for (let i = 0; i < width * height; i++)
      this.#starts[i] = grid.locate((x + (i % width)) * CHUNK_SIZE, (y + Math.floor(i / width)) * CHUNK_SIZE);
    this.#across = width;
    this.#left = x;
    this.#top = y;
    this.words = grid.machine.heap.i32;
  }

  indexOf(x: number, y: number): number {
    const chunk = Math.imul((y >> CHUNK_SHIFT) - this.#top, this.#across) + (x >> CHUNK_SHIFT) - this.#left;
    return (this.#starts[chunk]! + (((y & 63) << CHUNK_SHIFT) | (x & 63))) | 0;
  }

  /** `indexOf` for many cells, given relative to (x, y). */
  locateAll(x: number, y: number, xs: Int16Array, ys: Int16Array, out: Int32Array): void {
    const starts = this.#starts;
    const across = this.#across;
    const left = (x - this.#left * CHUNK_SIZE) | 0;
    const top = (y - this.#top * CHUNK_SIZE) | 0;
    for (let i = 0; i < xs.length; i++) {
      const column = (left + xs[i]!) | 0;
      const row = (top + ys[i]!) | 0;
      out[i] =
        starts[(Math.imul(row >> 6, across) + (column >> 6)) | 0]! + (((row & 63) << 6) | (column & 63));
    }
  }

  /** After writing within a rectangle: marks its chunks as changed, and wakes the cells round it. */
  commit(rect: SandRect): void {
    const grid = this.#grid;
    const { x, y, width, height } = chunksOf(rect);
    for (let i = 0; i < width * height; i++) {
      const chunk = grid.find(x + (i % width), y + Math.floor(i / width));
      if (chunk) grid.markChanged(chunk);
    }
    grid.wakeAround(rect.x, rect.y, rect.x + rect.width - 1, rect.y + rect.height - 1);
  }
}
