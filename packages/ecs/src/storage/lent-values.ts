import type { FieldSchema } from '../definitions/schema.js';
import { type Cell, decode } from '../values/cells.js';
import type { Leaf } from '../values/leaf.js';

interface LentValue {
  readonly value: unknown;
  /** What the value encoded to when it was last looked at, and so what the column holds. */
  cell: Cell;
  /** What a replay would have in the column. */
  recorded: Cell;
}

/** One codec field's mutable values that the host has read, and so may have changed at any time since. */
export class LentValues {
  readonly field: FieldSchema;
  readonly leaf: Leaf;
  readonly bySlot: Map<number, LentValue> = new Map();

  constructor(field: FieldSchema) {
    this.field = field;
    this.leaf = field.leaves[0]!;
  }

  /** The same object each time, until the field is set or removed, or the context is restored. */
  valueAt(slot: number, cell: Cell): unknown {
    const lent = this.bySlot.get(slot);
    if (lent || !cell.isMutable) return (lent ?? cell).value;
    const value = decode('get', this.leaf, cell.data);
    this.bySlot.set(slot, { value, cell, recorded: cell });
    return value;
  }
}
