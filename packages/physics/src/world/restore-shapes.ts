// Geometry and the lists of children are not saved. A restore works them out again, for the colliders that differ.
import { Vec3 } from '@orrery/maths';
import { isOrreryError } from '@orrery/runtime';
import { badCheckpoint, type LiveIds, restate } from '@orrery/runtime/engine';
import type { ColliderStore } from '../bodies/store.js';
import { type GridRestore, shapeTypeOf } from '../grids/store.js';
import { BODY } from '../kernel-records.js';
import { parseScale } from '../shapes/definition.js';
import type { SavedDefinitions } from '../shapes/definition-table.js';
import type { Geometry } from '../shapes/geometry-cache.js';
import { present } from '../space.js';
import { PLANAR } from '../state/codes.js';
import { CHUNK, type SavedChunks } from '../state/saved-table.js';

interface SavedColliders {
  readonly properties: SavedChunks;
  readonly ids: LiveIds;
  readonly definitions: SavedDefinitions;
  readonly grids: GridRestore;
}

interface ShapesPlan {
  /** Before the grids and the records are loaded. */
  release(): void;
  /** After that. */
  hold(): void;
}

/** Adds the slots of a changed chunk whose collider, shape or parent differs from the saved one. */
function addChanged(
  colliders: ColliderStore,
  saved: SavedColliders,
  start: number,
  end: number,
  slots: Set<number>,
): void {
  const { table } = colliders;
  const { properties, definitions } = saved;
  const sharedEnd = Math.max(start, Math.min(end, table.count, properties.count));
  for (let slot = sharedEnd; slot < end; slot++) slots.add(slot);
  if (sharedEnd === start) return;
  const [ids, shapes, parents, scales, thicknesses] = ['id', 'shape', 'parent', 'scale', 'halfThickness'].map(
    (name) => properties.columnOf(start, name),
  );
  for (let slot = start; slot < sharedEnd; slot++) {
    const at = slot % CHUNK;
    const shape = table.getInt(slot, BODY.shape);
    const scale = table.getVec(slot, BODY.scale);
    const isSame =
      ids![at] === colliders.idAt(slot) &&
      shapes![at] === shape &&
      parents![at] === table.getInt(slot, BODY.parent) &&
      thicknesses![at] === table.getNumber(slot, BODY.halfThickness) &&
      scales![3 * at] === scale.x &&
      scales![3 * at + 1] === scale.y &&
      scales![3 * at + 2] === scale.z;
    if (!isSame || definitions.isDisplaced(shape)) slots.add(slot);
  }
}

function slotsToLoad(colliders: ColliderStore, saved: SavedColliders, isWhole: boolean): number[] {
  const { table } = colliders;
  const count = Math.max(table.count, saved.properties.count);
  if (!isWhole) {
    const slots = new Set<number>(saved.grids.isSameSet ? [] : colliders.gridUsers);
    saved.properties.forEachChange(count, (start, end) => addChanged(colliders, saved, start, end, slots));
    const displaced = [...slots].filter(
      (slot) => colliders.findGeometry(slot) && saved.definitions.isDisplaced(table.getInt(slot, BODY.shape)),
    );
    // Otherwise an unchanged chunk has come to mean other shapes, as an edited checkpoint can make it.
    if (displaced.length === saved.definitions.displacedUsers) return [...slots];
  }
  return Array.from({ length: count }, (_, slot) => slot);
}

function geometryFor(colliders: ColliderStore, saved: SavedColliders, slot: number): Geometry {
  const { properties } = saved;
  const operation = `collider ${slot}`;
  const definition = saved.definitions.at(properties.read(slot, 'shape'));
  if (definition?.space.isPlanar !== ((properties.read(slot, 'flags') & PLANAR) !== 0))
    throw badCheckpoint(`${operation} has no shape`);
  const { shape, space, key } = definition;
  const scale = Vec3.create(...properties.readAll(slot, BODY, 'scale'));
  const held = colliders.findGeometry(slot);
  if (held?.definition.key === key && held.gridId === undefined && Vec3.equals(held.scale, scale))
    return held;
  const grid = 'grid' in shape ? saved.grids.grids.get(shape.grid) : undefined;
  if ('grid' in shape && (!grid || shapeTypeOf(grid) !== shape.type))
    throw badCheckpoint(`the grid of ${operation} is missing`);
  try {
    const checked = parseScale(operation, space, present(space, scale));
    return colliders.geometries.find(operation, definition, checked, grid);
  } catch (error) {
    throw isOrreryError(error) && error.code !== 'limit-exceeded'
      ? restate(error, { code: 'invalid-argument', within: operation })
      : error;
  }
}

/** `isWhole` is for a checkpoint from elsewhere, all of whose colliders are checked. */
export function planShapes(colliders: ColliderStore, saved: SavedColliders, isWhole: boolean): ShapesPlan {
  const { properties, ids, definitions } = saved;
  if (properties.changed.length === 0 && saved.grids.isSameSet && definitions.isSame)
    return { release() {}, hold() {} };
  const slots = slotsToLoad(colliders, saved, isWhole);
  if (slots.length > 0) colliders.geometries.trim();
  const geometries = new Map<number, Geometry>();
  for (const slot of slots)
    if (ids.idAt(slot) !== undefined) geometries.set(slot, geometryFor(colliders, saved, slot));
  const coming = [...geometries.keys()].map((slot) => properties.read(slot, 'shape'));
  if (isWhole) {
    const used = new Set(coming);
    for (const index of definitions.loaded)
      if (!used.has(index)) throw badCheckpoint(`no collider has shape ${index}`);
  }
  return {
    release() {
      const present = slots.filter((slot) => colliders.findGeometry(slot));
      definitions.load(
        present.map((slot) => colliders.table.getInt(slot, BODY.shape)),
        coming,
      );
      for (const slot of present) {
        colliders.forgetParent(slot);
        // A grid's geometry takes its cells when it is first held.
        colliders.releaseGeometry(slot);
      }
    },
    hold() {
      for (const [slot, geometry] of geometries) {
        colliders.holdGeometry(slot, geometry);
        colliders.noteParent(slot);
      }
    },
  };
}
