import { OrreryError } from '@orrery/runtime/engine';
import { CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIZE } from '../cells/bits.js';
import { contains, indexOf, type SandLayer } from '../cells/rect.js';
import { heatAt } from '../heat/read.js';
import type { Chunk } from '../storage/chunk.js';
import type { Grid } from '../storage/grid.js';
import { MAX_WORKING_CHUNKS } from '../storage/limits.js';

/** What has been written to one chunk, and what it held before. */
class Change {
  readonly cells = new Uint32Array(CHUNK_CELLS);
  background: Uint32Array | undefined;
  hasCopiedBackground = false;
  /** Null if it had no heat layer, and undefined while none has been written. */
  heat: Int16Array | null | undefined;
  // The box around the foreground's writes. It is empty while `right < left`.
  left = 0;
  right = 0;
  top = 0;
  bottom = 0;

  include(x: number, y: number): void {
    this.left = Math.min(this.left, x & 63);
    this.right = Math.max(this.right, x & 63);
    this.top = Math.min(this.top, y & 63);
    this.bottom = Math.max(this.bottom, y & 63);
  }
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
    change.include(x, y);
    return true;
  }

  /** Sets a cell within the bounds to this much heat. Returns whether that changed it. */
  writeHeat(x: number, y: number, heat: number): boolean {
    const grid = this.#grid;
    if (heatAt(grid, x, y) === heat) return false;
    const chunk = grid.load(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)!;
    const change = this.#changeOf(chunk);
    if (change.heat === undefined) change.heat = grid.heatOf(chunk)?.slice() ?? null;
    grid.ensureHeat(chunk)[indexOf(x, y)] = heat;
    change.include(x, y);
    return true;
  }

  /** Marks what was written as changed, and wakes the cells around it. */
  commit(): void {
    if (this.#changes.size === 0) return;
    const grid = this.#grid;
    for (const [chunk, { left, right, top, bottom, hasCopiedBackground, heat }] of this.#changes) {
      if (heat !== undefined && grid.heatOf(chunk)!.every((value) => value === 0)) grid.freeHeat(chunk);
      if (hasCopiedBackground && chunk.background!.every((cell) => cell === 0)) chunk.background = undefined;
      grid.markChanged(chunk);
      if (right < left) continue;
      const [x, y] = [chunk.x * CHUNK_SIZE, chunk.y * CHUNK_SIZE];
      grid.wakeAround(x + left, y + top, x + right, y + bottom);
    }
    this.#clear();
  }

  /** For a tick's own writes, which are never rolled back and may touch any number of chunks. */
  commitIfLarge(): void {
    if (this.#changes.size > MAX_WORKING_CHUNKS / 2) this.commit();
  }

  rollBack(): void {
    for (const [chunk, { cells, background, heat }] of this.#changes) {
      if (heat) this.#grid.heatOf(chunk)!.set(heat);
      else if (heat === null) this.#grid.freeHeat(chunk);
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
      change.heat = undefined;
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
