import { OrreryError } from '@orrery/runtime/engine';
import type { FieldSchema } from '../definitions/schema.js';
import type { ComponentStore } from '../storage/component-store.js';
import type { Presence } from '../storage/presence.js';
import type { ValueChange } from '../storage/watchers.js';
import { isGiven, type Row, valueInRow } from '../values/rows.js';
import type { World } from '../world.js';
import { keepTransientValues } from './transient-undo.js';

export function updateGroups({ groups }: Presence, slot: number): void {
  for (let i = 0; i < groups.length; i++) groups[i]!.update(slot);
}

/** Refuses a row whose primary key another entity holds. `slot` is -1 for an entity that is yet to be made. */
export function requireFreeKeys(
  operation: string,
  world: World,
  store: ComponentStore,
  slot: number,
  row: Row,
): void {
  for (const index of store.indexes) {
    const { field } = index;
    if (!index.isUnique || (slot >= 0 && store.has(slot) && !isGiven(field, row))) continue;
    const owner = index.ownerOf(index.keyInRow(row));
    if (owner === undefined || owner === slot) continue;
    const key = `${isGiven(field, row) ? '' : 'default '}${field.name} ${JSON.stringify(valueInRow(field, row))}`;
    const problem = `entity ${world.entities.entityAt(owner)} has the ${key} already. Give each entity its own.`;
    throw new OrreryError('duplicate', operation, problem);
  }
}

function announceChange(
  world: World,
  store: ComponentStore,
  slot: number,
  field: FieldSchema,
  oldValue: unknown,
): void {
  const watchers = store.watchers[field.index];
  if (!watchers) return;
  const entity = world.entities.entityAt(slot);
  for (const collector of watchers.collectors) collector.collect(entity);
  if (watchers.listeners.isEmpty) return;
  const newValue = store.read(slot, field);
  const change = { component: store.schema.token, field: field.token, entity, oldValue, newValue };
  world.events.push(watchers.listeners, (listener) => listener(change as ValueChange<never, never>));
}

/** Tells the watchers of its fields that a slot has gained a component. */
export function announceFirstValues(world: World, store: ComponentStore, slot: number): void {
  if (store.watchers.length === 0) return;
  for (const field of store.schema.fields) announceChange(world, store, slot, field, undefined);
}

function updateFields(world: World, store: ComponentStore, slot: number, row: Row): void {
  const { fields } = store.schema;
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i]!;
    if (!isGiven(field, row)) continue;
    if (field.kind === 'plain') {
      store.write(slot, field, row);
    } else if (store.differs(slot, field, row)) {
      const oldValue = store.watchers[field.index] ? store.read(slot, field) : undefined;
      store.write(slot, field, row);
      announceChange(world, store, slot, field, oldValue);
    }
  }
}

/** Writes the fields that the row gives, and adds the component if it is missing. */
export function setComponent(
  operation: string,
  world: World,
  store: ComponentStore,
  slot: number,
  row: Row,
): void {
  if (store.indexes.length > 0) requireFreeKeys(operation, world, store, slot, row);
  if (store.transientLeaves.length > 0) keepTransientValues(world, store, slot);
  if (store.has(slot)) {
    updateFields(world, store, slot, row);
  } else {
    store.insert(slot, row);
    updateGroups(store.presence, slot);
    announceFirstValues(world, store, slot);
  }
  world.events.deliver();
}

/** Takes a present component away, and leaves the groups to the caller. */
export function deleteComponent(world: World, store: ComponentStore, slot: number): void {
  if (store.transientLeaves.length > 0) keepTransientValues(world, store, slot);
  if (store.removalListeners.length > 0) announceRemoval(world, store, slot);
  store.delete(slot);
}

function announceRemoval(world: World, store: ComponentStore, slot: number): void {
  const entity = world.entities.entityAt(slot);
  for (const { part, listeners } of store.removalListeners) {
    if (listeners.isEmpty) continue;
    const lastValue = store.read(slot, part) as never;
    world.events.push(listeners, (listener) => listener(entity, lastValue));
  }
}

export function removeComponent(world: World, store: ComponentStore, slot: number): void {
  if (!store.has(slot)) return;
  deleteComponent(world, store, slot);
  updateGroups(store.presence, slot);
  world.events.deliver();
}
