import type { Quat, Vec3 } from '@orrery/maths';
import type { Heap } from '@orrery/runtime/engine';
import { DOMAIN, MAX_EFFORT, MAX_LOAD } from './codes.js';

/** What a restore accepts in a field, by name. */
const RANGES: Readonly<Record<string, readonly [min: number, max: number]>> = {
  /** Bits, a code or a layer. */
  small: [0, 31],
  /** A part of a direction or a rotation, or an angle. */
  unit: [-4, 4],
  domain: [-DOMAIN, DOMAIN],
  amount: [0, DOMAIN],
  velocity: [-2 * DOMAIN, 2 * DOMAIN],
  /** Metres: farther than any two points of shapes in the domain lie apart. */
  span: [-32 * DOMAIN, 32 * DOMAIN],
  length: [0, 32 * DOMAIN],
  load: [-MAX_LOAD, MAX_LOAD],
  mass: [0, MAX_LOAD],
  /** Friction is the sum of two impulses. */
  effort: [-2 * MAX_EFFORT, 2 * MAX_EFFORT],
  lead: [0, 2],
  seconds: [0, 2 ** 53],
};

type NumberType = 'i32' | 'f32' | 'f64';

/** Its type; the checkpoint block that holds it, if it is saved; and its range. */
type Declaration = readonly [type: string, block?: string, range?: string];

/** Some numbers of one type, in a record. */
export interface Field {
  readonly type: string;
  readonly number: NumberType;
  /** In bytes. */
  readonly offset: number;
  readonly length: number;
  readonly block: string | undefined;
  readonly range: readonly [min: number, max: number] | undefined;
  /** The fields that the kernel sees in its place. */
  readonly parts: Layout | undefined;
}

export type Layout<Names = Record<string, unknown>> = { readonly [Name in keyof Names]: Field };

/** What the kernel's own types are made of. */
const CONTENTS: Readonly<Record<string, string>> = {
  usize: 'i32',
  v128: 'f32[4]',
  Vec: 'f64[3]',
  Quat: 'f64[4]',
  Aabb: 'f64[6]',
  Six: 'f64[6]',
  Matrix: 'f64[9]',
  Frame: 'f64[12]',
};

export const bytesOf = ({ number, length }: Pick<Field, 'number' | 'length'>): number =>
  (number === 'f64' ? 8 : 4) * length;

export function sizeOf(layout: Layout): number {
  const last = Object.values(layout).at(-1)!;
  return last.offset + bytesOf(last);
}

/**
 * Places fields in order, each at its natural alignment, as AssemblyScript does. A type is a number's, an array such
 * as `f32[3]`, one of `CONTENTS`, or one of `records`. With `...` before that, its fields are the kernel class's own.
 */
export function layOut<Names extends Record<string, Declaration>>(
  declarations: Names,
  records: Readonly<Record<string, Layout>> = {},
): Layout<Names> {
  let end = 0;
  const fields = Object.entries(declarations).map(([name, [type, block, range = '']]) => {
    const record = records[type.replace('...', '')];
    const inner = Object.values(record ?? {});
    const [word, count = 1] = (CONTENTS[type] ?? type).split(/[[\]]/);
    const number = inner[0]?.number ?? (word as NumberType);
    const length = record ? inner.reduce((sum, field) => sum + field.length, 0) : Number(count);
    const alignment = (inner[0]?.type ?? type) === 'v128' ? 16 : bytesOf({ number, length: 1 });
    const offset = Math.ceil(end / alignment) * alignment;
    end = offset + bytesOf({ number, length });
    const parts = type.startsWith('...') ? record : undefined;
    return [name, { type, number, offset, length, block, range: RANGES[range], parts }];
  });
  // A copy of the literal stays quick to read, where an object built key by key would become a dictionary.
  return Object.assign({ ...declarations }, Object.fromEntries(fields));
}

type Value = number | boolean | readonly number[] | Vec3 | Quat;
type Values<Names> = { readonly [Name in keyof Names]?: Value | undefined };

export function numbersOf(value: Value): readonly number[] {
  if (typeof value !== 'object') return [Number(value)];
  if (!('x' in value)) return value;
  return 'w' in value ? [value.x, value.y, value.z, value.w] : [value.x, value.y, value.z];
}

/** Writes the fields that `values` has. */
export function writeRecord<Names>(
  heap: Heap,
  address: number,
  layout: Layout<Names>,
  values: Values<NoInfer<Names>>,
): void {
  for (const name of Object.keys(values) as (keyof Names)[]) {
    const [{ number, offset }, value]: [Field, Value | undefined] = [layout[name], values[name]];
    if (value !== undefined)
      heap[number].set(numbersOf(value), (address + offset) / heap[number].BYTES_PER_ELEMENT);
  }
}

/** The numbers of a record of doubles. What `values` lacks is 0. */
export function pack<Names>(layout: Layout<Names>, values: Values<NoInfer<Names>>): number[] {
  return Object.entries<Field>(layout).flatMap(([name, { length }]) => {
    const numbers = numbersOf(values[name as keyof Names] ?? 0);
    return Array.from({ length }, (_, index) => numbers[index] ?? 0);
  });
}

/** One number of a record of doubles. */
export function numberIn(numbers: ArrayLike<number>, field: Field, index: number = 0): number {
  return numbers[field.offset / 8 + index]!;
}

export function vecIn(numbers: ArrayLike<number>, field: Field): Vec3 {
  return { x: numberIn(numbers, field), y: numberIn(numbers, field, 1), z: numberIn(numbers, field, 2) };
}

export function quatIn(numbers: ArrayLike<number>, field: Field): Quat {
  return { ...vecIn(numbers, field), w: numberIn(numbers, field, 3) };
}
