import type { Vec3 } from '@orrery/maths';
import { type BlockCache, type Id, invalidArgument, TeleportCounts } from '@orrery/runtime/engine';
import { type GridStore, shapeTypeOf } from '../grids/store.js';
import { BODY } from '../kernel-records.js';
import { decodeMaterial, type Material } from '../materials.js';
import { Prisms } from '../mixed/prisms.js';
import type { Definition } from '../shapes/definition.js';
import { DefinitionTable } from '../shapes/definition-table.js';
import { type Geometry, GeometryCache } from '../shapes/geometry-cache.js';
import { type Space, spaceOf, type Turn } from '../space.js';
import {
  ANY_MOTION,
  ATTACHED,
  BODY_TABLE,
  INPUTS_CHANGED,
  PLANAR,
  PROPERTIES_CHANGED,
} from '../state/codes.js';
import type { Kernel } from '../state/kernel.js';
import type { Field } from '../state/layout.js';
import { type Entry, type Form, Roster } from '../state/roster.js';
import { SavedTable } from '../state/saved-table.js';
import { List, Table } from '../state/table.js';
import { Timetable } from '../state/timetable.js';
import { Attachments } from './attachments.js';

/** Names a collider, and its body if it has one. */
export type ColliderId = Id<'ColliderId'>;

/** Newtons through the centre of mass, and newton metres. */
export interface Load {
  readonly force: Vec3;
  readonly torque: Vec3;
}

/** A pose to travel to. What is left out stays as it is. */
export interface Move {
  readonly position: Vec3 | undefined;
  readonly turn: Turn | undefined;
}

/** With its shape and its parent, what a collider's identity follows from. Never change this list. */
const createdAs = (): Field[] =>
  [
    [BODY.position, BODY.rotation, BODY.angle, BODY.linearVelocity, BODY.angularVelocity],
    [BODY.flags, BODY.layer, BODY.ignoredLayerMask, { ...BODY.material, length: 5 }, BODY.scale],
    [BODY.mass, BODY.density, BODY.centerOfMassOffset, BODY.gravity, BODY.gravityScale],
    [BODY.linearDamping, BODY.angularDamping, BODY.dragArea],
    [BODY.elevation, BODY.halfThickness],
  ].flat();

export function formOf(flags: number): Form {
  return { space: spaceOf((flags & PLANAR) !== 0), kind: flags & ATTACHED ? 2 : flags & ANY_MOTION ? 1 : 0 };
}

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
  readonly roster: Roster<ColliderId>;
  readonly loads: Timetable<ColliderId, Load>;
  readonly moves: Timetable<ColliderId, Move>;
  readonly prisms: Prisms = new Prisms(this);
  readonly teleports: TeleportCounts = new TeleportCounts();
  readonly attachments: Attachments = new Attachments(this);
  /** By the slot of their parent. */
  readonly children: Map<number, Set<number>> = new Map();
  /** The slots whose shape is a grid. */
  readonly gridUsers: Set<number> = new Set();
  readonly #geometryBySlot: (Geometry | undefined)[] = [];

  constructor(kernel: Kernel, cache: BlockCache, grids: GridStore) {
    this.kernel = kernel;
    this.grids = grids;
    this.table = new Table(kernel, BODY_TABLE);
    this.motions = new SavedTable(this.table, cache, 'bodies', BODY);
    this.inputs = new SavedTable(this.table, cache, 'body-inputs', BODY, INPUTS_CHANGED);
    this.properties = new SavedTable(this.table, cache, 'colliders', BODY, PROPERTIES_CHANGED);
    this.definitions = new DefinitionTable(cache);
    this.geometries = new GeometryCache(kernel);
    this.loads = new Timetable(cache, 'body-loads');
    this.moves = new Timetable(cache, 'body-moves');
    this.roster = new Roster(cache, 'collider');
  }

  find(id: unknown): Entry<ColliderId> | undefined {
    return this.roster.find(id);
  }

  slotOf(operation: string, id: unknown): number {
    return this.roster.require(operation, id).slot;
  }

  slots(): number[] {
    return this.roster.list().map(({ slot }) => slot);
  }

  idAt(slot: number): ColliderId {
    return this.table.getNumber(slot, BODY.id) as ColliderId;
  }

  /** Undefined for a free slot. */
  findGeometry(slot: number): Geometry | undefined {
    return this.#geometryBySlot[slot];
  }

  geometryAt(slot: number): Geometry {
    return this.#geometryBySlot[slot]!;
  }

  is(slot: number, flags: number): boolean {
    return (this.table.getInt(slot, BODY.flags) & flags) !== 0;
  }

  /** An attachment has a role for the kernel's sake, but no body of its own. */
  hasBody(slot: number): boolean {
    return this.is(slot, ANY_MOTION) && !this.is(slot, ATTACHED);
  }

  /** The slots of those that it is in contact with, or for a trigger that overlap it, in order. */
  touching(slot: number): number[] {
    const { calls, heap } = this.kernel;
    calls.listTouching(slot);
    const list = new List(this.kernel, calls.touchingAddress());
    return [...heap.i32.subarray(list.addressOf(0) >> 2, list.addressOf(list.count) >> 2)].sort(
      (a, b) => a - b,
    );
  }

  /** After a new pose or shape. */
  place(slot: number): void {
    this.kernel.calls.place(slot);
    this.attachments.align(slot);
  }

  spaceAt(slot: number): Space {
    return spaceOf(this.is(slot, PLANAR));
  }

  definitionAt(slot: number): Definition {
    return this.definitions.at(this.table.getInt(slot, BODY.shape));
  }

  materialAt(slot: number): Material {
    return decodeMaterial(this.table.getNumbers(slot, BODY.material));
  }

  turnAt(slot: number): Turn {
    if (!this.is(slot, PLANAR)) return this.table.getQuat(slot, BODY.rotation);
    return { x: this.table.getNumber(slot, BODY.angle), y: 0, z: 0, w: 0 };
  }

  /** The slot of its parent, or -1. */
  parentOf(slot: number): number {
    return this.table.getInt(slot, BODY.parent) - 1;
  }

  /** Checks and builds a shape at a scale, and changes no state. */
  prepareGeometry(operation: string, definition: Definition, scale: Vec3): Geometry {
    const { shape } = definition;
    const grid = 'grid' in shape ? this.grids.require(operation, shape.grid) : undefined;
    if (grid && shapeTypeOf(grid) !== shape.type)
      throw invalidArgument(operation, `grid ${grid.id} is not a ${shape.type}.`);
    return this.geometries.find(operation, definition, scale, grid);
  }

  /** `fill` gets a record that has only an id, its flags and a shape. It returns any more that the collider was created as. */
  add(
    { flags, key, frame }: { flags: number; key: string | undefined; frame: number },
    definition: Definition,
    geometry: Geometry,
    fill: (slot: number) => unknown,
  ): Entry<ColliderId> {
    const { table, roster } = this;
    table.reserve(roster.slotCount + 1);
    return roster.add(formOf(flags), key, frame, (slot, id) => {
      if (slot === table.count) table.resize(slot + 1);
      table.clear(slot);
      table.setNumber(slot, BODY.id, id);
      table.setInt(slot, BODY.flags, flags);
      table.setInt(slot, BODY.shape, this.definitions.hold(definition));
      this.setGeometry(slot, geometry);
      this.#markAllChanged(slot);
      const more = fill(slot);
      return [
        definition.key,
        new Float64Array(table.getNumbers(slot, ...createdAs())),
        roster.at(this.parentOf(slot))?.identity,
        more,
      ];
    });
  }

  /** It must have left the world and its family. */
  remove(slot: number): void {
    this.roster.remove(slot);
    this.definitions.release(this.table.getInt(slot, BODY.shape));
    this.releaseGeometry(slot);
    this.table.clear(slot);
    this.#markAllChanged(slot);
  }

  setShape(slot: number, definition: Definition, geometry: Geometry): void {
    this.definitions.release(this.table.getInt(slot, BODY.shape));
    this.table.setInt(slot, BODY.shape, this.definitions.hold(definition));
    this.setGeometry(slot, geometry);
  }

  setGeometry(slot: number, geometry: Geometry): void {
    this.table.setVec(slot, BODY.scale, geometry.scale);
    this.holdGeometry(slot, geometry);
    this.properties.markChanged(slot);
  }

  /** Changes nothing that is saved. */
  holdGeometry(slot: number, geometry: Geometry): void {
    this.geometries.hold(geometry, this.grids.get(geometry.gridId)?.cells);
    this.releaseGeometry(slot);
    this.#geometryBySlot[slot] = geometry;
    if (geometry.gridId !== undefined) this.gridUsers.add(slot);
    this.table.setInt(slot, BODY.geometryAddress, geometry.address);
  }

  releaseGeometry(slot: number): void {
    this.prisms.forget(slot);
    const geometry = this.#geometryBySlot[slot];
    if (geometry) this.geometries.release(geometry);
    this.gridUsers.delete(slot);
    this.#geometryBySlot[slot] = undefined;
  }

  /** -1 for none. */
  setParent(slot: number, parent: number): void {
    this.forgetParent(slot);
    this.table.setInt(slot, BODY.parent, parent + 1);
    this.properties.markChanged(slot);
    this.noteParent(slot);
  }

  forgetParent(slot: number): void {
    const former = this.parentOf(slot);
    const siblings = this.children.get(former);
    if (siblings?.delete(slot) && siblings.size === 0) this.children.delete(former);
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
    for (const saved of [this.motions, this.inputs, this.properties]) saved.markChanged(slot);
  }
}
