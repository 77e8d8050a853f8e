import type { Entity } from '../entity.js';
import { slotOf } from '../entity.js';
import type { Presence } from '../storage/presence.js';
import type { World } from '../world.js';
import { announceInsert, requireFreeKeys, updateGroups } from './components.js';
import type { Draft } from './draft.js';
import { linkPair } from './relations.js';
import { keepTransientValues } from './transient-undo.js';

/** Groups see the entity only once it is whole. */
export function createEntity(world: World, { stores, rows, pairs }: Draft): Entity {
  const operation = 'createEntity';
  for (let i = 0; i < stores.length; i++) {
    if (stores[i]!.indexes.length > 0) requireFreeKeys(operation, world, stores[i]!, -1, rows[i]!);
  }
  for (let i = 0; i < pairs.length; i++) world.slotOf(operation, pairs[i]!.target);

  const slot = world.entities.allocate(operation);
  const entity = world.entities.entityAt(slot);
  for (let i = 0; i < stores.length; i++) stores[i]!.insert(slot, rows[i]!);
  for (let i = 0; i < pairs.length; i++)
    linkPair(pairs[i]!.relation, slot, slotOf(pairs[i]!.target as Entity));

  updateGroups(world.entities.alive, slot);
  for (let i = 0; i < stores.length; i++) announceInsert(world, stores[i]!, slot);
  for (let i = 0; i < pairs.length; i++) updateGroups(pairs[i]!.relation.presence, slot);
  world.events.deliver();
  return entity;
}

function dropFromGroups({ groups }: Presence, slot: number): void {
  for (let i = 0; i < groups.length; i++) groups[i]!.drop(slot);
}

/** Takes everything but its pairs from an entity, and ends it. It joins no group on the way. */
function release(world: World, slot: number): void {
  const { stores, relations, entities } = world;
  dropFromGroups(entities.alive, slot);
  for (let i = 0; i < stores.length; i++) {
    const store = stores[i]!;
    if (!store.has(slot)) continue;
    if (store.transientLeaves.length > 0) keepTransientValues(world, store, slot);
    dropFromGroups(store.presence, slot);
    store.delete(slot);
  }
  for (let i = 0; i < relations.length; i++) {
    const { presence } = relations[i]!;
    if (presence.slots.has(slot)) dropFromGroups(presence, slot);
  }
  entities.release(slot);
}

function unlink(world: World, slot: number): void {
  for (const relation of world.relations) {
    relation.unlinkTargets(slot);
    if (!relation.pairs.isTarget(slot)) continue;
    for (const source of relation.pairs.sourcesOf(slot)) {
      relation.unlink(source, slot);
      if (world.entities.alive.slots.has(source)) updateGroups(relation.presence, source);
    }
  }
}

function startsCascade({ relations }: World, slot: number): boolean {
  for (const { schema, pairs } of relations) if (schema.cascades && pairs.isTarget(slot)) return true;
  return false;
}

/** Breadth first and without recursion, so neither a cycle nor a long chain can trap it. */
function cascadeFrom(world: World, root: number): Set<number> {
  const doomed = new Set([root]);
  for (const slot of doomed) {
    for (const { schema, pairs } of world.relations) {
      if (schema.cascades) for (const source of pairs.sourcesOf(slot)) doomed.add(source);
    }
  }
  return doomed;
}

export function destroyEntity(world: World, root: number): void {
  if (startsCascade(world, root)) {
    const doomed = cascadeFrom(world, root);
    for (const slot of doomed) release(world, slot);
    for (const slot of doomed) unlink(world, slot);
  } else {
    release(world, root);
    unlink(world, root);
  }
  world.events.deliver();
}
