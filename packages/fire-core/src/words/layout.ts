import { requireBoolean, requireChoice, requireInteger, requireOptions } from '@orrery/runtime/engine';

/** Where a value sits in a word. It is an unsigned number unless one of the optional members says otherwise. */
export interface BitField {
  readonly shift: number;
  readonly bits: number;
  readonly isFlag?: boolean;
  /** Two's complement, without its lowest value, so that the range is symmetric. */
  readonly isSigned?: boolean;
  /** The value is one of these, stored as its position. */
  readonly names?: readonly string[];
}

export type Layout<Fields> = { readonly [Name in keyof Fields]: BitField };

/** Converts between a word and its fields. */
export interface WordCodec<Fields> {
  /** Missing fields are zero. A value that does not fit is refused. */
  pack(fields: Partial<Fields>): number;
  unpack(word: number): Fields;
}

export function maxOf({ bits, isSigned }: BitField): number {
  return -1 >>> (32 - bits + (isSigned ? 1 : 0));
}

/** The field's bits as an unsigned number. */
export function readBits(word: number, { shift, bits }: BitField): number {
  return (word << (32 - shift - bits)) >>> (32 - bits);
}

export function writeBits(word: number, { shift, bits }: BitField, value: number): number {
  const mask = (-1 >>> (32 - bits)) << shift;
  return ((word & ~mask) | ((value << shift) & mask)) >>> 0;
}

/** Checks a value from outside, and gives the number to store. */
export function encodeValue(operation: string, name: string, field: BitField, value: unknown): number {
  if (field.isFlag) return Number(requireBoolean(operation, name, value));
  if (field.names) return field.names.indexOf(requireChoice(operation, name, value, field.names));
  return requireInteger(operation, name, value, field.isSigned ? -maxOf(field) : 0, maxOf(field));
}

export function readFlag(word: number, field: BitField): boolean {
  return readBits(word, field) === 1;
}

export function readSigned(word: number, { shift, bits }: BitField): number {
  return (word << (32 - shift - bits)) >> (32 - bits);
}

/** An id without a name reads as the last name, which each list keeps for the case that fails closed. */
export function readName<Name extends string>(word: number, field: BitField): Name {
  const names = field.names as readonly Name[];
  return names[readBits(word, field)] ?? names[names.length - 1]!;
}

function decodeValue(word: number, field: BitField): unknown {
  if (field.names) return readName(word, field);
  if (field.isFlag) return readFlag(word, field);
  return field.isSigned ? readSigned(word, field) : readBits(word, field);
}

export function createCodec<Fields>(codecName: string, layout: Layout<Fields>): WordCodec<Fields> {
  const names = Object.keys(layout) as (keyof Fields & string)[];
  return Object.freeze({
    pack(fields: Partial<Fields>) {
      const operation = `${codecName}.pack`;
      requireOptions(operation, fields as Fields, names);
      let word = 0;
      for (const name of names) {
        if (fields[name] === undefined) continue;
        word = writeBits(word, layout[name], encodeValue(operation, name, layout[name], fields[name]));
      }
      return word;
    },
    unpack(word: number) {
      requireInteger(`${codecName}.unpack`, 'the word', word, 0, 0xffffffff);
      return Object.fromEntries(names.map((name) => [name, decodeValue(word, layout[name])])) as Fields;
    },
  });
}
