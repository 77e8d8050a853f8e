import { arrayKindOf, isRecord } from '../data/plain-data.js';

/** Whether `value` still is what was copied to `copy`, with its keys in the same order, since code can see that. */
export function isSameData(copy: unknown, value: unknown): boolean {
  if (typeof copy !== 'object' || copy === null) return copy === value;
  if (isRecord(copy)) {
    if (!isRecord(value)) return false;
    const [keys, others] = [Object.keys(copy), Object.keys(value)];
    if (keys.length !== others.length) return false;
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i]!;
      if (key !== others[i] || (copy[key] !== value[key] && !isSameData(copy[key], value[key]))) return false;
    }
    return true;
  }
  if (Array.isArray(copy) ? !Array.isArray(value) : arrayKindOf(copy) !== arrayKindOf(value)) return false;
  const [list, other] = [copy, value] as [unknown[], unknown[]];
  if (list.length !== other.length) return false;
  for (let i = 0; i < list.length; i++)
    if (list[i] !== other[i] && !isSameData(list[i], other[i])) return false;
  return true;
}
