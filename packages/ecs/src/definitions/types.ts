import type { Int3, Quat, Vec2, Vec3 } from '@orrery/maths';
import type { Data } from '@orrery/runtime';
import type { Entity } from '../entity.js';

interface NamedValues {
  f32: number;
  f64: number;
  i8: number;
  u8: number;
  i16: number;
  u16: number;
  i32: number;
  u32: number;
  bool: boolean;
  entity: Entity | null;
  string: string;
  vec2: Vec2;
  vec3: Vec3;
  quat: Quat;
  int3: { -readonly [Axis in keyof Int3]: number };
}

interface NamedColumns {
  f32: Float32Array;
  f64: Float64Array;
  i8: Int8Array;
  u8: Uint8Array;
  i16: Int16Array;
  u16: Uint16Array;
  i32: Int32Array;
  u32: Uint32Array;
  bool: Uint8Array;
  entity: Float64Array;
  string: undefined;
  vec2: Readonly<Record<keyof Vec2, Float64Array>>;
  vec3: Readonly<Record<keyof Vec3, Float64Array>>;
  quat: Readonly<Record<keyof Quat, Float64Array>>;
  int3: Readonly<Record<keyof Int3, Int32Array>>;
}

/** A named type, or a struct: an object of further types. */
export type ValueType = keyof NamedValues | { readonly [member: string]: ValueType };

export type ValueOfType<Type> = Type extends keyof NamedValues
  ? NamedValues[Type]
  : { -readonly [Member in keyof Type]: ValueOfType<Type[Member]> };

export type ColumnsOfType<Type> = Type extends keyof NamedColumns
  ? NamedColumns[Type]
  : { readonly [Member in keyof Type]: ColumnsOfType<Type[Member]> };

export type FieldKind = 'plain' | 'reactive' | 'primary-key' | 'index' | 'ref' | 'transient';

/** The kinds of field whose changes can be watched. */
export type WatchedKind = 'reactive' | 'primary-key' | 'index';

/** Turns a reference field's immutable values into plain data for hashes, saves and commands, and back. */
export interface Codec<Value, Encoded = Data> {
  encode(value: Value): Encoded;
  decode(data: Encoded): Value;
}

// These properties exist for the compiler only.
declare const defines: unique symbol;
declare const carries: unique symbol;

/** What `field`, `component`, `tag`, `relation` and their kin return. A registry turns it into a `Token`. */
export interface Definition<Token> {
  readonly [defines]: Token;
}

/** One value of a component. A field placed directly in a registry is also a component of that one field. */
export interface Field<Value = unknown, Kind extends FieldKind = FieldKind, Columns = unknown> {
  readonly [carries]: { kind: Kind; value: Value; input: Value; columns: Columns };
}

/** Several fields that an entity gains and loses together. Each field is a property of the component. */
export type Component<Fields = unknown> = Fields & {
  readonly [carries]: {
    kind: 'component';
    value: { -readonly [Name in keyof Fields]: ValueOf<Fields[Name]> };
    input: { readonly [Name in keyof Fields]?: InputOf<Fields[Name]> };
  };
};

/** A component without values. */
export interface Tag {
  readonly [carries]: { kind: 'tag'; value: true; input: boolean };
}

/** A kind of link from a source entity to target entities. */
export interface Relation {
  readonly [carries]: { kind: 'relation' };
}

/** Whatever an entity can have. Where a component is meant, a field stands for the component that it is in. */
export type Part = Field | Component | Tag;

/** What `get` returns for a field or component. */
export type ValueOf<Token> = Token extends { readonly [carries]: { value: infer Value } } ? Value : never;

/** What `set` takes for a field or component. */
export type InputOf<Token> = Token extends { readonly [carries]: { input: infer Input } } ? Input : never;

/** A plain field's typed arrays, in the shape of its value and indexed by slot. */
export type ColumnsOf<Token> = Token extends Field<unknown, 'plain', infer Columns> ? Columns : never;

export type TokensOf<Definitions> = {
  readonly [Name in keyof Definitions]: Definitions[Name] extends Definition<infer Token> ? Token : never;
};

/** The components and relations of a game, by name. It holds no state, so contexts can share it. */
export type Registry<Tokens = unknown> = Tokens & { readonly [carries]: { kind: 'registry' } };

/** A new entity's components by name. A relation takes one target or several. */
export type EntityValues<R> = {
  readonly [Name in keyof R & string]?: R[Name] extends Relation
    ? Entity | readonly Entity[]
    : InputOf<R[Name]>;
};

/** A live view of a plain field: a vector or struct has its members, and anything else has `value`. */
export type Ref<Value> = [Value] extends [number | boolean | string | null] ? { value: Value } : Value;
