import type { Entity } from '../entity.js';
import { slotOf } from '../entity.js';
import type { ComponentStore } from '../storage/component-store.js';
import { PAGE_MASK } from '../storage/slot-set.js';
import { blankRow, type Row } from '../values/rows.js';
import type { World } from '../world.js';

// A failed game command or migration is undone by restoring a checkpoint, which lacks transient values. This log has them.

const logs = /* @__PURE__ */ new WeakMap<object, (() => void)[]>();

function putBack(world: World, store: ComponentStore, entity: Entity, row: Row | undefined): void {
  if (!world.entities.has(entity)) return;
  const slot = slotOf(entity);
  if (store.schema.isTransient) {
    if (store.has(slot)) store.delete(slot);
    if (row) store.insert(slot, row);
    for (const group of store.presence.groups) group.updateQuietly(slot);
  } else if (row && store.has(slot)) {
    for (const leaf of store.transientLeaves) store.writeLeaf(slot, leaf, row[leaf.column]);
  }
}

/** Call before changing or removing a component that has transient fields. */
export function keepTransientValues(world: World, store: ComponentStore, slot: number): void {
  const { transaction } = world.core.scope;
  if (!transaction) return;
  if (!logs.has(transaction)) {
    const log: (() => void)[] = [];
    logs.set(transaction, log);
    // First in the list, so that it runs last, once the entities are back.
    transaction.undo.unshift(() => {
      for (const undo of log.reverse()) undo();
    });
  }
  const entity = world.entities.entityAt(slot);
  const row = store.has(slot) ? blankRow(store.schema) : undefined;
  for (const { column } of store.transientLeaves) {
    if (row) row[column] = store.columnsAt(slot)[column]![slot & PAGE_MASK];
  }
  logs.get(transaction)!.push(() => putBack(world, store, entity, row));
}

/** Call before a restore, which drops values, in case that is itself undone. */
export function keepAllTransientValues(world: World): void {
  if (!world.core.scope.transaction) return;
  for (const store of world.stores) {
    if (store.transientLeaves.length > 0)
      store.presence.slots.forEachSlot((slot) => keepTransientValues(world, store, slot));
  }
}
