import type { Quat, Vec2 } from '@orrery/maths';
import { type PoseSource, requireFunction } from '@orrery/runtime/engine';
import type { ColumnsOf, Field } from '../definitions/types.js';
import type { Entity } from '../entity.js';
import { GroupIterator } from '../groups/group-iterator.js';
import type { GroupState } from '../groups/group-state.js';
import type { World } from '../world.js';
import { type Members, runColumnLoop } from './column-loop.js';
import { EntityPoses, type PoseFields } from './pose-source.js';

type ColumnVisitor<Fields extends readonly unknown[]> = (
  members: Members,
  ...columns: { -readonly [At in keyof Fields]: ColumnsOf<Fields[At]> }
) => void;

type Unwritable<Columns> = Columns extends ArrayBufferView
  ? Readonly<Columns>
  : { readonly [Member in keyof Columns]: Unwritable<Columns[Member]> };

type ColumnReader<Fields extends readonly unknown[]> = (
  members: Members,
  ...columns: { -readonly [At in keyof Fields]: Unwritable<ColumnsOf<Fields[At]>> }
) => void;

/**
 * The entities that match a filter, in order of slot. A loop may change anything. Values change at once, while
 * `size`, `has` and events wait for the outermost loop to end. A loop never visits an entity that joined after
 * that one began, or one that no longer matches. An entity that leaves and comes back meanwhile causes no event.
 *
 * While recording, a loop outside ticks and commands runs over a copy of the group, and membership and events
 * follow each change at once, as they will in the replay.
 */
export interface Group extends Iterable<Entity> {
  readonly size: number;
  has(entity: Entity): boolean;
  forEach(visit: (entity: Entity) => void): void;
  /** The entities that a loop would visit now, as a copy. */
  toArray(): Entity[];
  /** Hears of each entity that joins or leaves, except by a restore. Returns the function that unsubscribes. */
  onChanged(listener: (entity: Entity, isAdded: boolean) => void): () => void;
  /**
   * The fast path: calls `visit` once, with the members and the typed arrays of each field. Nothing checks what
   * it writes until the next hash or checkpoint. While recording, it belongs inside a system or a command.
   *
   * The callback counts as a loop. During it the columns never move, `slots` stays as it was, and no freed slot is
   * reused. A write to an array that the context has since outgrown makes the next hash or checkpoint, or a tick
   * soon after, throw `stale-handle`. The raw writes of a game command that fails are undone.
   */
  writeColumns<const Fields extends readonly Field<unknown, 'plain'>[]>(
    fields: Fields,
    visit: ColumnVisitor<Fields>,
  ): void;
  /** Like `writeColumns` for a callback that only reads, and so is allowed anywhere. */
  readColumns<const Fields extends readonly Field<unknown, 'plain'>[]>(
    fields: Fields,
    visit: ColumnReader<Fields>,
  ): void;
  /** Its entities, for `@orrery/view` to track, with poses from these fields. */
  poseSource<Position extends Vec2, Rotation extends Quat | number>(
    fields?: PoseFields<Position, Rotation>,
  ): PoseSource<Entity>;
}

export class GroupHandle implements Group {
  readonly #world: World;
  readonly #state: GroupState;

  constructor(world: World, state: GroupState) {
    this.#world = world;
    this.#state = state;
    const iterator = new GroupIterator(world, state);
    iterator.return();
    world.pinnedInstances.push(iterator);
  }

  get size(): number {
    return this.#use('size').size;
  }

  has(entity: Entity): boolean {
    return this.#use('has').has(entity);
  }

  [Symbol.iterator](): Iterator<Entity> {
    const state = this.#use('loop');
    return this.#world.loops.mayDefer ? new GroupIterator(this.#world, state) : this.#loopOverCopy();
  }

  forEach(visit: (entity: Entity) => void): void {
    requireFunction('forEach', 'the callback', visit);
    for (const entity of this) visit(entity);
  }

  toArray(): Entity[] {
    const state = this.#use('toArray');
    const entities: Entity[] = [];
    for (let slot = state.matching.next(0); slot >= 0; slot = state.matching.next(slot + 1)) {
      if (state.wasMember(slot)) entities.push(this.#world.entities.entityAt(slot));
    }
    return entities;
  }

  onChanged(listener: (entity: Entity, isAdded: boolean) => void): () => void {
    return this.#use('onChanged').listeners.subscribe('onChanged', listener);
  }

  writeColumns(fields: readonly unknown[], visit: (members: Members, ...columns: never) => void): void {
    this.#world.core.beforeRawWrite('writeColumns');
    runColumnLoop('writeColumns', this.#world, this.#state, fields, visit);
  }

  readColumns(fields: readonly unknown[], visit: (members: Members, ...columns: never) => void): void {
    runColumnLoop('readColumns', this.#world, this.#use('readColumns'), fields, visit);
  }

  poseSource(fields: object = {}): PoseSource<Entity> {
    return new EntityPoses(this.#world, this.#use('poseSource'), fields);
  }

  *#loopOverCopy(): Generator<Entity> {
    for (const entity of this.toArray()) if (this.has(entity)) yield entity;
  }

  #use(operation: string): GroupState {
    this.#world.core.requireAlive(operation);
    return this.#state;
  }
}
