import { removeComponent, setComponent } from '../edits/components.js';
import type { Draft } from '../edits/draft.js';
import { createEntity, destroyEntity } from '../edits/entities.js';
import { addPair, removePair } from '../edits/relations.js';
import type { Entity } from '../entity.js';
import type { CollectorState } from '../storage/collector-state.js';
import type { ComponentStore } from '../storage/component-store.js';
import type { RelationStore } from '../storage/relation-store.js';
import { encodeRow } from '../values/row-data.js';
import type { Row } from '../values/rows.js';
import type { World } from '../world.js';

import { type Args, decoders } from './decoders.js';

/**
 * Every change passes through here, already checked. While nothing observes the context it is simply made.
 * Otherwise it is described as a command first, for the recorder or for the undoing of a game command.
 */
export class CommandGate {
  readonly #world: World;
  /** The change that the command now starting describes. It may hold transient values, which the data lacks. */
  #prepared: (() => unknown) | undefined;

  constructor(world: World) {
    this.#world = world;
  }

  execute(type: string, args: Args): unknown {
    const prepared = this.#prepared;
    this.#prepared = undefined;
    return prepared ? prepared() : decoders[type]!(type, this.#world, args);
  }

  createEntity(draft: Draft): Entity {
    return this.#world.core.isObserved ? this.#runCreate(draft) : createEntity(this.#world, draft);
  }

  destroyEntity(slot: number): void {
    if (this.#world.core.isObserved) this.#runDestroy(slot);
    else destroyEntity(this.#world, slot);
  }

  set(operation: string, store: ComponentStore, slot: number, row: Row): void {
    if (this.#world.core.isObserved) this.#runSet(operation, store, slot, row);
    else setComponent(operation, this.#world, store, slot, row);
  }

  remove(store: ComponentStore, slot: number): void {
    if (this.#world.core.isObserved && !store.schema.isTransient) this.#runRemove(store, slot);
    else removeComponent(this.#world, store, slot);
  }

  addRelation(relation: RelationStore, source: number, target: number): void {
    this.#runOnPair('addRelation', relation, source, target, () =>
      addPair(this.#world, relation, source, target),
    );
  }

  removeRelation(relation: RelationStore, source: number, target: number | undefined): void {
    const change = (): void => removePair(this.#world, relation, source, target);
    this.#runOnPair('removeRelation', relation, source, target, change);
  }

  clearCollector(collector: CollectorState): void {
    if (collector.key === undefined) collector.clear();
    else this.#run('clearCollector', { key: collector.key }, () => collector.clear());
  }

  // The hot mutators keep their closures in these, since a function that holds one allocates on every call.

  #runCreate(draft: Draft): Entity {
    const components: Args[] = [];
    for (let entry = draft.first; entry; entry = entry.next) {
      const { schema } = entry.store;
      if (!schema.isTransient)
        components.push({ component: schema.name, values: encodeRow(schema, entry.row) });
    }
    const relations = draft.pairs?.map(({ relation, target }) => ({
      relation: relation.schema.name,
      target,
    }));
    return this.#run('createEntity', { components, relations }, () => createEntity(this.#world, draft));
  }

  #runDestroy(slot: number): void {
    this.#run('destroyEntity', { entity: this.#entityAt(slot) }, () => destroyEntity(this.#world, slot));
  }

  #runSet(operation: string, store: ComponentStore, slot: number, row: Row): void {
    const { schema } = store;
    const change = (): void => setComponent(operation, this.#world, store, slot, row);
    const values = encodeRow(schema, row);
    if (schema.isTransient || (values === undefined && store.has(slot))) change();
    else this.#run('set', { entity: this.#entityAt(slot), component: schema.name, values }, change);
  }

  #runRemove(store: ComponentStore, slot: number): void {
    const args = { entity: this.#entityAt(slot), component: store.schema.name };
    this.#run('remove', args, () => removeComponent(this.#world, store, slot));
  }

  #runOnPair(
    type: string,
    relation: RelationStore,
    source: number,
    target: number | undefined,
    change: () => void,
  ): void {
    if (!this.#world.core.isObserved) {
      change();
      return;
    }
    const args = {
      entity: this.#entityAt(source),
      relation: relation.schema.name,
      target: target === undefined ? undefined : this.#entityAt(target),
    };
    this.#run(type, args, change);
  }

  #entityAt(slot: number): Entity {
    return this.#world.entities.entityAt(slot);
  }

  #run<Result>(type: string, args: Args, change: () => Result): Result {
    this.#prepared = change;
    try {
      return this.#world.core.run<Result>(type, args);
    } finally {
      this.#prepared = undefined;
    }
  }
}
