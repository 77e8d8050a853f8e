// Liquid pressure. No cell can know the level of a far vessel, so each pool that has stirred is searched whole, and
// cells go from where its head is highest to where it is lowest. They go at the rate of Torricelli's law,
//
//   cells a step = aperture · √(2·g·Δhead)
//
// through the narrowest opening on the way. Each move lowers the potential energy, so levelling comes to an end.
import { Random } from '@orrery/maths';
import { CHUNK_SIZE, FALLING, LOOK_MASK, MATERIAL_MASK } from '../cells/bits.js';
import type { SandPoint } from '../cells/rect.js';
import type { SandMaterial } from '../materials/material.js';
import { CellSet } from '../storage/marks.js';
import { Pool, type PoolCell, type PoolCells } from './pool.js';

/** Work for each step. A unit is about the time of looking at one cell. */
export const LEVELLING_BUDGET = 32_768;
const RUN_WORK = 32;
const TOP_WORK = 16;
const POOL_WORK = 256;
/** Looking through a chunk for pools is cheap, and goes on past the budget, up to this many in a step. */
const MAX_SCANS = 32;
/** √(2·g) in cells and steps, times the usual discharge coefficient of 0.6, for a liquid as runny as water. */
const DISCHARGE = 0.32;
const WATER_SPREAD = 8;
/** The least difference of head that moves a cell. */
const MIN_HEAD = 0.75;
/** The deepest layer of lighter things that a pool lifts. */
const MAX_LOAD = 256;

/** A place that a cell could leave or enter. */
interface Surface extends PoolCell {
  /** Its height with the weight that lies on it, in cells of the pool's liquid. */
  readonly head: number;
  /** The row of the first cell above it that does not float on the pool. */
  readonly end: number;
  /** Breaks ties, so that no side is favoured. */
  readonly lot: number;
}

/** Levels the pools of one step. */
export class Leveller {
  readonly #cells: PoolCells;
  readonly #materials: readonly SandMaterial[];
  readonly #seed: number;
  /** By material. Only liquids have one. */
  readonly #seen: (CellSet | undefined)[];
  #scans = 0;

  constructor(cells: PoolCells, materials: readonly SandMaterial[], seed: number) {
    this.#cells = cells;
    this.#materials = materials;
    this.#seed = seed;
    this.#seen = materials.map(({ kind }) => (kind === 'liquid' ? new CellSet() : undefined));
  }

  /** Levels every pool that reaches into a chunk, and returns the work. Undefined if that needs more than is `left`. */
  levelChunk(chunk: SandPoint, left: number): number | undefined {
    if (this.#scans++ >= MAX_SCANS) return undefined;
    const cells = this.#cells;
    const first = chunk.x * CHUNK_SIZE;
    let work = 0;
    for (let y = chunk.y * CHUNK_SIZE; y < (chunk.y + 1) * CHUNK_SIZE; y++) {
      let start = cells.locate(first, y);
      let { words } = cells;
      for (let column = 0, last = 0; column < CHUNK_SIZE; column++) {
        const kind = words[start + column]! & (MATERIAL_MASK | FALLING);
        if (kind === last) continue;
        last = kind;
        const seen = kind & FALLING ? undefined : this.#seen[kind];
        if (!seen || seen.has(first + column, y) || this.#isSpeck(first + column, y, kind)) continue;
        if (left <= 0) return undefined;
        work += this.#level(new Pool(cells, first + column, y, seen), this.#materials[kind]!);
        start = cells.locate(first, y);
        ({ words } = cells);
      }
    }
    return work;
  }

  /** Spray and mixtures are full of runs that are too short to join two vessels, and no search starts from those. */
  #isSpeck(x: number, y: number, kind: number): boolean {
    const matches = (dx: number, dy: number): boolean =>
      (this.#cells.cellAt(x + dx, y + dy) & (MATERIAL_MASK | FALLING)) === kind;
    return !(matches(1, 0) && matches(2, 0)) && !(matches(0, 1) && matches(0, 2));
  }

  #level(pool: Pool, liquid: SandMaterial): number {
    const work = POOL_WORK + RUN_WORK * pool.runCount + TOP_WORK * pool.tops.length;
    const sources = pool.tops.map((top) => this.#weigh(top, liquid));
    const sinks = sources.filter(({ x, end }) => this.#isAir(x, end));
    if (sinks.length === 0) return work;
    sources.sort((a, b) => b.head - a.head || a.lot - b.lot);
    sinks.sort((a, b) => a.head - b.head || a.lot - b.lot);
    // A cell lands on top of its sink.
    const fallOf = (index: number): number => sources[index]!.head - sinks[index]!.head - 1;
    if (fallOf(0) < MIN_HEAD) return work;
    // A large pool is searched less often, and moves more each time.
    const steps = Math.max(1, work / LEVELLING_BUDGET);
    const speed = (DISCHARGE * Math.sqrt(fallOf(0)) * liquid.spread) / WATER_SPREAD;
    const count = Math.min(
      sinks.length,
      Math.ceil(pool.apertureBetween(sources[0]!, sinks[0]!) * speed * steps),
    );
    for (let index = 0; index < count && fallOf(index) >= MIN_HEAD; index++)
      this.#move(sources[index]!, sinks[index]!);
    return work;
  }

  #materialAt(x: number, y: number): SandMaterial {
    return this.#materials[this.#cells.cellAt(x, y) & MATERIAL_MASK]!;
  }

  #isAir(x: number, y: number): boolean {
    const { kind } = this.#materialAt(x, y);
    return kind === 'empty' || kind === 'gas';
  }

  #weigh({ x, y, run }: PoolCell, liquid: SandMaterial): Surface {
    let load = 0;
    let end = y - 1;
    for (; end > y - MAX_LOAD; end--) {
      const { kind, density } = this.#materialAt(x, end);
      if ((kind !== 'liquid' && kind !== 'powder') || density >= liquid.density) break;
      load += density;
    }
    return { x, y, run, end, head: load / liquid.density - y, lot: Random.uint32At(this.#seed, x, y) };
  }

  /** What floats on the sink rises by a cell, and the air above that takes the source's place. */
  #move(source: Surface, { x, y, end }: Surface): void {
    const cells = this.#cells;
    const air = cells.cellAt(x, end) & LOOK_MASK;
    for (let row = end; row < y - 1; row++) cells.put(x, row, cells.cellAt(x, row + 1) & LOOK_MASK);
    cells.put(x, y - 1, cells.cellAt(source.x, source.y) & LOOK_MASK);
    cells.put(source.x, source.y, air);
  }
}
