import { OrreryError, requireFunction, requireInteger, show } from '@orrery/runtime/internal';
import { type Entity, entityOf } from '../entity.js';
import { columnsOf } from '../storage/columns.js';
import type { World } from '../world.js';
import type { GroupState } from './group-state.js';
import type { SlotRun } from './slot-list.js';

/** A group's members as places in columns. Like the columns, it is valid only inside its callback. */
export interface Members {
  /** Ascending. Do not write to it. */
  readonly slots: Uint32Array;
  /** The same slots as stretches without gaps, which is faster where the stretches are long. */
  readonly runs: readonly SlotRun[];
  /** The entity in one of these slots, or the one that was there if this loop has destroyed it. */
  entityAt(slot: number): Entity;
}

class LentMembers implements Members {
  readonly #world: World;
  readonly #group: GroupState;
  readonly slots: Uint32Array;

  constructor(world: World, group: GroupState) {
    this.#world = world;
    this.#group = group;
    const { slots } = group.list;
    this.slots = group.isSettled ? slots : slots.filter((slot) => group.wasMember(slot));
  }

  get runs(): readonly SlotRun[] {
    return this.#group.list.runsOf(this.slots);
  }

  entityAt(slot: number): Entity {
    const { generations, slotCount } = this.#world.entities;
    const generation = generations[requireInteger('entityAt', 'the slot', slot, 0, slotCount - 1)]!;
    return entityOf(slot, generation & 1 ? generation : generation - 1);
  }
}

type Visitor = (members: Members, ...columns: never) => void;

/** Lends whole columns to `visit`. They never move during the call, whatever it creates or destroys. */
export function runColumnLoop(
  operation: string,
  world: World,
  group: GroupState,
  tokens: readonly unknown[],
  visit: Visitor,
): void {
  if (!Array.isArray(tokens)) {
    const problem = `its first argument must be an array of fields, but is ${show(tokens)}.`;
    throw new OrreryError('invalid-argument', operation, problem);
  }
  requireFunction(operation, 'the callback', visit);
  const fields = tokens.map((token) => {
    const field = world.fieldOf(operation, token, 'plain');
    if (group.include.includes(world.storeOf(field.component).presence)) return field;
    const problem = `this group's members need not have ${field.component.name}. Include it in the filter.`;
    throw new OrreryError('missing-component', operation, problem);
  });
  const columns = fields.map((field) => columnsOf(world, field));
  const borrow = (change: number): void => {
    group.list.borrowers += change;
    for (const field of fields) world.storeOf(field.component).borrowers[field.index]! += change;
  };

  const members = new LentMembers(world, group);
  const epoch = world.loops.mayDefer ? world.loops.open() : undefined;
  if (epoch !== undefined) world.entities.holdSlots();
  borrow(1);
  try {
    (visit as (members: Members, ...columns: unknown[]) => void)(members, ...columns);
  } finally {
    borrow(-1);
    if (epoch !== undefined) {
      world.entities.stopHoldingSlots();
      world.loops.close(epoch);
    }
  }
}
