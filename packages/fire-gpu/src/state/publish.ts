import type { FireColumns } from '@orrery/fire-core';
import {
  applyEdit,
  buildColumns,
  columnNames,
  createColumns,
  type DeltaColumns,
  EDIT_LENGTH,
  materialLayout,
  writeBits,
} from '@orrery/fire-core/internal';
import { burnHistoryIn, cellIndexIn, fuelBurntIn } from '../device/records.js';

/** The cells that the edits name, in order and without repeats. */
export function cellsEditedBy(edits: readonly number[]): Uint32Array {
  const cells = new Uint32Array(edits.length / EDIT_LENGTH);
  for (let i = 0; i < cells.length; i++) cells[i] = edits[i * EDIT_LENGTH]!;
  cells.sort();
  return cells.filter((cell, i) => i === 0 || cell !== cells[i - 1]);
}

function unite(records: Uint32Array, edited: Uint32Array): Pick<DeltaColumns, 'cellIndices' | 'fuelBurnt'> {
  const cellIndices = new Uint32Array(records.length / 2 + edited.length);
  const fuelBurnt = new Uint8Array(cellIndices.length);
  let count = 0;
  let next = 0;
  for (let at = 0; at < records.length; at += 2) {
    const cell = cellIndexIn(records[at]!);
    for (; next < edited.length && edited[next]! <= cell; next++) {
      if (edited[next] !== cell) cellIndices[count++] = edited[next]!;
    }
    fuelBurnt[count] = fuelBurntIn(records[at]!);
    cellIndices[count++] = cell;
  }
  while (next < edited.length) cellIndices[count++] = edited[next++]!;
  return { cellIndices: cellIndices.subarray(0, count), fuelBurnt: fuelBurnt.subarray(0, count) };
}

function gather(from: FireColumns, indices: Uint32Array): FireColumns {
  const to = createColumns(indices.length);
  for (let i = 0; i < indices.length; i++) {
    const cell = indices[i]!;
    to.cells[i] = from.cells[cell]!;
    to.transport[i] = from.transport[cell]!;
    to.materials[i] = from.materials[cell]!;
    to.environment[i] = from.environment[cell]!;
    to.targetIds[i] = from.targetIds[cell]!;
  }
  return to;
}

/** Leaves out the cells that an edit did not alter, or put back as they were. */
function dropUnchanged(deltas: DeltaColumns): DeltaColumns {
  const { before, after } = deltas;
  const isChanged = new Uint8Array(deltas.cellIndices.length);
  for (const name of columnNames) {
    const [old, now] = [before[name], after[name]];
    for (let i = 0; i < isChanged.length; i++) if (old[i] !== now[i]) isChanged[i] = 1;
  }
  const keep = (_: number, i: number): boolean => isChanged[i] === 1;
  const isAllChanged = !isChanged.includes(0);
  return {
    cellIndices: deltas.cellIndices.filter(keep),
    fuelBurnt: deltas.fuelBurnt.filter(keep),
    before: isAllChanged ? before : buildColumns((name) => before[name].filter(keep)),
    after: isAllChanged ? after : buildColumns((name) => after[name].filter(keep)),
  };
}

/** Writes the GPU's result into the field, then the queued edits in order, and returns what the two changed. */
export function publish(
  field: FireColumns,
  records: Uint32Array,
  edits: readonly number[],
  edited: Uint32Array,
): DeltaColumns {
  const { cellIndices, fuelBurnt } = unite(records, edited);
  const before = gather(field, cellIndices);
  for (let at = 0; at < records.length; at += 2) {
    const cell = cellIndexIn(records[at]!);
    field.cells[cell] = records[at + 1]!;
    field.transport[cell] = records[at + 1]! >>> 16;
    field.materials[cell] = writeBits(
      field.materials[cell]!,
      materialLayout.burnHistory,
      burnHistoryIn(records[at]!),
    );
  }
  for (let at = 0; at < edits.length; at += EDIT_LENGTH)
    applyEdit(field, edits[at]!, edits[at + 1]!, edits[at + 2]!);
  const deltas = { cellIndices, fuelBurnt, before, after: gather(field, cellIndices) };
  return edits.length === 0 ? deltas : dropUnchanged(deltas);
}
