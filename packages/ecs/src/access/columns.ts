import { invalidArgument } from '@orrery/runtime/engine';
import type { FieldSchema, Shape } from '../definitions/schema.js';
import type { ComponentStore } from '../storage/component-store.js';
import type { World } from '../world.js';

/** Its getters give the columns of the moment. A prototype of its own lets V8 tell which, as it compiles a loop. */
function createView(store: ComponentStore, { keys, members }: Shape): object {
  const view: object = Object.create({});
  members.forEach((member, i) => {
    const content = member.leaf
      ? { get: store.columnCellOf(member.leaf).get }
      : { value: createView(store, member) };
    Object.defineProperty(view, keys[i]!, { ...content, enumerable: true });
  });
  return view;
}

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
  for (const leaf of field.leaves) if (leaf.arrayType) store.growWholeColumn(leaf, needed);
  if (field.shape.leaf) return store.columnCellOf(field.shape.leaf).get();
  store.columnViews[field.index] ??= createView(store, field.shape);
  return store.columnViews[field.index];
}
