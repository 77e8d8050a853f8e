import { requireBoolean } from '@orrery/runtime/engine';
import type { CommandGate } from '../commands/gate.js';
import { componentOf } from '../definitions/schema.js';
import type { InputOf, Part, Relation } from '../definitions/types.js';
import { Draft, isTag } from '../edits/draft.js';
import type { Entity } from '../entity.js';
import { fillPart } from '../values/rows.js';
import type { World } from '../world.js';
import { valueForAdd } from './parts.js';

/** Gathers an entity's parts. Values are copied as they are given, and nothing exists until `create`. */
export interface EntityBuilder {
  set<Token extends Part>(part: Token, value: InputOf<Token>): this;
  /** Adds a tag, or a component with its defaults. */
  add(part: Part): this;
  addRelation(relation: Relation, target: Entity): this;
  /** Makes the whole entity at once. Each call makes another, so a builder can serve as a template. */
  create(): Entity;
}

export class DraftBuilder implements EntityBuilder {
  readonly #world: World;
  readonly #gate: CommandGate;
  readonly #draft = new Draft();

  constructor(world: World, gate: CommandGate) {
    this.#world = world;
    this.#gate = gate;
  }

  set(token: Part, value: unknown): this {
    const part = this.#world.partOf('set', token);
    const store = this.#world.storeOf(componentOf(part));
    if (isTag(part)) {
      if (requireBoolean('set', part.name, value)) return this.add(token);
      this.#draft.omit(store);
      return this;
    }
    const row = this.#draft.rowOf(store);
    fillPart('set', part, value, row);
    this.#draft.put(store, row);
    return this;
  }

  add(token: Part, value?: unknown): this {
    if (value !== undefined) throw valueForAdd(value);
    const store = this.#world.storeFor('add', token);
    this.#draft.put(store, this.#draft.rowOf(store));
    return this;
  }

  addRelation(token: Relation, target: Entity): this {
    const relation = this.#world.relationOf('addRelation', token);
    this.#world.slotOf('addRelation', target);
    this.#draft.link(relation, target);
    return this;
  }

  create(): Entity {
    this.#world.core.requireAlive('create');
    return this.#gate.createEntity(this.#draft);
  }
}
