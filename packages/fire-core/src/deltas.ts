import { requireInteger } from '@orrery/runtime/engine';
import { type FireCell, type FireColumns, unpackCell } from './field/columns.js';

/** How one cell differs from the tick before, through the rules and queued changes together. */
export interface FireDelta {
  readonly cellIndex: number;
  readonly before: FireCell;
  readonly after: FireCell;
  /** The fuel that fire took in this tick, as opposed to what a change removed. */
  readonly fuelBurnt: number;
}

export interface DeltaColumns {
  /** Ascending, without repeats. */
  readonly cellIndices: Uint32Array;
  readonly before: FireColumns;
  readonly after: FireColumns;
  readonly fuelBurnt: Uint8Array;
}

/**
 * A tick's deltas, one for each changed cell, in order of cell. Iterate for records, or read the columns to allocate
 * nothing. They stay valid for ever, and checkpoints share them, so never write to them.
 */
export interface FireDeltas extends DeltaColumns, Iterable<FireDelta> {
  readonly count: number;
  get(position: number): FireDelta;
}

export function createDeltas(columns: DeltaColumns): FireDeltas {
  const { cellIndices, before, after, fuelBurnt } = columns;
  const count = cellIndices.length;
  const read = (position: number): FireDelta => ({
    cellIndex: cellIndices[position]!,
    before: unpackCell(before, position),
    after: unpackCell(after, position),
    fuelBurnt: fuelBurnt[position]!,
  });
  return {
    ...columns,
    count,
    get: (position) => read(requireInteger('deltas.get', 'the position', position, 0, count - 1)),
    *[Symbol.iterator]() {
      for (let position = 0; position < count; position++) yield read(position);
    },
  };
}
