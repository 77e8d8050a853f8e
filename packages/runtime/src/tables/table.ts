import { invalidArgument, wrongValue } from '../checks/arguments.js';
import { type Data, immutableCopy, isRecord, TABLE } from '../data/plain-data.js';
import { OrreryError, show } from '../errors.js';
import { blockKeyOf, isTableKey, LiveRows, type Rows, type TableKey } from './rows.js';

/** A record as a table gives it out. To change it, use `set` or `update`. */
export type Frozen<T> = T extends number | string | bigint | boolean | null | undefined
  ? T
  : { readonly [K in keyof T]: Frozen<T[K]> };

/** Set while `tableOver` builds a table, which keeps storage out of the public constructor. */
let givenRows: Rows | undefined;

/**
 * Records by key, for a system's large state. Ticking, hashing, saving and rolling back cost only the records that
 * have changed, however many there are. Make it a property of the system's `state`:
 * `state: { huts: new Table<{ health: number }>() }`.
 *
 * It works like a `Map`, with three differences. Keys are numbers or strings. Records are plain data without typed
 * arrays, which the table copies and freezes. And loops go in order of key, numbers first, so that they do not
 * depend on history; they skip what is deleted and do not reach what is added meanwhile.
 *
 * A table is a direct property of the starting `state`, and is never replaced. To add one in a patch, raise the
 * system's `version` and return it from `migrate`: `new Table(saved.trees.entries())` converts an array.
 */
export class Table<Value, Key extends number | string = number> implements Iterable<[Key, Frozen<Value>]> {
  readonly #rows: Rows;

  constructor(entries: Iterable<readonly [Key, Value | NoInfer<Frozen<Value>>]> = []) {
    this.#rows = givenRows ?? new LiveRows('table');
    givenRows = undefined;
    Object.defineProperty(this, TABLE, { value: true });
    // So that Node's console shows the records.
    Object.defineProperty(this, Symbol.for('nodejs.util.inspect.custom'), { value: () => new Map(this) });
    Object.freeze(this);
    if (typeof entries?.[Symbol.iterator] !== 'function')
      throw wrongValue('Table', 'entries', 'a list of [key, record] pairs', entries);
    for (const entry of entries) {
      if (!Array.isArray(entry)) throw wrongValue('Table', 'an entry', 'a [key, record] pair', entry);
      this.#put('Table', entry[0], entry[1]);
    }
  }

  get size(): number {
    return this.#rows.size;
  }

  has(key: Key): boolean {
    return this.#rows.get(key) !== undefined;
  }

  get(key: Key): Frozen<Value> | undefined {
    return this.#rows.get(key) as Frozen<Value> | undefined;
  }

  /** Adds a record, or replaces it. */
  set(key: Key, record: Value | Frozen<Value>): this {
    this.#put('set', key, record);
    return this;
  }

  /** Replaces some properties of a record that exists, and returns the new record. */
  update(key: Key, changes: Partial<Value | Frozen<Value>>): Frozen<Value> {
    const record = this.#rows.get(key);
    if (record === undefined) {
      const problem = `${this.#rows.path} has no record ${show(key)}. Use set to add one.`;
      throw new OrreryError('unknown-record', 'update', problem);
    }
    if (!isRecord(record) || !isRecord(changes))
      throw invalidArgument('update', 'the record and the changes must be plain objects. Use set instead.');
    return this.#put('update', key, { ...record, ...changes }) as Frozen<Value>;
  }

  /** Returns whether there was such a record. */
  delete(key: Key): boolean {
    const wasThere = this.has(key);
    this.#rows.write('delete', key, undefined);
    return wasThere;
  }

  clear(): void {
    for (const key of this.#rows.keys()) this.#rows.write('clear', key, undefined);
  }

  *keys(): IterableIterator<Key> {
    for (const key of this.#rows.keys() as readonly Key[]) if (this.has(key)) yield key;
  }

  *values(): IterableIterator<Frozen<Value>> {
    for (const [, record] of this.entries()) yield record;
  }

  *entries(): IterableIterator<[Key, Frozen<Value>]> {
    for (const key of this.#rows.keys() as readonly Key[]) {
      const record = this.get(key);
      if (record !== undefined) yield [key, record];
    }
  }

  [Symbol.iterator](): IterableIterator<[Key, Frozen<Value>]> {
    return this.entries();
  }

  /** The `[key, record]` pairs, which the constructor takes. */
  toJSON(): [Key, Frozen<Value>][] {
    return [...this];
  }

  #put(operation: string, key: unknown, record: unknown): Data {
    if (!isTableKey(key)) throw wrongValue(operation, 'the key', 'a finite number or a string', key);
    const copy = immutableCopy(operation, blockKeyOf(this.#rows.path, key), record) as Data;
    this.#rows.write(operation, key, copy);
    return copy;
  }
}

export type AnyTable = Table<unknown, TableKey>;

export function isTable(value: unknown): value is AnyTable {
  return typeof value === 'object' && value !== null && TABLE in value;
}

export function tableOver(rows: Rows): AnyTable {
  givenRows = rows;
  return new Table();
}
