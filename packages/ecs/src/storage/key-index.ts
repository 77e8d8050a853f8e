import type { FieldSchema } from '../definitions/schema.js';
import { type Column, type Leaf, load } from '../values/leaf.js';
import type { Row } from '../values/rows.js';

/** Equal for equal values of one field. It is never saved. */
export type Key = unknown;

/** The slots that hold each value of a primary key or an index field. */
export class KeyIndex {
  readonly field: FieldSchema;
  readonly isUnique: boolean;
  /** A lone slot is kept bare, which is all that a primary key ever needs. */
  readonly #slots = new Map<Key, number | Set<number>>();
  /** Whether the leaves are whole numbers that fit one exact number together, as a grid's cells do. */
  readonly #fitsNumber: boolean;

  constructor(field: FieldSchema) {
    this.field = field;
    this.isUnique = field.kind === 'primary-key';
    this.#fitsNumber = field.leaves.reduce((keys, leaf) => keys * (leaf.max - leaf.min + 1), 1) <= 2 ** 53;
  }

  /** The default's key where the row does not give the field. */
  keyInRow(row: Row): Key {
    return this.#keyOf((leaf) => row[leaf.column] ?? leaf.initial);
  }

  keyAt(columns: readonly Column[], at: number): Key {
    return this.#keyOf((leaf) => load(leaf, columns[leaf.column]!, at));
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

  #keyOf(storedOf: (leaf: Leaf) => unknown): Key {
    const { leaves } = this.field;
    if (leaves.length === 1) return storedOf(leaves[0]!);
    if (!this.#fitsNumber) return JSON.stringify(leaves.map(storedOf));
    let key = 0;
    for (const leaf of leaves)
      key = key * (leaf.max - leaf.min + 1) + ((storedOf(leaf) as number) - leaf.min);
    return key;
  }
}
