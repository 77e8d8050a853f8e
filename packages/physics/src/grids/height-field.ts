import { requireNumber } from '@orrery/runtime/engine';
import type { GridId, Shape } from '../shapes/types.js';
import { Handle, type Reference } from '../state/reference.js';
import { type HeightRegion, parseRegion } from './height-commands.js';
import { heightOf, samplesOf } from './heights.js';
import type { GridState, GridStore } from './store.js';

/**
 * Terrain: a grid of heights, four bytes each. The first sample lies above its collider's origin, columns run along X
 * and rows along Z. Each cell is two triangles, which meet on the line from its +X corner to its +Z corner.
 */
export class HeightField extends Handle<GridId> {
  readonly #store: GridStore;
  readonly #ref: Reference<GridId>;

  /** @internal */
  constructor(store: GridStore, reference: Reference<GridId>) {
    super(reference);
    this.#store = store;
    this.#ref = reference;
  }

  /** Rises whenever an edit or a restore changes it, and never repeats in one grid world. It is not state. */
  get revision(): number {
    return this.#live('revision').revision!;
  }

  get columns(): number {
    return this.#live('columns').size.x;
  }

  get rows(): number {
    return this.#live('rows').size.z;
  }

  /** Metres between samples. */
  get spacing(): { readonly x: number; readonly z: number } {
    const { x, z } = this.#live('spacing').cellSize;
    return { x, z };
  }

  /** The shape that places it in a context. Several colliders may use it. */
  get shape(): Shape {
    return { type: 'height-field', grid: this.#live('shape').id };
  }

  getHeight(column: number, row: number): number {
    return heightOf(this.#sample('getHeight', column, row, 0));
  }

  /** A copy of them all, indexed `column + row·columns`. */
  getHeights(): Float64Array {
    return Float64Array.from(samplesOf(this.#live('getHeights').cells), heightOf);
  }

  /** The surface's height at a point given in metres from the first sample. Undefined outside it, or over a hole. */
  heightAt(x: number, z: number): number | undefined {
    const { size, cellSize } = this.#live('heightAt');
    const u = requireNumber('heightAt', 'x', x) / cellSize.x;
    const v = requireNumber('heightAt', 'z', z) / cellSize.z;
    if (u < 0 || v < 0 || u > size.x - 1 || v > size.z - 1) return undefined;
    const [column, row] = [Math.min(Math.floor(u), size.x - 2), Math.min(Math.floor(v), size.z - 2)];
    if (this.isHole(column, row)) return undefined;
    const [s, t] = [u - column, v - row];
    const [alongX, alongZ] = [this.getHeight(column + 1, row), this.getHeight(column, row + 1)];
    return s + t <= 1
      ? this.getHeight(column, row) * (1 - s - t) + alongX * s + alongZ * t
      : this.getHeight(column + 1, row + 1) * (s + t - 1) + alongX * (1 - t) + alongZ * (1 - s);
  }

  /** Of the cell between this sample and the next column and row. */
  isHole(column: number, row: number): boolean {
    return (this.#sample('isHole', column, row, 1) & 1) !== 0;
  }

  /** 1 for each hole, indexed as the heights are. */
  getHoles(): Uint8Array {
    return Uint8Array.from(samplesOf(this.#live('getHoles').cells), (sample) => sample & 1);
  }

  setHeight(column: number, row: number, height: number): void {
    this.setHeights([height], { column, row });
  }

  /** Replaces a rectangle of heights, row by row, or all of them. What lay on ground that rises is lifted with it. */
  setHeights(heights: ArrayLike<number>, region?: HeightRegion): void {
    const { columns, rows } = this;
    this.#run('setHeights', { heights, region: region ?? { column: 0, row: 0, columns, rows } });
  }

  /** Opens a rectangle of cells, or with `false` closes it again. */
  setHoles(region: HeightRegion, isHole: boolean = true): void {
    this.#run('setHoles', { region, isHole });
  }

  /** Refused while a collider uses it. */
  destroy(): void {
    this.#run('destroyGrid', {});
  }

  #sample(operation: string, column: number, row: number, spare: number): number {
    const grid = this.#live(operation);
    const [{ x, z }] = parseRegion(operation, grid, { column, row }, spare);
    return samplesOf(grid.cells)[x + z * grid.size.x]!;
  }

  #run(type: string, args: object): void {
    this.#store.run(type, { grid: this.#live(type).id, ...args });
  }

  #live(operation: string): GridState {
    return this.#store.get(this.#ref.require(operation).id)!;
  }
}
