import {
  BlockCache,
  type EngineCore,
  type ErrorHandler,
  invalidArgument,
  Listeners,
  OrreryError,
  show,
} from '@orrery/runtime/engine';
import {
  type ComponentSchema,
  componentOf,
  type FieldSchema,
  type PartSchema,
  type RegistrySchema,
  schemaOf,
} from './definitions/schema.js';
import type { FieldKind } from './definitions/types.js';
import { isEntity, SLOT_LIMIT, slotOf } from './entity.js';
import { EventQueue } from './events.js';
import { Loops } from './groups/loops.js';
import type { CollectorState } from './storage/collector-state.js';
import { ComponentMasks } from './storage/component-masks.js';
import { ComponentStore, type PageSaver } from './storage/component-store.js';
import { EntityTable } from './storage/entity-table.js';
import type { Presence } from './storage/presence.js';
import { RelationStore } from './storage/relation-store.js';
import { savePage } from './storage/save-page.js';
import type { RemovalListener, Watchers } from './storage/watchers.js';

export interface WorldOptions {
  readonly maxEntities: number | undefined;
  readonly onError: ErrorHandler | undefined;
}

/** A context's state, and the checks that turn the host's tokens and ids into parts of it. */
export class World {
  readonly core: EngineCore;
  readonly registry: RegistrySchema;
  readonly hasFixedColumns: boolean;
  readonly blocks: BlockCache = new BlockCache();
  readonly entities: EntityTable;
  readonly masks: ComponentMasks;
  readonly stores: ComponentStore[];
  readonly relations: RelationStore[];
  readonly events: EventQueue;
  readonly loops: Loops;
  /** The saved ones, by key. */
  readonly collectors: Map<string, CollectorState> = new Map();
  /**
   * One live instance of each short-lived class. Without any, a full garbage collection drops the class's
   * layout, and V8 throws away the optimised code of everything that uses it.
   */
  readonly pinnedInstances: object[] = [];

  constructor(core: EngineCore, registry: RegistrySchema, { maxEntities, onError }: WorldOptions) {
    this.core = core;
    this.registry = registry;
    this.hasFixedColumns = maxEntities !== undefined;
    this.entities = new EntityTable(this.blocks, maxEntities ?? SLOT_LIMIT);
    this.masks = new ComponentMasks(registry.components.length);
    const save: PageSaver = (store, page) => savePage(this.entities, store, page);
    this.stores = registry.components.map(
      (component) => new ComponentStore(component, this.blocks, this.masks, save),
    );
    this.relations = registry.relations.map((relation) => new RelationStore(relation, this.blocks));
    this.events = new EventQueue(core, this.entities, onError);
    this.loops = new Loops(core, this.events);
  }

  /** Makes every later check fail, so that the hot paths need no test of their own. */
  dispose(): void {
    this.loops.cancel();
    this.entities.slotCount = 0;
    this.stores.length = 0;
    this.relations.length = 0;
  }

  storeOf(component: ComponentSchema): ComponentStore {
    return this.stores[component.index]!;
  }

  watchersOf(field: FieldSchema): Watchers {
    const { watchers } = this.storeOf(field.component);
    watchers[field.index] ??= { listeners: new Listeners(), collectors: [] };
    return watchers[field.index]!;
  }

  removalListenersOf(part: PartSchema): Listeners<RemovalListener> {
    const entries = this.storeOf(componentOf(part)).removalListeners;
    if (!entries.some((entry) => entry.part === part)) entries.push({ part, listeners: new Listeners() });
    return entries.find((entry) => entry.part === part)!.listeners;
  }

  /** The slot of a living entity. */
  slotOf(operation: string, entity: unknown): number {
    if (this.entities.has(entity)) return slotOf(entity);
    throw this.#notAlive(operation, entity);
  }

  /** The slot of a living entity that has the component. */
  slotWith(operation: string, entity: unknown, store: ComponentStore): number {
    const slot = this.slotOf(operation, entity);
    if (store.has(slot)) return slot;
    throw missingComponent(operation, entity, store);
  }

  partOf(operation: string, token: unknown): PartSchema {
    const schema = schemaOf(token);
    if (schema !== undefined && (schema.is === 'field' || schema.is === 'component')) {
      const component = componentOf(schema);
      if (this.stores[component.index]?.schema === component) return schema;
      throw this.#foreign(operation, schema.name);
    }
    throw this.#wrongToken(operation, token, 'a component or a field');
  }

  /** The store of the component that a token is, or is a field of. */
  storeFor(operation: string, token: unknown): ComponentStore {
    return this.storeOf(componentOf(this.partOf(operation, token)));
  }

  fieldOf(operation: string, token: unknown, kind: FieldKind): FieldSchema {
    const part = this.partOf(operation, token);
    if (part.is === 'field' && part.kind === kind) return part;
    throw this.#wrongToken(operation, token, describeKind(kind));
  }

  watchedFieldOf(operation: string, token: unknown): FieldSchema {
    const part = this.partOf(operation, token);
    const isKey = part.is === 'field' && (part.kind === 'primary-key' || part.kind === 'index');
    return isKey ? part : this.fieldOf(operation, token, 'reactive');
  }

  relationOf(operation: string, token: unknown): RelationStore {
    const schema = schemaOf(token);
    if (schema?.is !== 'relation') throw this.#wrongToken(operation, token, 'a relation');
    const relation = this.relations[schema.index];
    if (relation?.schema === schema) return relation;
    throw this.#foreign(operation, schema.name);
  }

  presenceOf(operation: string, token: unknown): Presence {
    if (schemaOf(token)?.is === 'relation') return this.relationOf(operation, token).presence;
    return this.storeFor(operation, token).presence;
  }

  #notAlive(operation: string, entity: unknown): OrreryError {
    this.core.requireAlive(operation);
    if (!isEntity(entity)) {
      const problem = `${show(entity)} is not an entity. Pass an id from createEntity, or from a builder's create().`;
      return invalidArgument(operation, problem);
    }
    const problem = `entity ${entity} is not alive: it was destroyed or rewound away, or is from another context. Check isAlive first.`;
    return new OrreryError('dead-entity', operation, problem);
  }

  #foreign(operation: string, name: string): OrreryError {
    this.core.requireAlive(operation);
    const problem = `${name} is from another registry. Use the tokens in this context's registry.`;
    return new OrreryError('foreign-handle', operation, problem);
  }

  #wrongToken(operation: string, token: unknown, wanted: string): OrreryError {
    const schema = schemaOf(token);
    const found =
      schema === undefined || schema.is === 'registry'
        ? `${show(token)} is not one. Take it from the registry`
        : `${schema.name} is ${schema.is === 'field' ? describeKind(schema.kind) : `a ${schema.is}`}`;
    const remedy =
      schema?.is === 'relation' ? ' Use addRelation, hasRelation, removeRelation or getTargets.' : '';
    return invalidArgument(operation, `it needs ${wanted}, but ${found}.${remedy}`);
  }
}

function describeKind(kind: FieldKind): string {
  return kind === 'index' ? 'an index field' : kind === 'primary-key' ? 'a primary key' : `a ${kind} field`;
}

function missingComponent(operation: string, entity: unknown, store: ComponentStore): OrreryError {
  const problem = `entity ${entity} has no ${store.schema.name}. Check with has, or use tryGet.`;
  return new OrreryError('missing-component', operation, problem);
}
