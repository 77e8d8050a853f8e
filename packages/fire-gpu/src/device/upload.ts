import type { FireColumns } from '@orrery/fire-core';
import { EDIT_WORDS, type Resources } from './resources.js';

export type CellRange = readonly [start: number, end: number];

const stateOf = (field: FireColumns, index: number): number =>
  field.cells[index]! | (field.transport[index]! << 16);

/** Overwrites ranges of cells in all four planes. */
export function uploadRanges(
  queue: GPUQueue,
  resources: Resources,
  field: FireColumns,
  ranges: readonly CellRange[],
): void {
  for (const [start, end] of ranges) {
    const states = new Uint32Array(end - start);
    for (let index = start; index < end; index++) states[index - start] = stateOf(field, index);
    const planes = [
      states,
      field.materials.subarray(start, end),
      new Uint32Array(field.environment.subarray(start, end)),
      field.targetIds.subarray(start, end),
    ];
    planes.forEach((words, plane) => {
      queue.writeBuffer(resources.planes, 4 * (plane * field.cells.length + start), words);
    });
  }
}

/** Lists single cells for the `edit` pass. */
export function uploadEdits(
  queue: GPUQueue,
  resources: Resources,
  field: FireColumns,
  cells: Uint32Array,
): void {
  if (cells.length === 0) return;
  const words = new Uint32Array(EDIT_WORDS * cells.length);
  let at = 0;
  for (const index of cells) {
    words[at++] = index;
    words[at++] = stateOf(field, index);
    words[at++] = field.materials[index]!;
    words[at++] = field.environment[index]!;
    words[at++] = field.targetIds[index]!;
  }
  queue.writeBuffer(resources.edits, 0, words);
}
