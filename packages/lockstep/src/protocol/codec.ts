import type { NumericArray } from '@orrery/runtime';
import { arrayKindOf, isRecord } from '@orrery/runtime/engine';

// Messages are JSON. A bigint or a typed array is an object with the one key "$", and a real key that begins
// with "$" gets another. The text is all ASCII, so its length is its size.

type ArrayType = { from(values: never[]): NumericArray };

const arrayTypes = new Map<string, ArrayType>();

function arrayTypeOf(kind: string): ArrayType | undefined {
  if (arrayTypes.size === 0) {
    const small = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array];
    const large = [Int32Array, Uint32Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array];
    for (const type of [...small, ...large]) arrayTypes.set(type.name, type as ArrayType);
  }
  return arrayTypes.get(kind);
}

function toJson(value: unknown): unknown {
  if (typeof value === 'bigint') return { $: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(toJson);
  const kind = arrayKindOf(value);
  if (kind) return { $: [kind, Array.from(value as ArrayLike<unknown>, toJson)] };
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key.startsWith('$') ? `$${key}` : key, toJson(item)]),
  );
}

export function encode(message: unknown): string {
  return JSON.stringify(toJson(message)).replace(
    /[\u007f-\uffff]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function fromTag(tag: unknown, depthLeft: number): unknown {
  if (typeof tag === 'string' && /^-?\d{1,1000}$/.test(tag)) return BigInt(tag);
  const [kind, items]: unknown[] = Array.isArray(tag) ? tag : [];
  const type = typeof kind === 'string' ? arrayTypeOf(kind) : undefined;
  if (!type || !Array.isArray(items)) throw new Error('a malformed bigint or typed array');
  const values = type.from(fromJson(items, depthLeft - 1) as never[]);
  // Narrowing can overflow or give -0, and what one peer cannot write another must not accept.
  for (let at = 0; at < values.length; at++) values[at] = fromJson(values[at], 1) as never;
  return values;
}

function fromJson(value: unknown, depthLeft: number): unknown {
  if (depthLeft < 0) throw new Error('data that is nested too deeply');
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Error('a number that is not finite');
  // `encode` writes -0 as 0, so a room that kept one would pass on something else than it has.
  if (value === 0) return 0;
  if (Array.isArray(value)) return value.map((item) => fromJson(item, depthLeft - 1));
  if (!isRecord(value)) return value;
  if ('$' in value) return fromTag(value.$, depthLeft);
  const result: Record<string, unknown> = {};
  for (const [written, item] of Object.entries(value)) {
    const key = written.startsWith('$') ? written.slice(1) : written;
    if (key === '__proto__') throw new Error('the key "__proto__"');
    result[key] = fromJson(item, depthLeft - 1);
  }
  return result;
}

/** Throws an error whose message names what it has found. */
export function decode(text: string, maxDepth: number): unknown {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new Error('text that is not JSON');
  }
  return fromJson(json, maxDepth);
}
