import type { NumericArray } from '@orrery/maths';
import { formatPath, OrreryError, show } from '../errors.js';

/** What commands, systems and checkpoints may hold. Numbers are finite; an undefined property counts as absent. */
export type Data =
  | null
  | boolean
  | number
  | bigint
  | string
  | NumericArray
  | readonly Data[]
  | { readonly [key: string]: Data | undefined };

/** Marks a `Table`. It is registered, so that a stack knows those made by another installed copy of this package. */
export const TABLE: symbol = /* @__PURE__ */ Symbol.for('orrery.table.1');

const MAX_DEPTH = 64;
const USE_PLAIN_DATA =
  'Use plain data: finite numbers, strings, booleans, null, bigints, arrays, typed arrays and plain objects.';
const TABLE_REMEDY = "A table must be a property of a system's starting state, and can be nowhere else.";

/** The name of a typed array's type, also for one from another realm. */
export function arrayKindOf(value: unknown): string | undefined {
  const kind = ArrayBuffer.isView(value) ? (value as NumericArray)[Symbol.toStringTag] : undefined;
  return kind?.endsWith('Array') ? kind : undefined;
}

/** Whether a value is a plain object, also one from another realm. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Orders by UTF-16 code unit, which no locale changes. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

type Mode = 'in-place' | 'copy' | 'frozen-copy' | 'immutable-copy';

/** Remembers which objects belong to one tree of state, and when each was last met. */
export class Ownership {
  readonly #lastWalk = new WeakMap<object, number>();
  #walk = 0;

  beginWalk(): void {
    this.#walk++;
  }

  /** False for an object from elsewhere, a frozen one, and one that this walk has met already. */
  canKeep(value: object): boolean {
    return (this.#lastWalk.get(value) ?? this.#walk) < this.#walk && !Object.isFrozen(value);
  }

  claim<T extends object>(value: T): T {
    this.#lastWalk.set(value, this.#walk);
    return value;
  }
}

class DataWalk {
  readonly #operation: string;
  readonly #mode: Mode;
  readonly #path: (string | number)[];
  readonly #ownership: Ownership | undefined;

  constructor(operation: string, name: string, mode: Mode, ownership?: Ownership) {
    this.#ownership = ownership;
    this.#operation = operation;
    this.#mode = mode;
    this.#path = [name];
  }

  visit(value: unknown): unknown {
    if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : this.#refuse(show(value));
    if (
      value === null ||
      typeof value === 'string' ||
      typeof value === 'boolean' ||
      typeof value === 'bigint'
    ) {
      return value;
    }
    if (this.#path.length > MAX_DEPTH) this.#refuse(`nested more than ${MAX_DEPTH} deep, or contains itself`);
    if (arrayKindOf(value)) return this.#visitNumbers(value as NumericArray);
    if (!Array.isArray(value) && !isRecord(value))
      this.#refuse(show(value), TABLE in Object(value) ? TABLE_REMEDY : USE_PLAIN_DATA);
    const result = Array.isArray(value) ? this.#visitArray(value) : this.#visitRecord(value);
    return this.#mode === 'in-place' || this.#mode === 'copy' ? result : Object.freeze(result);
  }

  #targetFor<T extends object>(source: T, create: (source: T) => T): T {
    const canKeep = this.#mode === 'in-place' && (this.#ownership?.canKeep(source) ?? true);
    const target = canKeep ? source : create(source);
    return this.#ownership?.claim(target) ?? target;
  }

  #visitChild(key: string | number, value: unknown): unknown {
    this.#path.push(key);
    const result = this.visit(value);
    this.#path.pop();
    return result;
  }

  #visitArray(values: unknown[]): unknown[] {
    const result = this.#targetFor(values, () => []);
    for (let i = 0; i < values.length; i++) {
      const child = this.#visitChild(i, values[i]);
      if (!Object.is(result[i], child)) result[i] = child;
    }
    return result;
  }

  #visitRecord(record: Record<string, unknown>): Record<string, unknown> {
    const result = this.#targetFor<Record<string, unknown>>(record, () => ({}));
    for (const key of Object.keys(record)) {
      if (key === '__proto__') this.#refuse('an object with the key "__proto__"');
      if (record[key] === undefined) {
        delete result[key];
        continue;
      }
      const child = this.#visitChild(key, record[key]);
      if (!Object.is(result[key], child)) result[key] = child;
    }
    return result;
  }

  #visitNumbers(values: NumericArray): NumericArray {
    if (this.#mode === 'immutable-copy')
      this.#refuse(show(values), 'A typed array cannot be frozen, so use an ordinary array here.');
    // Not `values.slice()`, which on a Node Buffer shares memory.
    const result = this.#targetFor(
      values,
      (source) => Uint8Array.prototype.slice.call(source) as NumericArray,
    );
    if (!arrayKindOf(result)!.startsWith('Float')) return result;
    for (let i = 0; i < result.length; i++) {
      if (result[i] === 0) result[i] = 0;
      else if (!Number.isFinite(result[i])) this.#visitChild(i, result[i]);
    }
    return result;
  }

  #refuse(found: string, remedy: string = USE_PLAIN_DATA): never {
    const [name, ...steps] = this.#path.slice(0, 10);
    throw new OrreryError('invalid-argument', this.#operation, `is ${found}. ${remedy}`, {
      path: formatPath(String(name), steps),
    });
  }
}

/** A deep copy with -0 turned into 0. Refuses anything but plain data, naming its path from `name`. */
export function cloneData<T>(operation: string, name: string, value: T): T {
  return new DataWalk(operation, name, 'copy').visit(value) as T;
}

/** Like `cloneData`, with every object and array frozen. */
export function frozenCopy<T>(operation: string, name: string, value: T): T {
  return new DataWalk(operation, name, 'frozen-copy').visit(value) as T;
}

/** Like `frozenCopy`, but refuses typed arrays, so that nothing in the copy can ever change. */
export function immutableCopy<T>(operation: string, name: string, value: T): T {
  return new DataWalk(operation, name, 'immutable-copy').visit(value) as T;
}

/**
 * Makes `value` what its clone would be, so that a run behaves the same with and without a restore. It works in
 * place, except that with `ownership` it replaces shared and frozen objects by copies.
 */
export function normalizeData<T extends object>(
  operation: string,
  name: string,
  value: T,
  ownership?: Ownership,
): T {
  ownership?.beginWalk();
  return new DataWalk(operation, name, 'in-place', ownership).visit(value) as T;
}
