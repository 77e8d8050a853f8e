import { isOrreryError } from '@orrery/runtime';
import { requireSchema, type Schema } from '@orrery/runtime/engine';
import { strFromU8 } from 'fflate';
import { MAX_BIGINT_DIGITS, MAX_DEPTH } from '../limits.js';
import { damaged } from '../problems.js';
import { arrayTypes, readPlanes } from './arrays.js';

export const isCount = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;

/** Reads the lines of one document, and turns their tags back into bigints and typed arrays. */
export class DocumentReader {
  readonly #name: string;
  readonly #planes: Uint8Array;
  /** Arrays may not take more than there is, or a small file could ask for the same bytes without end. */
  #bytesLeft: number;

  constructor(name: string, planes: Uint8Array) {
    this.#name = name;
    this.#planes = planes;
    this.#bytesLeft = planes.length;
  }

  read<T>(line: Uint8Array, schema: Schema<T>): T {
    const value = this.#visit(this.#parse(line), 0);
    try {
      return requireSchema('read', this.#name, value, schema);
    } catch (error) {
      throw isOrreryError(error) ? damaged(error.detail) : error;
    }
  }

  #parse(line: Uint8Array): unknown {
    try {
      return JSON.parse(strFromU8(line));
    } catch {
      throw damaged(`the text of its ${this.#name} is not JSON.`);
    }
  }

  /** It works in place, since a copy would double the memory that a file can ask for. */
  #visit(value: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH) this.#refuse(`data nested more than ${MAX_DEPTH} deep`);
    if (typeof value === 'number')
      return Number.isFinite(value) ? value + 0 : this.#refuse('an infinite number');
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length; at++) value[at] = this.#visit(value[at], depth + 1);
      return value;
    }
    if ('$bigint' in value) return this.#readBigint(value.$bigint);
    if ('$array' in value) return this.#readArray(value.$array);
    const record = value as Record<string, unknown>;
    const keys = Object.keys(record);
    const result = keys.some((key) => key.startsWith('$')) ? {} : record;
    for (const key of keys) {
      if (key === '__proto__' || /^\$(?!\$)/.test(key)) this.#refuse('a reserved key');
      result[key.startsWith('$') ? key.slice(1) : key] = this.#visit(record[key], depth + 1);
    }
    return result;
  }

  #readBigint(digits: unknown): bigint {
    const isValid =
      typeof digits === 'string' && digits.length <= MAX_BIGINT_DIGITS && /^-?\d+$/.test(digits);
    return isValid ? BigInt(digits) : this.#refuse('a malformed bigint');
  }

  #readArray(tag: unknown): unknown {
    const [kind, offset, length]: unknown[] = Array.isArray(tag) ? tag : [];
    const type = typeof kind === 'string' && Object.hasOwn(arrayTypes, kind) ? arrayTypes[kind] : undefined;
    if (!type || !isCount(offset) || !isCount(length)) return this.#refuse('a malformed array');
    const bytes = length * type.BYTES_PER_ELEMENT;
    this.#bytesLeft -= bytes;
    if (this.#bytesLeft < 0 || offset + bytes > this.#planes.length)
      this.#refuse('an array beyond its section');
    return readPlanes(type, length, this.#planes, offset);
  }

  #refuse(found: string): never {
    throw damaged(`there is ${found} in its ${this.#name}.`);
  }
}

export function* linesOf(text: Uint8Array): Generator<Uint8Array, undefined> {
  for (let start = 0; start <= text.length; ) {
    const end = text.indexOf(0x0a, start) + 1 || text.length + 1;
    yield text.subarray(start, end - 1);
    start = end;
  }
}
