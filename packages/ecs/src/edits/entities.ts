import type { Entity } from '../entity.js';
import { slotOf } from '../entity.js';
import type { Presence } from '../storage/presence.js';
import type { World } from '../world.js';
import { announceFirstValues, deleteComponent, requireFreeKeys, updateGroups } from './components.js';
import type { Draft } from './draft.js';
import { fingerprintOf } from './fingerprint.js';
import { linkPair } from './relations.js';

/** Groups see the entity only once it is whole. */
export function createEntity(world: World, draft: Draft): Entity {
  const { first, pairs } = draft;
  const operation = 'createEntity';
  const { entities } = world;
  for (let entry = first; entry; entry = entry.next) {
    if (entry.store.indexes.length > 0) requireFreeKeys(operation, world, entry.store, -1, entry.row);
  }
  if (pairs) for (const { target } of pairs) world.slotOf(operation, target);

  const { tickCount } = world.core;
  const slot = entities.allocate(operation, fingerprintOf(draft, tickCount), tickCount === 0);
  const entity = entities.entityAt(slot);
  for (let entry = first; entry; entry = entry.next) entry.store.insert(slot, entry.row);
  if (pairs) for (const { relation, target } of pairs) linkPair(relation, slot, slotOf(target as Entity));

  admitToGroups(entities.alive, slot);
  for (let entry = first; entry; entry = entry.next) {
    admitToGroups(entry.store.presence, slot);
    announceFirstValues(world, entry.store, slot);
  }
  if (pairs) for (const { relation } of pairs) admitToGroups(relation.presence, slot);
  world.events.deliver();
  return entity;
}

function admitToGroups({ groups }: Presence, slot: number): void {
  for (let i = 0; i < groups.length; i++) groups[i]!.admit(slot);
}

function dropFromGroups({ groups }: Presence, slot: number): void {
  for (let i = 0; i < groups.length; i++) groups[i]!.drop(slot);
}

/** Takes everything but its pairs from an entity, and ends it. It joins no group on the way. */
function release(world: World, slot: number): void {
  const { stores, relations, entities, masks } = world;
  dropFromGroups(entities.alive, slot);
  for (let i = masks.takeFirst(slot); i >= 0; i = masks.takeFirst(slot)) {
    const store = stores[i]!;
    if (!store.has(slot)) continue;
    deleteComponent(world, store, slot);
    dropFromGroups(store.presence, slot);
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
  if (world.relations.length === 0) {
    release(world, root);
  } else if (startsCascade(world, root)) {
    const doomed = cascadeFrom(world, root);
    for (const slot of doomed) release(world, slot);
    for (const slot of doomed) unlink(world, slot);
  } else {
    release(world, root);
    unlink(world, root);
  }
  world.events.deliver();
}
