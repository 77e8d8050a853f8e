import {
  Engine,
  invalidArgument,
  requireFunction,
  requireInteger,
  requireNumber,
  requireOptions,
  show,
} from '@orrery/runtime/engine';
import { DraftBuilder, type EntityBuilder } from './access/builder.js';
import { type Collector, CollectorHandle, type CollectorOptions } from './access/collector.js';
import { columnsOf } from './access/columns.js';
import type { Group } from './access/group.js';
import { type GroupFilter, GroupTable } from './access/group-table.js';
import { findByIndex, findByKey, requireByKey } from './access/lookups.js';
import { readPart, valueForAdd, writePart } from './access/parts.js';
import { RefMaker } from './access/refs.js';
import type { CommandGate } from './commands/gate.js';
import { schemaOf } from './definitions/schema.js';
import type {
  ColumnsOf,
  EntityValues,
  Field,
  InputOf,
  Part,
  Ref,
  Registry,
  Relation,
  ValueOf,
  WatchedKind,
} from './definitions/types.js';
import { Draft, draftOf } from './edits/draft.js';
import { type Entity, SLOT_LIMIT, slotOf } from './entity.js';
import { ContextRules } from './rules.js';
import type { ValueChange } from './storage/watchers.js';
import { blankRow } from './values/rows.js';
import type { World } from './world.js';

export interface ContextOptions<R extends Registry = Registry> {
  readonly registry: R;
  /** Ticks a second, which matters only in a stack. Default 60. */
  readonly tickRate?: number | undefined;
  /** Creating more is refused, and columns never move. By default storage grows, up to 16,777,216 entities. */
  readonly maxEntities?: number | undefined;
  /** Gets what a listener throws, unless that has failed a tick or a game command. Default: `console.error`. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

function rulesFor(options: ContextOptions): ContextRules {
  const operation = 'Context';
  const schema = schemaOf(options?.registry);
  if (schema?.is !== 'registry') {
    const found = schemaOf(options) ? 'the registry itself' : `a registry that is ${show(options?.registry)}`;
    const problem = `it takes { registry }, with what defineRegistry returned, but was given ${found}.`;
    throw invalidArgument(operation, problem);
  }
  const {
    tickRate = 60,
    maxEntities,
    onError,
  } = requireOptions(operation, options, ['registry', 'tickRate', 'maxEntities', 'onError']);
  if (maxEntities !== undefined) requireInteger(operation, 'maxEntities', maxEntities, 1, SLOT_LIMIT);
  if (onError !== undefined) requireFunction(operation, 'onError', onError);
  return new ContextRules(schema, requireNumber(operation, 'tickRate', tickRate, 0.001), {
    maxEntities,
    onError,
  });
}

/**
 * A world of entities. Methods named `has…`, `is…` and `try…` accept a dead entity; the others throw
 * `dead-entity`.
 */
export class Context<R extends Registry = Registry> extends Engine {
  readonly registry: R;
  readonly #world: World;
  readonly #gate: CommandGate;
  readonly #refs: RefMaker;
  readonly #groups: GroupTable;
  /** The last one made for each key, which may have been disposed since. */
  readonly #collectors = new Map<string | undefined, Collector>();

  constructor(options: ContextOptions<R>) {
    const { world, gate } = rulesFor(options);
    super(world.core);
    this.registry = options.registry;
    this.#world = world;
    this.#gate = gate;
    this.#refs = new RefMaker(world, gate);
    this.#groups = new GroupTable(world);
    world.pinnedInstances.push(new DraftBuilder(world, gate));
  }

  get entityCount(): number {
    this.#world.core.requireAlive('entityCount');
    return this.#world.entities.alive.slots.size;
  }

  /** Makes an entity with these components, by name. */
  createEntity(values?: EntityValues<R>): Entity {
    this.#world.core.requireAlive('createEntity');
    return this.#gate.createEntity(values === undefined ? new Draft() : draftOf(this.#world, values));
  }

  /** Starts a chain that ends in `create()`. */
  buildEntity(): EntityBuilder {
    this.#world.core.requireAlive('buildEntity');
    return new DraftBuilder(this.#world, this.#gate);
  }

  /** Also removes its components and pairs, and destroys its sources in cascading relations. */
  destroyEntity(entity: Entity): void {
    this.#gate.destroyEntity(this.#world.slotOf('destroyEntity', entity));
  }

  isAlive(entity: Entity | null | undefined): boolean {
    return this.#world.entities.has(entity);
  }

  /**
   * A number that tells an entity from every other, also from one that has its id on another branch. It is saved,
   * the same on every peer, and the same when a rollback repeats the creation. Undefined if the entity is dead.
   *
   * Two creations are the same if they have the same slot, tick, saved components, values and relation targets. A
   * name, which is a primary key that holds a string, counts in place of all the components. Refs and transient
   * values go by identity, so a ref whose id has passed to another entity throws `stale-handle`. `restoreSave` hands
   * those of an entity made before the first tick to the saved entity of its id, unless the two have different names.
   *
   * A slot is retired after about 130,000 entities, so that no id comes back. Only a context that has reached
   * `maxEntities` uses a retired slot again.
   */
  identityOf(entity: Entity | null | undefined): number | undefined {
    const { entities } = this.#world;
    return entities.has(entity) ? entities.identityAt(slotOf(entity)) : undefined;
  }

  has(entity: Entity, part: Part): boolean {
    const world = this.#world;
    const store = world.storeFor('has', part);
    return world.entities.has(entity) && store.has(slotOf(entity));
  }

  /** A copy of a field's value or of all a component's values. An object is written into `out` if given. */
  get<Token extends Part>(entity: Entity, part: Token, out?: ValueOf<Token> & object): ValueOf<Token> {
    return readPart('get', this.#world, entity, part, out) as ValueOf<Token>;
  }

  /** Like `get`, but undefined if the entity is dead or lacks the component. */
  tryGet<Token extends Part>(
    entity: Entity,
    part: Token,
    out?: ValueOf<Token> & object,
  ): ValueOf<Token> | undefined {
    const world = this.#world;
    const store = world.storeFor('tryGet', part);
    if (!world.entities.has(entity) || !store.has(slotOf(entity))) return undefined;
    return readPart('tryGet', world, entity, part, out) as ValueOf<Token>;
  }

  /**
   * Sets a field, or any of a component's fields. A missing component is added, with defaults for the rest.
   * A tag takes true or false.
   */
  set<Token extends Part>(entity: Entity, part: Token, value: InputOf<Token>): void {
    writePart('set', this.#world, this.#gate, entity, part, value);
  }

  /** Adds a tag, or a component with its defaults. Returns false, and changes nothing, if it is there already. */
  add(entity: Entity, part: Part): boolean;
  add(entity: Entity, part: Part, value?: unknown): boolean {
    if (value !== undefined) throw valueForAdd(value);
    return this.#add('add', entity, part);
  }

  /** Removes a component, or the whole component that a field is in. Returns whether it was there. */
  remove(entity: Entity, part: Part): boolean {
    const world = this.#world;
    const store = world.storeFor('remove', part);
    const slot = world.slotOf('remove', entity);
    if (!store.has(slot)) return false;
    this.#gate.remove(store, slot);
    return true;
  }

  /** A live view of a plain field. Its reads and writes are checked and recorded like `get` and `set`. */
  getRef<Value>(entity: Entity, field: Field<Value, 'plain'>): Ref<Value> {
    const world = this.#world;
    const schema = world.fieldOf('getRef', field, 'plain');
    world.slotWith('getRef', entity, world.storeOf(schema.component));
    return this.#refs.refTo(entity, schema) as Ref<Value>;
  }

  /** Like `getRef`, but first adds the component with its defaults if it is missing. */
  getOrAdd<Value>(entity: Entity, field: Field<Value, 'plain'>): Ref<Value> {
    this.#world.fieldOf('getOrAdd', field, 'plain');
    this.#add('getOrAdd', entity, field);
    return this.getRef(entity, field);
  }

  /** Like `getRef`, but first sets the field to `value` if its component is missing. */
  getOrSet<Value>(entity: Entity, field: Field<Value, 'plain'>, value: NoInfer<Value>): Ref<Value> {
    this.#world.fieldOf('getOrSet', field, 'plain');
    if (!this.has(entity, field)) writePart('getOrSet', this.#world, this.#gate, entity, field, value);
    return this.getRef(entity, field);
  }

  /**
   * A plain field's columns, to keep for the life of a context that has `maxEntities`. Held in constants they
   * make the fastest loops. While recording, a write to them outside ticks and commands becomes a `set` command
   * before the next tick or game command. If `set` would refuse the value, the write is taken back and that call throws.
   */
  getFixedColumns<Token extends Field<unknown, 'plain'>>(field: Token): ColumnsOf<Token> {
    const schema = this.#world.fieldOf('getFixedColumns', field, 'plain');
    if (this.#world.core.isInside) this.#world.core.beforeRawWrite('getFixedColumns');
    if (this.#world.hasFixedColumns)
      return columnsOf('getFixedColumns', this.#world, schema) as ColumnsOf<Token>;
    const problem =
      "this context's columns move as it grows. Give it maxEntities, or use a group's writeColumns.";
    throw invalidArgument('getFixedColumns', problem);
  }

  /** Throws `unknown-key` if no entity has this primary key. */
  getEntityByKey<Key>(field: Field<Key, 'primary-key'>, key: NoInfer<Key>): Entity {
    return requireByKey('getEntityByKey', this.#world, field, key);
  }

  tryGetEntityByKey<Key>(field: Field<Key, 'primary-key'>, key: NoInfer<Key>): Entity | undefined {
    return findByKey('tryGetEntityByKey', this.#world, field, key);
  }

  /** The entities whose index field has this value, as a copy, in the order that groups use. */
  getEntitiesAssociatedWith<Key>(field: Field<Key, 'index'>, key: NoInfer<Key>): Entity[] {
    return findByIndex('getEntitiesAssociatedWith', this.#world, field, key);
  }

  /**
   * Hears when a reactive field, a primary key or an index field first gets a value or gets another. Returns the
   * function that unsubscribes.
   */
  onValueChanged<Value, Kind extends WatchedKind = 'reactive'>(
    field: Field<Value, Kind>,
    listener: (change: ValueChange<Value, Kind>) => void,
  ): () => void {
    const schema = this.#world.watchedFieldOf('onValueChanged', field);
    return this.#world.watchersOf(schema).listeners.subscribe('onValueChanged', listener);
  }

  /** Hears the last value when an entity loses the component or is destroyed. Returns the function that unsubscribes. */
  onRemoved<Token extends Part>(
    part: Token,
    listener: (entity: Entity, lastValue: ValueOf<Token>) => void,
  ): () => void {
    const schema = this.#world.partOf('onRemoved', part);
    return this.#world.removalListenersOf(schema).subscribe('onRemoved', listener);
  }

  /** Equal filters give the same group, so a system may ask on every tick. Groups never affect the hash. */
  createGroup(filter: GroupFilter = {}): Group {
    this.#world.core.requireAlive('createGroup');
    return this.#groups.groupOf(filter);
  }

  createCollector(options: CollectorOptions): Collector {
    this.#world.core.requireAlive('createCollector');
    const collector = new CollectorHandle(this.#world, this.#gate, this.#groups, options);
    if ('key' in options) this.#collectors.set(options.key, collector);
    return collector;
  }

  getCollector(key: string): Collector | undefined {
    this.#world.core.requireAlive('getCollector');
    return this.#world.collectors.has(key) ? this.#collectors.get(key) : undefined;
  }

  /** Returns false, and changes nothing, if the pair is there already. */
  addRelation(source: Entity, relation: Relation, target: Entity): boolean {
    const store = this.#world.relationOf('addRelation', relation);
    const from = this.#world.slotOf('addRelation', source);
    const to = this.#world.slotOf('addRelation', target);
    if (store.pairs.has(from, to)) return false;
    this.#gate.addRelation(store, from, to);
    return true;
  }

  /** Removes one pair, or without a target all of the source's. Returns whether there was any. */
  removeRelation(source: Entity, relation: Relation, ...target: [] | [target: Entity]): boolean {
    const store = this.#world.relationOf('removeRelation', relation);
    const from = this.#world.slotOf('removeRelation', source);
    if (!this.hasRelation(source, relation, ...target)) return false;
    this.#gate.removeRelation(store, from, target.length === 0 ? undefined : slotOf(target[0]));
    return true;
  }

  /** Whether the source has this target, or without one, any target. It takes time by the pairs at the less connected end. */
  hasRelation(source: Entity, relation: Relation, ...target: [] | [target: Entity]): boolean {
    const { entities } = this.#world;
    const { pairs, presence } = this.#world.relationOf('hasRelation', relation);
    if (!entities.has(source)) return false;
    if (target.length === 0) return presence.slots.has(slotOf(source));
    return entities.has(target[0]) && pairs.has(slotOf(source), slotOf(target[0]));
  }

  /** The source's only target in an exclusive relation, or its oldest in another. */
  getTarget(source: Entity, relation: Relation): Entity | undefined {
    const world = this.#world;
    const slot = world.relationOf('getTarget', relation).pairs.firstTarget(world.slotOf('getTarget', source));
    return slot < 0 ? undefined : world.entities.entityAt(slot);
  }

  /** What the source points at, as a copy, oldest first. */
  getTargets(source: Entity, relation: Relation): Entity[] {
    const world = this.#world;
    const slots = world
      .relationOf('getTargets', relation)
      .pairs.targetsOf(world.slotOf('getTargets', source));
    return slots.map((slot) => world.entities.entityAt(slot));
  }

  /** What points at the target, as a copy, oldest first. */
  getSources(target: Entity, relation: Relation): Entity[] {
    const world = this.#world;
    const slots = world
      .relationOf('getSources', relation)
      .pairs.sourcesOf(world.slotOf('getSources', target));
    return slots.map((slot) => world.entities.entityAt(slot));
  }

  #add(operation: string, entity: Entity, part: Part): boolean {
    const world = this.#world;
    const store = world.storeFor(operation, part);
    const slot = world.slotOf(operation, entity);
    if (store.has(slot)) return false;
    this.#gate.set(operation, store, slot, blankRow(store.schema));
    return true;
  }
}
