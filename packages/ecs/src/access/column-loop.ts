import { OrreryError, requireFunction, requireInteger, wrongValue } from '@orrery/runtime/engine';
import { type Entity, entityOf } from '../entity.js';
import type { GroupState } from '../groups/group-state.js';
import type { World } from '../world.js';
import { columnsOf } from './columns.js';

/** A group's members as places in columns. Like the columns, it is valid only inside its callback. */
export interface Members {
  /** Ascending. */
  readonly slots: Readonly<Uint32Array>;
  /** The same slots in stretches, each from `start` up to but without `end`. Faster where they are long. */
  forEachRun(visit: (start: number, end: number) => void): void;
  /** The entity in one of these slots, or the one that was there if this loop has destroyed it. */
  entityAt(slot: number): Entity;
}

// Closures rather than methods, so that a callback can destructure them.
function lendMembers({ entities }: World, group: GroupState, isReading: boolean): Members {
  const all = group.list.slots;
  const slots = group.isSettled ? all : all.filter((slot) => group.wasMember(slot));
  return {
    // A reader, such as a renderer that sorts by depth, must not be able to reorder the loops of systems.
    slots: isReading ? slots.slice() : slots,
    forEachRun(visit) {
      const runs = group.list.runsOf(slots);
      for (let i = 0; i < runs.length; i += 2) visit(runs[i]!, runs[i + 1]!);
    },
    entityAt(slot) {
      requireInteger('entityAt', 'the slot', slot, 0, entities.slotCount - 1);
      const generation = entities.generations[slot]!;
      return entityOf(slot, generation & 1 ? generation : generation - 1);
    },
  };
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
  if (!Array.isArray(tokens)) throw wrongValue(operation, 'its first argument', 'an array of fields', tokens);
  requireFunction(operation, 'the callback', visit);
  const fields = tokens.map((token) => {
    const field = world.fieldOf(operation, token, 'plain');
    if (group.include.includes(world.storeOf(field.component).presence)) return field;
    const problem = `this group's members need not have ${field.component.name}. Include it in the filter.`;
    throw new OrreryError('missing-component', operation, problem);
  });
  const columns = fields.map((field) => columnsOf(operation, world, field));
  const borrow = (change: number): void => {
    group.list.borrowers += change;
    for (const field of fields) world.storeOf(field.component).borrowers[field.index]! += change;
  };

  const members = lendMembers(world, group, operation === 'readColumns');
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
