import { OrreryError } from '@orrery/runtime/engine';
import { CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIZE } from '../cells/bits.js';
import { contains, indexOf, type SandLayer } from '../cells/rect.js';
import { WAKE_ABOVE } from '../stepping/records.js';
import { type Chunk, rowBits } from '../storage/chunk.js';
import type { Grid } from '../storage/grid.js';
import { MAX_WORKING_CHUNKS } from '../storage/limits.js';

/** What has been written to one chunk, and what it held before. */
class Change {
  readonly cells = new Uint32Array(CHUNK_CELLS);
  background: Uint32Array | undefined;
  hasCopiedBackground = false;
  // The box around the foreground's writes. It is empty while `right < left`.
  left = 0;
  right = 0;
  top = 0;
  bottom = 0;
}

const SPARE_CHANGES = 16;

/** Writes cells from outside the kernel. Nothing but the cells changes until `commit`, so `rollBack` is exact. */
export class Writer {
  readonly #grid: Grid;
  readonly #changes = new Map<Chunk, Change>();
  readonly #spare: Change[] = [];
  #lastChunk: Chunk | undefined;
  #lastChange: Change | undefined;

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  read(x: number, y: number, layer: SandLayer): number {
    return layer === 'foreground' ? this.#grid.cellAt(x, y) : this.#grid.backgroundAt(x, y);
  }

  /** Out of bounds it does nothing. Returns whether the cell changed. */
  write(x: number, y: number, cell: number, layer: SandLayer = 'foreground'): boolean {
    const grid = this.#grid;
    if (!contains(grid.config.extent, x, y) || this.read(x, y, layer) === cell) return false;
    const chunk = grid.load(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)!;
    const change = this.#changeOf(chunk);
    if (layer === 'background') {
      if (!change.hasCopiedBackground)
        chunk.background = chunk.background?.slice() ?? new Uint32Array(CHUNK_CELLS);
      change.hasCopiedBackground = true;
      chunk.background![indexOf(x, y)] = cell;
      return true;
    }
    grid.machine.heap.u32[(chunk.pointer >> 2) + indexOf(x, y)] = cell;
    change.left = Math.min(change.left, x & 63);
    change.right = Math.max(change.right, x & 63);
    change.top = Math.min(change.top, y & 63);
    change.bottom = Math.max(change.bottom, y & 63);
    return true;
  }

  /** Marks what was written as changed, and wakes the cells around it. */
  commit(): void {
    if (this.#changes.size === 0) return;
    const grid = this.#grid;
    for (const [chunk, { left, right, top, bottom, hasCopiedBackground }] of this.#changes) {
      if (hasCopiedBackground && chunk.background!.every((cell) => cell === 0)) chunk.background = undefined;
      grid.markChanged(chunk);
      if (right < left) continue;
      for (let down = (top - WAKE_ABOVE) >> CHUNK_SHIFT; down <= (bottom + 1) >> CHUNK_SHIFT; down++) {
        const first = top - WAKE_ABOVE - down * CHUNK_SIZE;
        const last = bottom + 1 - down * CHUNK_SIZE;
        for (let across = (left - 1) >> CHUNK_SHIFT; across <= (right + 1) >> CHUNK_SHIFT; across++) {
          const neighbor = grid.record(chunk.x + across, chunk.y + down);
          if (neighbor) grid.wake(neighbor, rowBits(first, last), rowBits(first - 32, last - 32));
        }
      }
    }
    this.#clear();
  }

  /** For a tick's own writes, which are never rolled back and may touch any number of chunks. */
  commitIfLarge(): void {
    if (this.#changes.size > MAX_WORKING_CHUNKS / 2) this.commit();
  }

  rollBack(): void {
    for (const [chunk, { cells, background }] of this.#changes) {
      this.#grid.cellsOf(chunk).set(cells);
      chunk.background = background;
    }
    this.#clear();
  }

  #changeOf(chunk: Chunk): Change {
    if (chunk === this.#lastChunk) return this.#lastChange!;
    let change = this.#changes.get(chunk);
    if (!change) {
      if (this.#changes.size === MAX_WORKING_CHUNKS) {
        const problem = `one edit may change at most ${MAX_WORKING_CHUNKS} chunks. Do it in parts.`;
        throw new OrreryError('limit-exceeded', 'edit', problem);
      }
      chunk.isBeingWritten = true;
      change = this.#spare.pop() ?? new Change();
      change.cells.set(this.#grid.cellsOf(chunk));
      change.background = chunk.background;
      change.hasCopiedBackground = false;
      change.left = change.top = CHUNK_SIZE;
      change.right = change.bottom = -1;
      this.#changes.set(chunk, change);
    }
    this.#lastChunk = chunk;
    this.#lastChange = change;
    return change;
  }

  #clear(): void {
    for (const [chunk, change] of this.#changes) {
      chunk.isBeingWritten = false;
      if (this.#spare.length < SPARE_CHANGES) this.#spare.push(change);
    }
    this.#changes.clear();
    this.#lastChunk = undefined;
  }
}
