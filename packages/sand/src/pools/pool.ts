import { FALLING, MATERIAL_MASK } from '../cells/bits.js';
import type { CellSet } from '../storage/marks.js';

/** What levelling needs of the grid. */
export interface PoolCells {
  readonly words: ArrayLike<number>;
  /** A cell's index in `words`. The rest of its chunk's row lies beside it. */
  locate(x: number, y: number): number;
  cellAt(x: number, y: number): number;
  put(x: number, y: number, cell: number): void;
}

/** A place on a pool, and the run that holds it. */
export interface PoolCell {
  readonly x: number;
  readonly y: number;
  readonly run: number;
}

/** About half a million cells. A larger pool is levelled a part at a time. */
const MAX_RUNS = 16_384;
/** No opening counts as wider. */
const MAX_APERTURE = 12;
const POOL_MASK = MATERIAL_MASK | FALLING;

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** The joined cells of one liquid that are not falling, found by a breadth-first search over runs of up to 32. */
export class Pool {
  /** Its cells that have something else above them. */
  readonly tops: PoolCell[] = [];
  // By run: the multiple of 32 at which its word begins, its row, its cells as bits, and the run that led to it.
  readonly #xs: number[] = [];
  readonly #ys: number[] = [];
  readonly #bits: number[] = [];
  readonly #parents: number[] = [];
  readonly #cells: PoolCells;
  readonly #material: number;
  readonly #seen: CellSet;

  /** `seen` has the cells of this material that earlier pools hold, and takes this one's. */
  constructor(cells: PoolCells, startX: number, startY: number, seen: CellSet) {
    this.#cells = cells;
    this.#material = cells.cellAt(startX, startY) & MATERIAL_MASK;
    this.#seen = seen;
    this.#spread(startX & -32, startY, 1 << (startX & 31), -1);
    for (let run = 0; run < this.#bits.length && run < MAX_RUNS; run++) {
      const x = this.#xs[run]!;
      const y = this.#ys[run]!;
      const bits = this.#bits[run]!;
      for (let open = bits & ~this.#spread(x, y - 1, bits, run); open !== 0; open &= open - 1)
        this.tops.push({ x: x + lowestBit(open), y, run });
      this.#spread(x, y + 1, bits, run);
      if (bits & 1) this.#spread(x - 32, y, 1 << 31, run);
      if (bits < 0) this.#spread(x + 32, y, 1, run);
    }
  }

  get runCount(): number {
    return this.#bits.length;
  }

  /** The width of the narrowest opening on the way between two of its cells. */
  apertureBetween(from: PoolCell, to: PoolCell): number {
    const [up, down] = [[from.run], [to.run]];
    while (up.at(-1) !== down.at(-1)) {
      const later = up.at(-1)! > down.at(-1)! ? up : down;
      later.push(this.#parents[later.at(-1)!]!);
    }
    const path = [...up, ...down.reverse().slice(1)];
    let aperture = MAX_APERTURE;
    let { x } = from;
    for (const [index, run] of path.entries()) {
      const y = this.#ys[run]!;
      const next = path[index + 1];
      const exit = next === undefined ? to.x : this.#exitOf(run, next, x);
      for (; x !== exit; x += Math.sign(exit - x)) aperture = this.#thickness(x, y, 0, 1, aperture);
      // The ends are left out, since a ripple there is no opening.
      if (index > 0 && index < path.length - 1) aperture = this.#thickness(x, y, 1, 0, aperture);
    }
    return aperture;
  }

  /** The column nearest to `x` at which one run is left for the next. */
  #exitOf(run: number, next: number, x: number): number {
    const shared =
      this.#ys[run] === this.#ys[next] ? this.#bits[next]! : this.#bits[run]! & this.#bits[next]!;
    const left = this.#xs[next]!;
    return Math.max(left + lowestBit(shared), Math.min(left + 31 - Math.clz32(shared), x));
  }

  /** How many of its cells lie in a line through one of them, up to `limit`. */
  #thickness(x: number, y: number, dx: number, dy: number, limit: number): number {
    let count = 1;
    for (let side = -1; side <= 1; side += 2) {
      for (let i = side; count < limit && this.#seen.has(x + i * dx, y + i * dy); i += side) count++;
    }
    return count;
  }

  /** Adds the runs of a word that meet `wanted`, and returns those of its bits that are the pool's. */
  #spread(x: number, y: number, wanted: number, parent: number): number {
    const seen = this.#seen.wordAt(x, y);
    if ((wanted & ~seen) === 0) return wanted;
    const start = this.#cells.locate(x, y);
    const { words } = this.#cells;
    const material = this.#material;
    let liquid = 0;
    for (let i = 0; i < 32; i++) liquid |= ((((words[start + i]! & POOL_MASK) ^ material) - 1) >>> 31) << i;
    for (let rest = liquid & ~seen; rest & wanted; ) {
      // Adding the lowest bit carries through the lowest run.
      const run = rest & ~((rest + (rest & -rest)) | 0);
      rest &= ~run;
      if (!(run & wanted)) continue;
      this.#seen.addWord(x, y, run);
      this.#xs.push(x);
      this.#ys.push(y);
      this.#bits.push(run);
      this.#parents.push(parent);
    }
    return wanted & liquid;
  }
}
