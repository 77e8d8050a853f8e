import type { NumericArray } from '@orrery/maths';

/** Holds a whole column, which is replaced only when the context outgrows it. */
export interface ColumnCell {
  readonly get: () => NumericArray | undefined;
  readonly replace: (column: NumericArray) => void;
}

/**
 * V8 runs a loop twice as fast if it knows its typed arrays to be constant. It takes a prototype's property for
 * a constant until that is deleted, and then compiles the loop again, so the column is kept in one.
 */
export function createColumnCell(): ColumnCell {
  const prototype: { column?: NumericArray } = {};
  const holder: typeof prototype = Object.create(prototype);
  return {
    get: () => holder.column,
    replace(column) {
      delete prototype.column;
      prototype.column = column;
    },
  };
}
