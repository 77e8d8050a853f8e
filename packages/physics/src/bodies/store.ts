import type { Vec3 } from '@orrery/maths';
import { type BlockCache, type BlockSlot, type Id, IdPool, OrreryError, show } from '@orrery/runtime/engine';
import type { GridStore } from '../grids/store.js';
import { Prisms } from '../mixed/prisms.js';
import type { Definition } from '../shapes/definition.js';
import { DefinitionTable } from '../shapes/definition-table.js';
import { type Geometry, GeometryCache } from '../shapes/geometry-cache.js';
import { invalid, type Space, spaceOf, type Turn } from '../space.js';
import { BODY_TABLE, INPUTS_CHANGED, PLANAR, PROPERTIES_CHANGED } from '../state/codes.js';
import type { Kernel } from '../state/kernel.js';
import { DERIVED, INPUT, MOTION, PROPERTY } from '../state/layouts.js';
import { SavedTable } from '../state/saved-table.js';
import { Table } from '../state/table.js';
import { Keys } from './keys.js';

/** Names a collider, and its body if it has one. */
export type ColliderId = Id<'ColliderId'>;

/** One collider's stay in a slot. Handles hold it, so they stay dead even if a rewind issues their id again. */
export interface Life {
  /** Both change only when a restore finds its key elsewhere. */
  id: ColliderId;
  slot: number;
  geometry: Geometry;
}

export const IDS_KEY = 'collider-ids';

/** The colliders: their ids, their records and their shapes. */
export class ColliderStore {
  readonly kernel: Kernel;
  readonly table: Table;
  readonly motions: SavedTable;
  readonly inputs: SavedTable;
  readonly properties: SavedTable;
  readonly definitions: DefinitionTable;
  readonly geometries: GeometryCache;
  readonly grids: GridStore;
  readonly keys: Keys;
  readonly prisms: Prisms = new Prisms(this);
  readonly idsSlot: BlockSlot;
  ids: IdPool<ColliderId> = new IdPool();
  readonly lives: (Life | undefined)[] = [];
  /** By the slot of their parent. */
  readonly children: Map<number, Set<number>> = new Map();
  /** The slots whose shape is a grid. */
  readonly gridUsers: Set<number> = new Set();
  count: number = 0;

  constructor(kernel: Kernel, cache: BlockCache, grids: GridStore) {
    this.kernel = kernel;
    this.grids = grids;
    this.table = new Table(kernel, BODY_TABLE);
    this.motions = new SavedTable(this.table, cache, 'bodies', MOTION);
    this.inputs = new SavedTable(this.table, cache, 'body-inputs', INPUT, INPUTS_CHANGED);
    this.properties = new SavedTable(this.table, cache, 'colliders', PROPERTY, PROPERTIES_CHANGED);
    this.definitions = new DefinitionTable(cache);
    this.geometries = new GeometryCache(kernel);
    this.keys = new Keys(cache);
    this.idsSlot = cache.add(IDS_KEY, () => ({ fields: this.ids.save() }));
  }

  find(id: unknown): Life | undefined {
    const life = typeof id === 'number' ? this.lives[IdPool.slotOf(id)] : undefined;
    return life?.id === id ? life : undefined;
  }

  slotOf(operation: string, id: unknown): number {
    const life = this.find(id);
    if (life) return life.slot;
    throw new OrreryError(
      'unknown-collider',
      operation,
      `no collider has the id ${show(id)}. It may have been destroyed.`,
    );
  }

  *slots(): Generator<number> {
    for (const life of this.lives) if (life) yield life.slot;
  }

  is(slot: number, flags: number): boolean {
    return (this.table.getInt(slot, PROPERTY.flags) & flags) !== 0;
  }

  spaceAt(slot: number): Space {
    return spaceOf(this.is(slot, PLANAR));
  }

  definitionAt(slot: number): Definition {
    return this.definitions.at(this.table.getInt(slot, PROPERTY.shape));
  }

  turnAt(slot: number): Turn {
    if (!this.is(slot, PLANAR)) return this.table.getQuat(slot, MOTION.rotation);
    return { x: this.table.getNumber(slot, MOTION.angle), y: 0, z: 0, w: 0 };
  }

  /** The slot of its parent, or -1. */
  parentOf(slot: number): number {
    return this.table.getInt(slot, PROPERTY.parent) - 1;
  }

  /** Checks and builds a shape at a scale, and changes no state. */
  prepareGeometry(operation: string, definition: Definition, scale: Vec3): Geometry {
    const { shape, space } = definition;
    const grid = 'grid' in shape ? this.grids.require(operation, shape.grid) : undefined;
    if (grid && grid.space !== space) throw invalid(operation, `grid ${grid.id} is not a ${shape.type}.`);
    return this.geometries.find(operation, definition, scale, grid);
  }

  /** Returns the slot of a record that has only an id and a shape. */
  add(definition: Definition, geometry: Geometry): number {
    this.table.reserve(this.ids.slotCount + 1);
    const id = this.ids.allocate();
    const slot = IdPool.slotOf(id);
    if (slot === this.table.count) this.table.resize(slot + 1);
    this.table.clear(slot);
    this.table.setNumber(slot, PROPERTY.id, id);
    this.table.setInt(slot, PROPERTY.shape, this.definitions.hold(definition));
    this.table.setVec(slot, PROPERTY.scale, geometry.scale);
    this.setLife(slot, id, geometry);
    this.#markAllChanged(slot);
    return slot;
  }

  /** It must have left the world and its family. */
  remove(slot: number): void {
    this.keys.remove(this.lives[slot]!.id);
    this.ids.free(this.lives[slot]!.id);
    this.definitions.release(this.table.getInt(slot, PROPERTY.shape));
    this.endLife(slot);
    this.table.clear(slot);
    this.#markAllChanged(slot);
  }

  setShape(slot: number, definition: Definition, geometry: Geometry): void {
    this.definitions.release(this.table.getInt(slot, PROPERTY.shape));
    this.table.setInt(slot, PROPERTY.shape, this.definitions.hold(definition));
    this.setGeometry(slot, geometry);
  }

  setGeometry(slot: number, geometry: Geometry): void {
    this.table.setVec(slot, PROPERTY.scale, geometry.scale);
    this.setLife(slot, this.lives[slot]!.id, geometry);
    this.properties.markChanged(slot);
  }

  /** The life in the slot goes on if it has this id. An `heir`, which must have left its own slot, takes its place. */
  setLife(slot: number, id: ColliderId, geometry: Geometry, heir?: Life): void {
    const held = heir ? Object.assign(heir, { id, slot }) : this.find(id);
    this.geometries.hold(geometry, this.grids.get(geometry.gridId)?.cells);
    this.endLife(slot);
    this.lives[slot] = held ?? { id, slot, geometry };
    this.lives[slot].geometry = geometry;
    this.count++;
    if (geometry.gridId !== undefined) this.gridUsers.add(slot);
    this.table.setInt(slot, DERIVED.geometry, geometry.address);
  }

  endLife(slot: number): void {
    this.prisms.forget(slot);
    const life = this.lives[slot];
    if (!life) return;
    this.geometries.release(life.geometry);
    this.gridUsers.delete(slot);
    this.lives[slot] = undefined;
    this.count--;
  }

  /** -1 for none. */
  setParent(slot: number, parent: number): void {
    const former = this.parentOf(slot);
    const siblings = this.children.get(former);
    if (siblings?.delete(slot) && siblings.size === 0) this.children.delete(former);
    this.table.setInt(slot, PROPERTY.parent, parent + 1);
    this.properties.markChanged(slot);
    this.noteParent(slot);
  }

  noteParent(slot: number): void {
    const parent = this.parentOf(slot);
    if (parent >= 0) this.children.set(parent, (this.children.get(parent) ?? new Set<number>()).add(slot));
  }

  /** Has the filters of a collider and its descendants looked at again. */
  disturbFamily(slot: number): void {
    const family = [slot];
    for (const member of family) {
      this.kernel.calls.disturb(member);
      for (const child of this.children.get(member) ?? []) family.push(child);
    }
  }

  #markAllChanged(slot: number): void {
    this.idsSlot.markChanged();
    for (const saved of [this.motions, this.inputs, this.properties]) saved.markChanged(slot);
  }
}
