import { ChunkQueue } from '../storage/chunk-queue.js';
import type { Grid } from '../storage/grid.js';
import { LEVELLING_BUDGET, Leveller } from './leveller.js';

/** The chunks in which liquid has stirred, and their turn to be levelled. */
export class Pools {
  readonly queue: ChunkQueue;
  readonly #grid: Grid;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.queue = new ChunkQueue((read) => grid.cache.add('pools', read));
  }

  level(step: number): void {
    if (this.queue.isEmpty) return;
    const { config } = this.#grid;
    const leveller = new Leveller(this.#grid, config.catalog.materials, config.seedAt(step));
    this.queue.serve(LEVELLING_BUDGET, (chunk, left) => leveller.levelChunk(chunk, left));
  }
}
