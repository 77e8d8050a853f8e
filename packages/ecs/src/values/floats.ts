import type { FieldSchema } from '../definitions/schema.js';
import type { Column } from './leaf.js';

// Most gets and sets are of floats and vectors of them. These paths are small enough for V8 to inline, and they
// meet no other kind of value, so it need not box any.

type Floats = Float32Array | Float64Array;
type Vector = { x: number; y: number; z?: number };

/** Whether a field is plain, and is one float or the axes of a vector in floats of one width. */
export function isFloatField({ kind, shape, leaves }: FieldSchema): boolean {
  if (kind !== 'plain' || (!shape.leaf && shape.axisCount === 0)) return false;
  return ['f32', 'f64'].some((float) => leaves.every(({ type }) => type === float));
}

export function readFloats(
  { leaves }: FieldSchema,
  columns: readonly Column[],
  at: number,
  out?: object,
): unknown {
  const { column } = leaves[0]!;
  const x = (columns[column] as Floats)[at]!;
  if (leaves.length === 1) return x;
  const y = (columns[column + 1] as Floats)[at]!;
  const isFlat = leaves.length === 2;
  if (out === undefined) return isFlat ? { x, y } : { x, y, z: (columns[column + 2] as Floats)[at]! };
  const vector = out as Vector;
  vector.x = x;
  vector.y = y;
  if (!isFlat) vector.z = (columns[column + 2] as Floats)[at]!;
  return vector;
}

/** Returns false, and writes nothing, unless the value fits. */
export function writeFloats(
  { leaves }: FieldSchema,
  columns: readonly Column[],
  at: number,
  value: unknown,
): boolean {
  const { column, max, type } = leaves[0]!;
  const count = leaves.length;
  if (value === undefined || value === null) return false;
  const x = count === 1 ? value : (value as Vector).x;
  const y = count === 1 ? 0 : (value as Vector).y;
  const z = count === 3 ? (value as Vector).z : 0;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return false;
  if (!(Math.abs(x) <= max && Math.abs(y) <= max && Math.abs(z) <= max)) return false;
  // Adding zero turns -0 into 0, and rounding to 32 bits may have made one.
  const isSingle = type === 'f32';
  (columns[column] as Floats)[at] = (isSingle ? Math.fround(x) : x) + 0;
  if (count > 1) (columns[column + 1] as Floats)[at] = (isSingle ? Math.fround(y) : y) + 0;
  if (count > 2) (columns[column + 2] as Floats)[at] = (isSingle ? Math.fround(z) : z) + 0;
  return true;
}
