import { CHUNK_CELLS, CHUNK_SIZE, HELD, MATERIAL_MASK } from '../cells/bits.js';
import type { SandPoint } from '../cells/rect.js';
import type { Grid } from '../storage/grid.js';
import { CellSet } from '../storage/marks.js';
import { isGround } from './ground.js';
import { MAX_PIECE_SIDE } from './piece.js';

/** Looking through a chunk takes about as long as visiting this many cells. */
const SCAN_WORK = 256;
/** Down comes last, so that it is tried first: that is where support usually is. */
const SIDES = [0, -1, 1, 0, -1, 0, 0, 1];

/** Finds the solids that nothing holds up, by depth-first searches that stop at the first support. */
export class SupportSearch {
  /** Cells visited so far. */
  work: number = 0;
  readonly #grid: Grid;
  readonly #maxCells: number;
  /** By material: a solid that does not hang. */
  readonly #falls: Uint8Array;
  readonly #seen = new CellSet();
  readonly #supported = new CellSet();

  /** A group of more than `maxCells` counts as supported. */
  constructor(grid: Grid, maxCells: number) {
    this.#grid = grid;
    this.#maxCells = maxCells;
    this.#falls = Uint8Array.from(grid.config.catalog.materials, ({ kind, hangs }) =>
      Number(kind === 'solid' && !hangs),
    );
  }

  /** Calls `take` with each loose group that reaches into a chunk. */
  searchChunk(chunk: SandPoint, take: (cells: SandPoint[]) => void): void {
    const grid = this.#grid;
    const falls = this.#falls;
    const [left, top] = [chunk.x * CHUNK_SIZE, chunk.y * CHUNK_SIZE];
    const starts: SandPoint[] = [];
    const first = grid.locate(left, top);
    const { words } = grid;
    for (let index = 0; index < CHUNK_CELLS; index++) {
      const at = first + index;
      if (falls[words[at]! & 255] === 0 || !this.#isFree(words[at]!)) continue;
      // Every group has a cell with no other to its left or above it.
      if (
        (index & 63 && this.#isFree(words[at - 1]!)) ||
        (index >= CHUNK_SIZE && this.#isFree(words[at - CHUNK_SIZE]!))
      )
        continue;
      starts.push({ x: left + (index & 63), y: top + (index >> 6) });
    }
    this.work += SCAN_WORK;
    for (const start of starts) {
      const cells = this.#seen.has(start.x, start.y) ? undefined : this.#findLoose(start);
      if (cells) take(cells);
    }
  }

  /** Whether a solid at this place would have support from outside its own piece. */
  isSupportedAt(x: number, y: number): boolean {
    for (let side = 0; side < SIDES.length; side += 2) {
      const next = { x: x + SIDES[side]!, y: y + SIDES[side + 1]! };
      const cell = this.#grid.cellAt(next.x, next.y);
      if (this.#holds(cell, next.x, next.y, next.y > y)) return true;
      if (this.#isFree(cell) && !this.#seen.has(next.x, next.y) && !this.#findLoose(next)) return true;
    }
    return false;
  }

  #isFree(cell: number): boolean {
    return this.#falls[cell & MATERIAL_MASK] === 1 && !(cell & HELD);
  }

  #holds(cell: number, x: number, y: number, isBelow: boolean): boolean {
    const { isSolid, isPowder } = this.#grid.config.catalog;
    if (!isSolid[cell & MATERIAL_MASK])
      return isBelow && isPowder[cell & MATERIAL_MASK] === 1 && isGround(this.#grid, x, y);
    return !(cell & HELD) && (!this.#isFree(cell) || this.#supported.has(x, y));
  }

  #findLoose(start: SandPoint): SandPoint[] | undefined {
    const cells = [start];
    const pending = [start];
    let isSupported = false;
    this.#seen.add(start.x, start.y);
    while (pending.length > 0 && !isSupported) {
      const from = pending.pop()!;
      const isTooFar = Math.max(Math.abs(from.x - start.x), Math.abs(from.y - start.y)) >= MAX_PIECE_SIDE;
      isSupported = isTooFar || cells.length > this.#maxCells;
      for (let side = 0; side < SIDES.length && !isSupported; side += 2) {
        const x = from.x + SIDES[side]!;
        const y = from.y + SIDES[side + 1]!;
        const cell = this.#grid.cellAt(x, y);
        isSupported = this.#holds(cell, x, y, y > from.y);
        if (!this.#isFree(cell) || this.#seen.has(x, y)) continue;
        this.#seen.add(x, y);
        cells.push({ x, y });
        pending.push(cells.at(-1)!);
      }
    }
    this.work += cells.length;
    if (!isSupported) return cells;
    for (const { x, y } of cells) this.#supported.add(x, y);
    return undefined;
  }
}
