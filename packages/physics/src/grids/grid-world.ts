import { OrreryError, requireOptions, wrongValue } from '@orrery/runtime/engine';
import type { GridId } from '../shapes/types.js';
import type { Dimension, Vector } from '../space.js';
import { Reference } from '../state/reference.js';
import { Grid } from './grid.js';
import { type HeightFieldOptions, heightCommands } from './height-commands.js';
import { HeightField } from './height-field.js';
import { GridStore } from './store.js';

export interface GridOptions<D extends Dimension = '3d'> {
  /** In cells. */
  readonly size: Vector<D>;
  /** In metres. Default 1. */
  readonly cellSize?: number | Vector<D> | undefined;
  /** A name that no other grid has. It is saved, and ties its handles to it as a collider's does. */
  readonly key?: string | undefined;
  /** Default: all empty. */
  readonly cells?: ArrayLike<number> | undefined;
}

const stores = /* @__PURE__ */ new WeakMap<object, GridStore>();

export function storeOf(operation: string, gridWorld: GridWorld): GridStore {
  const store = stores.get(gridWorld);
  if (!store) throw wrongValue(operation, 'gridWorld', 'a GridWorld', gridWorld);
  store.requireAlive(operation);
  return store;
}

/**
 * Holds voxel grids, tile grids and height fields. It belongs to one context at a time, and while it does, its grids are part of that
 * context's state and its edits are that context's commands.
 */
export class GridWorld {
  readonly #store = new GridStore();

  constructor() {
    stores.set(this, this.#store);
    Object.assign(this.#store.commands, heightCommands(this.#store));
  }

  get isDisposed(): boolean {
    return this.#store.isDisposed;
  }

  createVoxelGrid(options: GridOptions): Grid {
    return this.#create('createVoxelGrid', '3d', options);
  }

  createTileGrid(options: GridOptions<'2d'>): Grid<'2d'> {
    return this.#create('createTileGrid', '2d', options);
  }

  createHeightField(options: HeightFieldOptions): HeightField {
    return this.getHeightField(this.#store.run('createHeightField', options) as GridId)!;
  }

  getHeightField(id: GridId): HeightField | undefined {
    this.#store.requireAlive('getHeightField');
    const entry = this.#store.roster.find(id);
    return entry?.kind
      ? new HeightField(this.#store, new Reference(this.#store, this.#store.roster, entry))
      : undefined;
  }

  getVoxelGrid(id: GridId): Grid | undefined {
    return this.#get('getVoxelGrid', '3d', id);
  }

  getTileGrid(id: GridId): Grid<'2d'> | undefined {
    return this.#get('getTileGrid', '2d', id);
  }

  /** The id of the grid that has this key. */
  findId(key: string): GridId | undefined {
    this.#store.requireAlive('findId');
    return this.#store.roster.findKey(key)?.id;
  }

  /** Refused while it belongs to a context. Calling it again does nothing. */
  dispose(): void {
    if (this.#store.owner) {
      throw new OrreryError('in-use', 'dispose', 'this grid world belongs to a context. Dispose that first.');
    }
    this.#store.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #create<D extends Dimension>(operation: string, dimension: D, options: GridOptions<D>): Grid<D> {
    requireOptions(operation, options, ['size', 'cellSize', 'cells', 'key']);
    return this.#get(
      operation,
      dimension,
      this.#store.run('createGrid', { dimension, ...options }) as GridId,
    )!;
  }

  #get<D extends Dimension>(operation: string, dimension: D, id: GridId): Grid<D> | undefined {
    this.#store.requireAlive(operation);
    const entry = this.#store.roster.find(id);
    return entry?.space.dimension === dimension && !entry.kind
      ? new Grid(this.#store, new Reference(this.#store, this.#store.roster, entry))
      : undefined;
  }
}
