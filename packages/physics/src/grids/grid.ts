import { Int3 } from '@orrery/maths';
import type { GridId, Shape } from '../shapes/types.js';
import { type Dimension, present, type Vector } from '../space.js';
import { Handle, type Reference } from '../state/reference.js';
import type { GridState, GridStore } from './store.js';

/**
 * Voxels in 3D, or tiles in 2D. A cell holds a number from 0 to 255, of which 0 is empty and the rest are solid.
 * Arrays of cells are indexed `x + y·width + z·width·height`. An edit wakes whatever rested there, and a
 * checkpoint copies only the runs of 8,192 cells that have changed.
 */
export class Grid<D extends Dimension = '3d'> extends Handle<GridId> {
  readonly #store: GridStore;
  readonly #ref: Reference<GridId>;

  /** @internal */
  constructor(store: GridStore, reference: Reference<GridId>) {
    super(reference);
    this.#store = store;
    this.#ref = reference;
  }

  /** Rises whenever an edit or a restore changes its cells, and never repeats in one grid world. It is not state. */
  get revision(): number {
    return this.#live('revision').revision!;
  }

  /** In cells. */
  get size(): Vector<D> {
    const { space, size } = this.#live('size');
    return present(space, size) as Vector<D>;
  }

  /** In metres. */
  get cellSize(): Vector<D> {
    const { space, cellSize } = this.#live('cellSize');
    return present(space, cellSize) as Vector<D>;
  }

  /** The shape that places this grid in a context. Several colliders may use it. */
  get shape(): Shape<D> {
    return {
      type: this.#live('shape').space.isPlanar ? 'tile-grid' : 'voxel-grid',
      grid: this.id,
    } as Shape<D>;
  }

  getCell(cell: Vector<D>): number {
    const state = this.#live('getCell');
    return state.cells[Int3.toIndex(this.#store.parseCell('getCell', state, cell), state.size)]!;
  }

  /** A copy of them all. */
  getCells(): Uint8Array {
    return this.#live('getCells').cells.slice();
  }

  setCell(cell: Vector<D>, value: number): void {
    this.fillCells(cell, cell, value);
  }

  /** Sets a box of cells, given two opposite corners of it. */
  fillCells(first: Vector<D>, last: Vector<D>, value: number): void {
    this.#run('fillCells', { first, last, value });
  }

  /** Replaces them all. */
  setCells(cells: ArrayLike<number>): void {
    this.#run('setCells', { cells });
  }

  /** Refused while a collider uses it. */
  destroy(): void {
    this.#run('destroyGrid', {});
  }

  #run(type: string, args: object): void {
    this.#store.run(type, { grid: this.#live(type).id, ...args });
  }

  #live(operation: string): GridState {
    return this.#store.get(this.#ref.require(operation).id)!;
  }
}
