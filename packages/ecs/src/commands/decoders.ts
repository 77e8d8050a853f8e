import {
  invalidArgument,
  OrreryError,
  requireArray,
  requireOptions,
  show,
  showChoices,
} from '@orrery/runtime/engine';
import { componentOf } from '../definitions/schema.js';
import { removeComponent, setComponent } from '../edits/components.js';
import { Draft, schemaNamed } from '../edits/draft.js';
import { createEntity, destroyEntity } from '../edits/entities.js';
import { addPair, removePair } from '../edits/relations.js';
import type { ComponentStore } from '../storage/component-store.js';
import type { RelationStore } from '../storage/relation-store.js';
import { decodeRow } from '../values/row-data.js';
import type { World } from '../world.js';

export type Args = Readonly<Record<string, unknown>>;

function storeNamed(operation: string, world: World, name: unknown): ComponentStore {
  const schema = schemaNamed(operation, world, name);
  if (schema.is !== 'relation' && !componentOf(schema).isTransient) return world.storeOf(componentOf(schema));
  throw invalidArgument(operation, `${schema.name} is not a saved component.`);
}

function relationNamed(operation: string, world: World, name: unknown): RelationStore {
  const schema = schemaNamed(operation, world, name);
  if (schema.is === 'relation') return world.relations[schema.index]!;
  throw invalidArgument(operation, `${schema.name} is not a relation.`);
}

/** Each command from its untrusted data, which names everything as saves do. */
export const decoders: Readonly<Record<string, (type: string, world: World, args: Args) => unknown>> = {
  createEntity(type, world, args = {}) {
    const { components = [], relations = [] } = requireOptions(type, args, ['components', 'relations']);
    const draft = new Draft();
    for (const entry of requireArray(type, 'components', components) as Args[]) {
      const { component, values } = requireOptions(type, entry, ['component', 'values']);
      const store = storeNamed(type, world, component);
      draft.put(store, decodeRow(type, store.schema, values, draft.rowOf(store)));
    }
    for (const entry of requireArray(type, 'relations', relations) as Args[]) {
      const { relation, target } = requireOptions(type, entry, ['relation', 'target']);
      draft.link(relationNamed(type, world, relation), target);
    }
    return createEntity(world, draft);
  },
  destroyEntity(type, world, args) {
    destroyEntity(world, world.slotOf(type, requireOptions(type, args, ['entity']).entity));
  },
  set(type, world, args) {
    const { entity, component, values } = requireOptions(type, args, ['entity', 'component', 'values']);
    const store = storeNamed(type, world, component);
    const row = decodeRow(type, store.schema, values);
    setComponent(type, world, store, world.slotOf(type, entity), row);
  },
  remove(type, world, args) {
    const { entity, component } = requireOptions(type, args, ['entity', 'component']);
    removeComponent(world, storeNamed(type, world, component), world.slotOf(type, entity));
  },
  addRelation(type, world, args) {
    const { entity, relation, target } = requireOptions(type, args, ['entity', 'relation', 'target']);
    addPair(
      world,
      relationNamed(type, world, relation),
      world.slotOf(type, entity),
      world.slotOf(type, target),
    );
  },
  removeRelation(type, world, args) {
    const { entity, relation, target } = requireOptions(type, args, ['entity', 'relation', 'target']);
    const targetSlot = target === undefined ? undefined : world.slotOf(type, target);
    removePair(world, relationNamed(type, world, relation), world.slotOf(type, entity), targetSlot);
  },
  clearCollector(type, world, args) {
    const { key } = requireOptions(type, args, ['key']);
    const collector = world.collectors.get(key as string);
    if (!collector) {
      const problem = `there is no collector ${show(key)}. The collectors are ${showChoices(world.collectors.keys())}.`;
      throw new OrreryError('unknown-collector', type, problem);
    }
    collector.clear();
  },
};
