import { invalidArgument } from '@orrery/runtime/engine';
import type { ComponentSchema } from '../definitions/schema.js';
import { type Cell, cellOfData } from './cells.js';
import { blankRow, fieldNamed, fillRow, isGiven, type Row, requireValues, valueInRow } from './rows.js';

/** The saved fields that a row gives, as plain data by field name. Undefined if there are none. */
export function encodeRow(component: ComponentSchema, row: Row): Record<string, unknown> | undefined {
  let values: Record<string, unknown> | undefined;
  for (const field of component.fields) {
    if (field.kind === 'transient' || !isGiven(field, row)) continue;
    values ??= {};
    values[field.key] =
      field.kind === 'ref' ? (row[field.leaves[0]!.column] as Cell).data : valueInRow(field, row);
  }
  return values;
}

export function decodeRow(
  operation: string,
  component: ComponentSchema,
  data: unknown = {},
  row: Row = blankRow(component),
): Row {
  for (const [key, value] of Object.entries(requireValues(operation, component, data))) {
    const { kind, name, shape } = fieldNamed(operation, component, key);
    if (value === undefined) continue;
    if (kind === 'transient') {
      throw invalidArgument(operation, 'is transient, so no command can carry it.', name);
    }
    if (kind === 'ref') row[shape.leaf!.column] = cellOfData(operation, shape.leaf!, value);
    else fillRow(operation, shape, value, row);
  }
  return row;
}
