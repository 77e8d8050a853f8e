import { invalidArgument, OrreryError, requireName, requireOptions, show } from '@orrery/runtime/engine';
import type { CommandGate } from '../commands/gate.js';
import type { Field, WatchedKind } from '../definitions/types.js';
import type { Entity } from '../entity.js';
import { CollectorState } from '../storage/collector-state.js';
import type { World } from '../world.js';
import type { Group } from './group.js';
import type { GroupTable } from './group-table.js';

export type CollectorOptions =
  | {
      /** Its name in saves. Its contents are state, so create it and its watches while setting up. */
      readonly key: string;
    }
  | {
      /** For the host, such as a renderer: it is never hashed, saved or recorded, and restores leave it alone. */
      readonly transient: true;
    };

/**
 * Remembers each entity that something happened to, once and in order, until it is cleared. It does not look
 * again, so an entity in it may have changed back or been destroyed. A loop runs over a copy.
 */
export interface Collector extends Iterable<Entity> {
  readonly size: number;
  watchEntitiesAddedTo(group: Group): this;
  watchEntitiesRemovedFrom(group: Group): this;
  watchChangesOf(field: Field<unknown, WatchedKind>): this;
  has(entity: Entity): boolean;
  toArray(): Entity[];
  clear(): void;
  /** Returns the entities and clears, so that what a loop over them causes is kept for next time. */
  drain(): Entity[];
  /** Stops watching and frees the key; later use throws. Calling it again does nothing. */
  dispose(): void;
  [Symbol.dispose](): void;
}

export class CollectorHandle implements Collector {
  readonly #world: World;
  readonly #gate: CommandGate;
  readonly #groups: GroupTable;
  readonly #state: CollectorState;
  /** The lists that it is in. */
  readonly #watches = new Set<CollectorState[]>();
  #isDisposed = false;

  constructor(world: World, gate: CommandGate, groups: GroupTable, options: CollectorOptions) {
    const key = keyOf(options);
    this.#world = world;
    this.#gate = gate;
    this.#groups = groups;
    if (key !== undefined) {
      world.core.requireSetUp('createCollector');
      if (world.collectors.has(key)) {
        const problem = `a collector is named ${show(key)} already. Use getCollector, or another key.`;
        throw new OrreryError('duplicate', 'createCollector', problem);
      }
    }
    this.#state = new CollectorState(key, world.blocks);
    if (key !== undefined) world.collectors.set(key, this.#state);
  }

  get size(): number {
    return this.#use('size').entities.size;
  }

  watchEntitiesAddedTo(group: Group): this {
    return this.#watchGroup('watchEntitiesAddedTo', group, 'entryCollectors');
  }

  watchEntitiesRemovedFrom(group: Group): this {
    return this.#watchGroup('watchEntitiesRemovedFrom', group, 'exitCollectors');
  }

  watchChangesOf(token: Field<unknown, WatchedKind>): this {
    const field = this.#world.watchedFieldOf('watchChangesOf', token);
    return this.#watch('watchChangesOf', this.#world.watchersOf(field).collectors);
  }

  has(entity: Entity): boolean {
    return this.#use('has').entities.has(entity);
  }

  toArray(): Entity[] {
    return [...this.#use('toArray').entities];
  }

  [Symbol.iterator](): Iterator<Entity> {
    return this.toArray().values();
  }

  clear(): void {
    const state = this.#use('clear');
    if (state.entities.size > 0) this.#gate.clearCollector(state);
  }

  drain(): Entity[] {
    const entities = this.toArray();
    this.clear();
    return entities;
  }

  dispose(): void {
    const state = this.#state;
    if (this.#isDisposed || this.#world.core.isDisposed) return;
    if (state.key !== undefined) {
      this.#world.core.requireSetUp('dispose');
      this.#world.collectors.delete(state.key);
    }
    state.block?.remove();
    for (const list of this.#watches) list.splice(list.indexOf(state), 1);
    this.#isDisposed = true;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #watchGroup(operation: string, group: Group, list: 'entryCollectors' | 'exitCollectors'): this {
    const state = this.#groups.stateOf(operation, group);
    if (state.isTransient && this.#state.key !== undefined) {
      const problem = `the group depends on a transient component, but the collector ${show(this.#state.key)} is saved. Use a collector with { transient: true }.`;
      throw invalidArgument(operation, problem);
    }
    return this.#watch(operation, state[list]);
  }

  #watch(operation: string, list: CollectorState[]): this {
    const state = this.#use(operation);
    if (state.key !== undefined) this.#world.core.requireSetUp(operation);
    if (!this.#watches.has(list)) list.push(state);
    this.#watches.add(list);
    return this;
  }

  #use(operation: string): CollectorState {
    this.#world.core.requireAlive(operation);
    if (!this.#isDisposed) return this.#state;
    throw new OrreryError('disposed', operation, 'this collector has been disposed. Create a new one.');
  }
}

function keyOf(options: { readonly key?: string; readonly transient?: true }): string | undefined {
  const { key, transient } = requireOptions('createCollector', options ?? {}, ['key', 'transient']);
  if (transient === true && key === undefined) return undefined;
  if (!transient && key !== undefined) return requireName('createCollector', 'key', key);
  const problem = 'give it either { key }, its name in saves, or { transient: true } to keep it out of them.';
  throw invalidArgument('createCollector', problem);
}
