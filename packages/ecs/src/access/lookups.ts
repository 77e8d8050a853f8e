import { OrreryError } from '@orrery/runtime/engine';
import type { FieldSchema } from '../definitions/schema.js';
import type { Entity } from '../entity.js';
import type { KeyIndex } from '../storage/key-index.js';
import { blankRow, fillRow, type Row, valueInRow } from '../values/rows.js';
import type { World } from '../world.js';

function indexOf(world: World, field: FieldSchema): KeyIndex {
  return world.storeOf(field.component).indexOfField[field.index]!;
}

function rowOf(operation: string, field: FieldSchema, value: unknown): Row {
  const row = blankRow(field.component);
  fillRow(operation, field.shape, value, row);
  return row;
}

export function findByKey(
  operation: string,
  world: World,
  token: unknown,
  value: unknown,
): Entity | undefined {
  const index = indexOf(world, world.fieldOf(operation, token, 'primary-key'));
  const slot = index.ownerOf(index.keyInRow(rowOf(operation, index.field, value)));
  return slot === undefined ? undefined : world.entities.entityAt(slot);
}

export function requireByKey(operation: string, world: World, token: unknown, value: unknown): Entity {
  const entity = findByKey(operation, world, token, value);
  if (entity !== undefined) return entity;
  const field = world.fieldOf(operation, token, 'primary-key');
  const key = JSON.stringify(valueInRow(field, rowOf(operation, field, value)));
  const problem = `no entity has the ${field.name} ${key}. Use tryGetEntityByKey if that can happen.`;
  throw new OrreryError('unknown-key', operation, problem);
}

export function findByIndex(operation: string, world: World, token: unknown, value: unknown): Entity[] {
  const index = indexOf(world, world.fieldOf(operation, token, 'index'));
  const entities: Entity[] = [];
  for (const slot of index.slotsOf(index.keyInRow(rowOf(operation, index.field, value)))) {
    entities.push(world.entities.entityAt(slot));
  }
  return entities;
}
