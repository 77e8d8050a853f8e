import type { Int3 } from '@orrery/maths';
import { arrayKindOf, invalidArgument } from '@orrery/runtime/engine';
import type { FireChange } from '../changes/change.js';
import { applyEdit, compileChanges, EDIT_LENGTH } from '../changes/edits.js';
import { type CellAddress, FireGrid, requireCell } from '../grid.js';
import { defaultMaterials, type MaterialSchema } from '../materials/schema.js';
import { EMPTY_CELL } from '../words/words.js';
import {
  columnNames,
  columnTypeOf,
  createColumns,
  type FireCell,
  type FireColumns,
  unpackCell,
} from './columns.js';

/** A whole grid as plain data: a simulation's starting point, or a snapshot of one. */
export interface FireField extends FireColumns {
  readonly size: Int3;
}

/** Checks a field from outside, and returns its grid. */
export function requireFireField(operation: string, field: FireField): FireGrid {
  const grid = new FireGrid(field?.size);
  for (const name of columnNames) {
    const kind = columnTypeOf(name).name;
    if (arrayKindOf(field[name]) === kind && field[name].length === grid.cellCount) continue;
    throw invalidArgument(
      operation,
      `must be a ${kind} of ${grid.cellCount}. Start from FireField.create.`,
      `field.${name}`,
    );
  }
  return grid;
}

export const FireField = {
  /** A grid of open air. */
  create(size: Int3): FireField {
    const grid = new FireGrid(size);
    const field = { size: grid.size, ...createColumns(grid.cellCount) };
    field.cells.fill(EMPTY_CELL);
    return field;
  },

  /** Makes the changes at once, in order. If one is refused, none is made. */
  edit(field: FireField, changes: readonly FireChange[], materials: MaterialSchema = defaultMaterials): void {
    const grid = requireFireField('FireField.edit', field);
    const edits = compileChanges('FireField.edit', changes, grid, materials);
    for (let at = 0; at < edits.length; at += EDIT_LENGTH)
      applyEdit(field, edits[at]!, edits[at + 1]!, edits[at + 2]!);
  },

  getCell(field: FireField, cell: CellAddress): FireCell {
    const grid = { size: field.size, cellCount: field.cells.length };
    return unpackCell(field, requireCell('FireField.getCell', 'cell', grid, cell));
  },
};
