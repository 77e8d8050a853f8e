import type { Hasher, NumericArray } from '@orrery/maths';
import { arrayKindOf } from './plain-data.js';

/** Adds plain data to a hash. The order of an object's keys does not matter. */
export function hashData(hasher: Hasher, value: unknown): Hasher {
  if (typeof value === 'number') return hasher.number(value);
  if (typeof value === 'bigint') return hasher.bigint(value);
  if (typeof value === 'string') return hasher.string('"').string(value);
  if (typeof value !== 'object' || value === null) return hasher.string(String(value ?? null));
  const kind = arrayKindOf(value);
  if (kind) return hasher.string(kind).array(value as NumericArray);
  if (Array.isArray(value)) {
    hasher.string('[');
    for (const item of value) hashData(hasher, item);
    return hasher.string(']');
  }
  hasher.string('{');
  for (const key of Object.keys(value).sort()) {
    const item = (value as Record<string, unknown>)[key];
    if (item !== undefined) hashData(hasher.string(':').string(key), item);
  }
  return hasher.string('}');
}
