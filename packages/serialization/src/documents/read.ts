import { strFromU8 } from 'fflate';
import type { ZodMiniType } from 'zod/mini';
import { damaged } from '../problems.js';
import { arrayTypes, readPlanes } from './arrays.js';
import { check } from './check.js';
import { MAX_BIGINT_DIGITS, MAX_DEPTH } from './limits.js';

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

/** Turns the tags of parsed JSON back into bigints and typed arrays. */
class Reviver {
  readonly #name: string;
  readonly #planes: Uint8Array;
  /** Arrays may not take more than there is, or a small file could ask for the same bytes without end. */
  #bytesLeft: number;

  constructor(name: string, planes: Uint8Array) {
    this.#name = name;
    this.#planes = planes;
    this.#bytesLeft = planes.length;
  }

  visit(value: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH) this.#refuse(`data nested more than ${MAX_DEPTH} deep`);
    if (typeof value === 'number')
      return Number.isFinite(value) ? value + 0 : this.#refuse('an infinite number');
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.visit(item, depth + 1));
    if ('$bigint' in value) return this.#readBigint(value.$bigint);
    if ('$array' in value) return this.#readArray(value.$array);
    const result: Record<string, unknown> = {};
    for (const [key, item] of Object.entries(value)) {
      if (key === '__proto__' || /^\$(?!\$)/.test(key)) this.#refuse('a reserved key');
      result[key.startsWith('$') ? key.slice(1) : key] = this.visit(item, depth + 1);
    }
    return result;
  }

  #readBigint(digits: unknown): bigint {
    const isSound =
      typeof digits === 'string' && digits.length <= MAX_BIGINT_DIGITS && /^-?\d+$/.test(digits);
    return isSound ? BigInt(digits) : this.#refuse('a malformed bigint');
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
    throw damaged(`there is ${found} in its ${this.#name}`);
  }
}

function parseJson(name: string, text: Uint8Array): unknown {
  try {
    return JSON.parse(strFromU8(text));
  } catch {
    throw damaged(`the text of its ${name} is not JSON`);
  }
}

export function readDocument<T>(
  name: string,
  shape: ZodMiniType<T>,
  text: Uint8Array,
  planes: Uint8Array,
): T {
  const result = check(shape, new Reviver(name, planes).visit(parseJson(name, text), 0));
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw damaged(`${[name, ...path.slice(0, 10).map(String)].join('.')} is wrong (${message})`);
}
