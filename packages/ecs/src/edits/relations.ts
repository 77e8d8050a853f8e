import type { RelationStore } from '../storage/relation-store.js';
import type { World } from '../world.js';
import { updateGroups } from './components.js';

/** Tells no group. */
export function linkPair(relation: RelationStore, source: number, target: number): void {
  if (relation.pairs.has(source, target)) return;
  if (relation.schema.isExclusive) relation.unlinkTargets(source);
  relation.link(source, target);
}

export function addPair(world: World, relation: RelationStore, source: number, target: number): void {
  linkPair(relation, source, target);
  updateGroups(relation.presence, source);
  world.events.deliver();
}

/** Removes all of the source's pairs if there is no target. */
export function removePair(world: World, relation: RelationStore, source: number, target?: number): void {
  if (target === undefined) relation.unlinkTargets(source);
  else if (relation.pairs.has(source, target)) relation.unlink(source, target);
  updateGroups(relation.presence, source);
  world.events.deliver();
}
