import type { FieldSchema } from '../definitions/schema.js';
import { type Column, load } from '../values/leaf.js';
import type { Row } from '../values/rows.js';

/** Equal for equal values of one field. It is never saved. */
export type Key = unknown;

/** The slots that hold each value of a primary key or an index field. */
export class KeyIndex {
  readonly field: FieldSchema;
  readonly isUnique: boolean;
  /** A lone slot is kept bare, which is all that a primary key ever needs. */
  readonly #slots = new Map<Key, number | Set<number>>();

  constructor(field: FieldSchema) {
    this.field = field;
    this.isUnique = field.kind === 'primary-key';
  }

  /** The default's key where the row does not give the field. */
  keyInRow(row: Row): Key {
    const { leaves } = this.field;
    if (leaves.length === 1) return row[leaves[0]!.column] ?? leaves[0]!.initial;
    return JSON.stringify(leaves.map((leaf) => row[leaf.column] ?? leaf.initial));
  }

  keyAt(columns: readonly Column[], at: number): Key {
    const { leaves } = this.field;
    if (leaves.length === 1) return load(leaves[0]!, columns[leaves[0]!.column]!, at);
    return JSON.stringify(leaves.map((leaf) => load(leaf, columns[leaf.column]!, at)));
  }

  /** For primary keys. */
  ownerOf(key: Key): number | undefined {
    return this.#slots.get(key) as number | undefined;
  }

  /** In ascending order, which a restore reproduces without saving it. */
  slotsOf(key: Key): Uint32Array {
    const slots = this.#slots.get(key) ?? [];
    return new Uint32Array(typeof slots === 'number' ? [slots] : [...slots]).sort();
  }

  add(key: Key, slot: number): void {
    const slots = this.#slots.get(key);
    if (slots === undefined) this.#slots.set(key, slot);
    else if (typeof slots === 'number') this.#slots.set(key, new Set([slots, slot]));
    else slots.add(slot);
  }

  delete(key: Key, slot: number): void {
    const slots = this.#slots.get(key)!;
    if (typeof slots === 'number' || slots.size === 1) this.#slots.delete(key);
    else slots.delete(slot);
  }
}
