import { invalidArgument } from '@orrery/runtime/engine';
import type { FieldSchema } from '../definitions/schema.js';
import { mapShape } from '../values/rows.js';
import type { World } from '../world.js';

/** A plain field's whole columns, in the shape of its value. A string in a struct has none. */
export function columnsOf(operation: string, world: World, field: FieldSchema): unknown {
  if (!field.leaves.some((leaf) => leaf.arrayType)) {
    const problem = `${field.name} holds only strings, which have no columns. Use get and set.`;
    throw invalidArgument(operation, problem);
  }
  const store = world.storeOf(field.component);
  const { slotCount, limit } = world.entities;
  // Columns that a callback holds must not move. They cover every slot that a loop inside it can visit.
  const isBorrowed = store.borrowers[field.index]! > 0;
  const needed = isBorrowed ? 0 : world.hasFixedColumns ? limit : slotCount;
  return mapShape(field.shape, (leaf) => leaf.arrayType && store.wholeColumn(leaf, needed));
}
