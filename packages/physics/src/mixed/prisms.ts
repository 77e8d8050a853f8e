import type { GridStore } from '../grids/store.js';
import { BODY } from '../kernel-records.js';
import type { Geometry, GeometryCache } from '../shapes/geometry-cache.js';
import type { Table } from '../state/table.js';
import type { Settings } from '../world/settings.js';

/** What prisms need of the colliders' store. */
interface Colliders {
  readonly table: Table;
  readonly geometries: GeometryCache;
  readonly grids: GridStore;
  slots(): number[];
  findGeometry(slot: number): Geometry | undefined;
}

/** The 3D geometry of 2D colliders. It is not state: it is built just before the kernel needs it. */
export class Prisms {
  readonly #store: Colliders;
  readonly #held = new Map<number, Geometry>();
  readonly #lacking = new Set<number>();
  /** The context's half thickness when they were built, or 0 outside mixed mode. */
  #builtFor = 0;

  constructor(store: Colliders) {
    this.#store = store;
  }

  /** Call when a collider comes, goes, or changes its shape or thickness. */
  forget(slot: number): void {
    if (this.#builtFor === 0) return;
    const prism = this.#held.get(slot);
    if (prism) this.#store.geometries.release(prism);
    this.#held.delete(slot);
    this.#lacking.add(slot);
  }

  /** Call before a step or a mixed query. */
  build({ mode, halfThickness }: Settings): void {
    const store = this.#store;
    const wanted = mode === 'mixed' ? halfThickness : 0;
    if (wanted !== this.#builtFor) {
      for (const slot of [...this.#held.keys()]) this.forget(slot);
      this.#lacking.clear();
      this.#builtFor = wanted;
      for (const slot of store.slots()) this.forget(slot);
    }
    if (this.#lacking.size === 0) return;
    for (const slot of this.#lacking) {
      const flat = store.findGeometry(slot);
      if (flat?.definition.space.isPlanar) {
        const grid = store.grids.get(flat.gridId);
        const height = store.table.getNumber(slot, BODY.halfThickness) || halfThickness;
        const prism = store.geometries.find('prism', flat.definition, flat.scale, grid, height);
        store.geometries.hold(prism, grid?.cells);
        this.#held.set(slot, prism);
        store.table.setInt(slot, BODY.prismAddress, prism.address);
      }
      this.#lacking.delete(slot);
    }
  }
}
