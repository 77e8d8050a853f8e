import { Table } from '@orrery/runtime';
import { arrayKindOf, isRecord } from '@orrery/runtime/engine';

const isPlain = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || isRecord(value) || arrayKindOf(value) !== undefined;

/** Plain objects, arrays and tables compare by what they hold, and everything else by identity. */
export function isSameValue(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (a instanceof Table && b instanceof Table) return isSameValue([...a], [...b]);
  if (!isPlain(a) || !isPlain(b) || Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length && keys.every((key) => key in b && isSameValue(a[key], b[key]))
  );
}
