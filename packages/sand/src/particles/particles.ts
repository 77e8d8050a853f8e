import { type BlockSlot, OrreryError } from '@orrery/runtime/engine';
import { LOOK_MASK } from '../cells/bits.js';
import { clampTo, type SandPoint } from '../cells/rect.js';
import type { Grid } from '../storage/grid.js';

/** Cells in free flight, oldest first. Positions are in cells, and velocities in cells/s. */
export interface SandParticles {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly velocityX: Float64Array;
  readonly velocityY: Float64Array;
  /** Packed, for `SandCell`. */
  readonly cells: Uint32Array;
}

/** Cells/s along either axis, for particles and bodies. */
export const MAX_SPEED = 4096;
export const MAX_PARTICLES = 1_048_576;
const COLUMNS = ['x', 'y', 'velocityX', 'velocityY'] as const;

export const clampSpeed = (speed: number): number => Math.max(-MAX_SPEED, Math.min(MAX_SPEED, speed)) + 0;

export class Particles implements SandParticles {
  count: number = 0;
  x: Float64Array = new Float64Array(0);
  y: Float64Array = new Float64Array(0);
  velocityX: Float64Array = new Float64Array(0);
  velocityY: Float64Array = new Float64Array(0);
  cells: Uint32Array = new Uint32Array(0);
  readonly slot: BlockSlot;

  readonly #grid: Grid;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.slot = grid.cache.add('particles', () =>
      this.count > 0 ? { fields: { ...this.copy() } } : undefined,
    );
  }

  get isFull(): boolean {
    return this.count === MAX_PARTICLES;
  }

  add(operation: string, x: number, y: number, velocityX: number, velocityY: number, cell: number): void {
    if (this.isFull) {
      const problem = `a world holds at most ${MAX_PARTICLES} particles. Throw fewer cells at once.`;
      throw new OrreryError('limit-exceeded', operation, problem);
    }
    if (this.count === this.cells.length) this.load(this, Math.max(64, 2 * this.count));
    const index = this.count++;
    this.x[index] = x;
    this.y[index] = y;
    this.velocityX[index] = clampSpeed(velocityX);
    this.velocityY[index] = clampSpeed(velocityY);
    this.cells[index] = cell & LOOK_MASK;
    this.slot.markChanged();
  }

  /** Lets go of a cell that has no place in the grid, as near to `at` as the bounds allow. */
  drop(operation: string, at: SandPoint, cell: number): void {
    const { x, y } = clampTo(this.#grid.config.extent, at.x, at.y);
    this.add(operation, x + 0.5, y + 0.5, 0, 0, cell);
  }

  copy(): SandParticles {
    const { count } = this;
    return {
      x: this.x.slice(0, count),
      y: this.y.slice(0, count),
      velocityX: this.velocityX.slice(0, count),
      velocityY: this.velocityY.slice(0, count),
      cells: this.cells.slice(0, count),
    };
  }

  dispose(): void {
    this.slot.remove();
    this.count = 0;
    this.load(this.copy());
  }

  /** Takes a copy of every entry of `source`. */
  load(source: SandParticles, capacity: number = source.cells.length): void {
    this.count = source.cells.length;
    for (const name of COLUMNS) {
      const column = new Float64Array(capacity);
      column.set(source[name]);
      this[name] = column;
    }
    const cells = new Uint32Array(capacity);
    cells.set(source.cells);
    this.cells = cells;
  }
}
