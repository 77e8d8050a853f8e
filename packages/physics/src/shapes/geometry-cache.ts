import type { Vec3 } from '@orrery/maths';
import type { GridState } from '../grids/store.js';
import { extrude } from '../mixed/extrude.js';
import type { Kernel } from '../state/kernel.js';
import type { Definition } from './definition.js';
import type { Moments } from './moments.js';
import { boundsOf, buildGrid, buildHeightField, buildSolid } from './solid.js';
import type { GridId } from './types.js';
import { type Written, writeGeometry } from './write-geometry.js';

/** A definition at one scale, ready for the kernel. It is worked out from state, and is not state itself. */
export interface Geometry extends Written {
  readonly key: string;
  readonly definition: Definition;
  readonly scale: Vec3;
  readonly moments: Moments;
  /** Metres from its origin to its farthest point. */
  readonly reach: number;
  /** Its AABB in its own frame. */
  readonly bounds: { readonly centre: Vec3; readonly half: Vec3 };
  readonly gridId: GridId | undefined;
  readonly bytes: number;
  users: number;
}

// Unused geometry stays for a while, because queries repeat their shapes and rollbacks bring colliders back.
const MAX_IDLE_COUNT = 64;
const MAX_IDLE_BYTES = 2 ** 22;

export class GeometryCache {
  readonly #kernel: Kernel;
  readonly #byKey = new Map<string, Geometry>();
  /** Oldest first. */
  readonly #idle = new Set<Geometry>();
  readonly #grids = new Set<Geometry>();
  #idleBytes = 0;

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
  }

  /** The result stays valid until the next `trim`, or for as long as it is held. With a `height`, it is a prism. */
  find(
    operation: string,
    definition: Definition,
    scale: Vec3,
    grid?: GridState,
    height: number = 0,
  ): Geometry {
    const { space, shape } = definition;
    const form = grid ? JSON.stringify([grid.size, grid.cellSize, grid.heightRange]) : '';
    const key = `${definition.key} ${scale.x} ${scale.y} ${scale.z} ${form} ${height}`;
    const known = this.#byKey.get(key);
    if (known) return known;
    const plain = grid?.heightRange
      ? buildHeightField(operation, space, grid.size, grid.cellSize, grid.heightRange, scale)
      : grid
        ? buildGrid(operation, space, grid.size, grid.cellSize, scale)
        : buildSolid(operation, space, shape, scale);
    const solid = height > 0 ? extrude(plain, height) : plain;
    const { heap } = this.#kernel;
    const before = heap.usedBytes;
    const written = writeGeometry(operation, this.#kernel, solid);
    const bytes = heap.usedBytes - before;
    const { moments, reach } = solid;
    const geometry = {
      ...written,
      key,
      definition,
      scale,
      moments,
      reach,
      bounds: boundsOf(solid),
      gridId: grid?.id,
      bytes,
      users: 0,
    };
    this.#byKey.set(key, geometry);
    this.#setIdle(geometry, true);
    return geometry;
  }

  /** `cells` are those of the grid that it stands for, if any. */
  hold(geometry: Geometry, cells: Uint8Array | undefined): void {
    if (geometry.users++ > 0) return;
    this.#setIdle(geometry, false);
    if (!cells) return;
    this.#grids.add(geometry);
    this.#kernel.heap.u8.set(cells, geometry.itemsAddress);
  }

  release(geometry: Geometry): void {
    if (--geometry.users > 0) return;
    this.#grids.delete(geometry);
    this.#setIdle(geometry, true);
  }

  /** Copies a range of a grid's cells to the geometry that is in use. */
  mirrorCells(grid: GridState, start: number, end: number): void {
    for (const { gridId, itemsAddress } of this.#grids) {
      if (gridId === grid.id) this.#kernel.heap.u8.set(grid.cells.subarray(start, end), itemsAddress + start);
    }
  }

  /** Frees the oldest unused geometry. The newest is spared, however large, as it may be a query's. */
  trim(): void {
    for (const geometry of this.#idle) {
      if (this.#idle.size === 1 || (this.#idle.size <= MAX_IDLE_COUNT && this.#idleBytes <= MAX_IDLE_BYTES))
        return;
      this.#setIdle(geometry, false);
      this.#byKey.delete(geometry.key);
      for (const address of geometry.allocations) this.#kernel.heap.free(address);
    }
  }

  #setIdle(geometry: Geometry, isIdle: boolean): void {
    if (isIdle) this.#idle.add(geometry);
    else this.#idle.delete(geometry);
    this.#idleBytes += isIdle ? geometry.bytes : -geometry.bytes;
  }
}
