import type { NumericArray } from '@orrery/runtime';
import { arrayKindOf, isRecord, OrreryError, show } from '@orrery/runtime/engine';
import { strToU8 } from 'fflate';
import { MAX_BIGINT_DIGITS, MAX_DEPTH } from '../limits.js';
import { arrayTypes, writePlanes } from './arrays.js';

/** Plain data as lines of JSON, with its typed arrays set apart. It refuses whatever would not read back the same. */
export class DocumentWriter {
  readonly text: Uint8Array;
  arrayBytes: number = 0;
  readonly #operation: string;
  readonly #arrays: NumericArray[] = [];
  readonly #path: (string | number)[] = [];

  constructor(operation: string, lines: readonly object[]) {
    this.#operation = operation;
    const parts = lines.map((line, index) =>
      strToU8((index > 0 ? '\n' : '') + JSON.stringify(this.#visit(line))),
    );
    this.text = new Uint8Array(parts.reduce((size, { length }) => size + length, 0));
    let offset = 0;
    for (const part of parts) {
      this.text.set(part, offset);
      offset += part.length;
    }
  }

  packArrays(): Uint8Array {
    const planes = new Uint8Array(this.arrayBytes);
    let offset = 0;
    for (const values of this.#arrays) {
      writePlanes(values, planes, offset);
      offset += values.byteLength;
    }
    return planes;
  }

  #visit(value: unknown): unknown {
    if (this.#path.length > MAX_DEPTH) this.#refuse(`nested more than ${MAX_DEPTH} deep, or contains itself`);
    if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
      return value;
    if (typeof value === 'bigint') {
      const digits = String(value);
      return digits.length > MAX_BIGINT_DIGITS
        ? this.#refuse(`a bigint of more than ${MAX_BIGINT_DIGITS} digits`)
        : { $bigint: digits };
    }
    if (Array.isArray(value)) return Array.from(value, (item, index) => this.#visitChild(index, item));
    if (isRecord(value)) return this.#visitRecord(value);
    const kind = arrayKindOf(value);
    if (!kind || !Object.hasOwn(arrayTypes, kind)) return this.#refuse(show(value));
    const values = value as NumericArray;
    const tag = { $array: [kind, this.arrayBytes, values.length] };
    this.#arrays.push(values);
    this.arrayBytes += values.byteLength;
    return tag;
  }

  #visitRecord(record: Record<string, unknown>): object {
    const result: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(record)) {
      if (key === '__proto__') this.#refuse('an object with the key "__proto__"');
      if (value !== undefined) result[key.startsWith('$') ? `$${key}` : key] = this.#visitChild(key, value);
    }
    return result;
  }

  #visitChild(key: string | number, value: unknown): unknown {
    this.#path.push(key);
    const result = this.#visit(value);
    this.#path.pop();
    return result;
  }

  #refuse(found: string): never {
    throw new OrreryError(
      'invalid-argument',
      this.#operation,
      `${this.#path.slice(0, 10).join('.')} is ${found}. Use plain data: finite numbers, strings, booleans, null, bigints, arrays, typed arrays and plain objects.`,
    );
  }
}
