import { OrreryError, show, showChoices, wrongValue } from '@orrery/runtime/engine';
import type { ComponentSchema, FieldSchema, PartSchema, Shape } from '../definitions/schema.js';
import { type Column, load } from './leaf.js';
import { fromStored, toStored } from './stored.js';

/**
 * Checked values for one component, in stored form and by column. Undefined means not given. An operation
 * fills its rows before it changes anything, so that a refused value leaves no trace.
 */
export type Row = unknown[];

export type Struct = Record<string, unknown>;

export function blankRow(component: ComponentSchema): Row {
  return new Array(component.leaves.length);
}

export function isGiven(field: FieldSchema, row: Row): boolean {
  return row[field.leaves[0]!.column] !== undefined;
}

function requireStruct(operation: string, name: string, keys: readonly string[], value: unknown): Struct {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Struct;
  throw wrongValue(operation, name, `an object { ${keys.join(', ')} }`, value);
}

/** Further properties of a struct are ignored, so that other libraries' vectors fit. */
export function fillRow(operation: string, shape: Shape, value: unknown, row: Row): void {
  const { leaf, members, keys, axisCount } = shape;
  if (leaf) {
    row[leaf.column] = toStored(operation, leaf, value);
    return;
  }
  const struct = requireStruct(operation, shape.name, keys, value);
  if (axisCount === 0) {
    for (let i = 0; i < members.length; i++) fillRow(operation, members[i]!, struct[keys[i]!], row);
    return;
  }
  // Reading by a literal name is several times faster than by a computed one.
  const { column } = members[0]!.leaf!;
  row[column] = toStored(operation, members[0]!.leaf!, struct.x);
  row[column + 1] = toStored(operation, members[1]!.leaf!, struct.y);
  if (axisCount === 3) row[column + 2] = toStored(operation, members[2]!.leaf!, struct.z);
}

export function fieldNamed(operation: string, component: ComponentSchema, key: string): FieldSchema {
  for (const field of component.fields) if (field.key === key) return field;
  const choices = showChoices(component.fields.map((field) => field.key));
  const problem = `${component.name} has no field ${show(key)}. It has ${choices}.`;
  throw new OrreryError('unknown-field', operation, problem);
}

/** Takes a field's value, or an object with any of a component's fields. */
export function fillPart(operation: string, part: PartSchema, value: unknown, row: Row): void {
  if (part.is === 'field') {
    fillRow(operation, part.shape, value, row);
    return;
  }
  const values = requireValues(operation, part, value);
  for (const key in values) {
    const field = fieldNamed(operation, part, key);
    if (values[key] !== undefined) fillRow(operation, field.shape, values[key], row);
  }
}

export function requireValues(operation: string, component: ComponentSchema, value: unknown): Struct {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Struct;
  const keys = component.fields.map((field) => field.key);
  return requireStruct(operation, component.name, keys, value);
}

function readLeaf({ leaf }: Shape, columns: readonly Column[], at: number): unknown {
  return fromStored(leaf!, load(leaf!, columns[leaf!.column]!, at));
}

/** A detached value. A struct is written into `out` if that is given. */
export function readValue(shape: Shape, columns: readonly Column[], at: number, out?: Struct): unknown {
  if (shape.leaf) return readLeaf(shape, columns, at);
  const { members, keys, axisCount } = shape;
  if (axisCount === 0) {
    const struct = out ?? {};
    for (let i = 0; i < members.length; i++) {
      const member = members[i]!;
      const into = member.leaf ? undefined : (out?.[keys[i]!] as Struct | undefined);
      struct[keys[i]!] = readValue(member, columns, at, into);
    }
    return struct;
  }
  const x = readLeaf(members[0]!, columns, at);
  const y = readLeaf(members[1]!, columns, at);
  if (!out) return axisCount === 2 ? { x, y } : { x, y, z: readLeaf(members[2]!, columns, at) };
  out.x = x;
  out.y = y;
  if (axisCount === 3) out.z = readLeaf(members[2]!, columns, at);
  return out;
}

/** The values of all fields by name, or `true` for a tag. */
export function readComponent(
  { fields }: ComponentSchema,
  columns: readonly Column[],
  at: number,
  out?: Struct,
): unknown {
  if (fields.length === 0) return true;
  const values = out ?? {};
  for (const { key, shape } of fields)
    values[key] = readValue(shape, columns, at, out?.[key] as Struct | undefined);
  return values;
}

/** An object in the shape of the value, with `leafOf`'s result in the place of each leaf. */
function mapShape(shape: Shape, leafOf: (leaf: NonNullable<Shape['leaf']>) => unknown): unknown {
  if (shape.leaf) return leafOf(shape.leaf);
  const struct: Struct = {};
  shape.keys.forEach((key, i) => {
    struct[key] = mapShape(shape.members[i]!, leafOf);
  });
  return struct;
}

/** A field's value in a row, or its default where it is not given. */
export function valueInRow(field: FieldSchema, row: Row): unknown {
  return mapShape(field.shape, (leaf) => fromStored(leaf, row[leaf.column] ?? leaf.initial));
}

export function readRow(field: FieldSchema, columns: readonly Column[], at: number): Row {
  const row = blankRow(field.component);
  for (const leaf of field.leaves) row[leaf.column] = load(leaf, columns[leaf.column]!, at);
  return row;
}
