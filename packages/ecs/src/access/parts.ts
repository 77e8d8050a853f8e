import { invalidArgument, type OrreryError, requireBoolean, show, wrongValue } from '@orrery/runtime/engine';
import type { CommandGate } from '../commands/gate.js';
import { componentOf, type FieldSchema, floatFieldOf } from '../definitions/schema.js';
import { isTag } from '../edits/draft.js';
import { slotOf } from '../entity.js';
import type { ComponentStore } from '../storage/component-store.js';
import { PAGE_MASK } from '../storage/slot-set.js';
import { readFloats } from '../values/floats.js';
import { blankRow, fillPart, fillRow, type Struct } from '../values/rows.js';
import { toStored } from '../values/stored.js';
import type { World } from '../world.js';

/** The store of a plain field of floats that this living entity has, or else undefined. */
function floatStoreOf(
  { stores, entities }: World,
  entity: unknown,
  field: FieldSchema,
): ComponentStore | undefined {
  const { component } = field;
  const store = stores[component.index];
  return store?.schema === component && entities.has(entity) && store.has(slotOf(entity)) ? store : undefined;
}

export function readPart(
  operation: string,
  world: World,
  entity: unknown,
  token: unknown,
  out: unknown,
): unknown {
  const field = floatFieldOf(token);
  if (field !== undefined && (out === undefined || (typeof out === 'object' && out !== null))) {
    const store = floatStoreOf(world, entity, field);
    const slot = slotOf(entity as number);
    if (store !== undefined) return readFloats(field, store.columnsAt(slot), slot & PAGE_MASK, out);
  }
  return readAnyPart(operation, world, entity, token, out);
}

function readAnyPart(
  operation: string,
  world: World,
  entity: unknown,
  token: unknown,
  out: unknown,
): unknown {
  const part = world.partOf(operation, token);
  const store = world.storeOf(componentOf(part));
  const slot = world.slotWith(operation, entity, store);
  if (out !== undefined && (typeof out !== 'object' || out === null))
    throw wrongValue(operation, 'out', 'an object', out);
  // A game command may change a codec's value in place, and then fail.
  if (store.lentValues.length > 0 && world.core.isInside) world.core.beforeRawWrite(operation);
  return store.read(slot, part, out as Struct | undefined);
}

/** Nothing depends on a plain field's value, so changing one needs no more than this. */
function overwrite(
  operation: string,
  store: ComponentStore,
  slot: number,
  field: FieldSchema,
  value: unknown,
): void {
  const { leaf } = field.shape;
  if (leaf) {
    store.writeLeaf(slot, leaf, toStored(operation, leaf, value));
  } else {
    const row = blankRow(store.schema);
    fillRow(operation, field.shape, value, row);
    store.write(slot, field, row);
  }
}

export function writePart(
  operation: string,
  world: World,
  gate: CommandGate,
  entity: unknown,
  token: unknown,
  value: unknown,
): void {
  const field = floatFieldOf(token);
  if (field !== undefined && !world.core.isObserved) {
    if (floatStoreOf(world, entity, field)?.writeFloats(slotOf(entity as number), field, value)) return;
  }
  writeAnyPart(operation, world, gate, entity, token, value);
}

function writeAnyPart(
  operation: string,
  world: World,
  gate: CommandGate,
  entity: unknown,
  token: unknown,
  value: unknown,
): void {
  const part = world.partOf(operation, token);
  const store = world.storeOf(componentOf(part));
  const slot = world.slotOf(operation, entity);
  if (part.is === 'field' && part.kind === 'plain' && store.has(slot) && !world.core.isObserved) {
    overwrite(operation, store, slot, part, value);
    return;
  }
  const row = blankRow(store.schema);
  if (!isTag(part)) {
    fillPart(operation, part, value, row);
    gate.set(operation, store, slot, row);
  } else if (requireBoolean(operation, part.name, value)) {
    gate.set(operation, store, slot, row);
  } else if (store.has(slot)) {
    gate.remove(store, slot);
  }
}

/** For callers without types, whose value would otherwise be silently dropped. */
export function valueForAdd(value: unknown): OrreryError {
  const problem = `it takes no value, but was given ${show(value)}. Use set, or addRelation for a target.`;
  return invalidArgument('add', problem);
}
