import type { Data } from '@orrery/runtime';
import { invalidArgument, requireBoolean, requireFunction, requireOptions } from '@orrery/runtime/engine';
import type {
  Codec,
  ColumnsOfType,
  Component,
  Definition,
  Field,
  FieldKind,
  Relation,
  Tag,
  TokensOf,
  ValueOfType,
  ValueType,
} from './types.js';

export interface FieldOptions<Value> {
  /** The value where none is given, and in saves from before the field existed. Default: zero, or its like. */
  readonly default?: Value;
}

export interface RefFieldOptions<Value, Encoded = Data> {
  /** The value where none is given, and in saves from before the field existed. */
  readonly default: Value;
  /** Needed unless the values are plain data. */
  readonly codec?: Codec<Value, Encoded> | undefined;
}

export interface RelationOptions {
  /** A source has at most one target: adding another replaces it. */
  readonly exclusive?: boolean | undefined;
  /** Destroying a target destroys its sources too. */
  readonly cascade?: boolean | undefined;
}

export interface FieldSpec {
  readonly is: 'field';
  readonly kind: FieldKind;
  readonly type?: unknown;
  readonly default?: unknown;
  readonly codec?: Codec<unknown, unknown> | undefined;
}

/** What a `Definition` is at run time. `defineRegistry` checks the rest, once it knows the names. */
export type Spec =
  | FieldSpec
  | { readonly is: 'component'; readonly fields: unknown }
  | { readonly is: 'relation'; readonly exclusive: boolean; readonly cascade: boolean };

type Typed<Type, Kind extends FieldKind> = Definition<Field<ValueOfType<Type>, Kind>>;

function define<Token>(spec: Spec): Definition<Token> {
  return Object.freeze(spec) as unknown as Definition<Token>;
}

function defineTyped<Token>(
  operation: string,
  kind: FieldKind,
  type: unknown,
  options: FieldOptions<unknown> = {},
): Definition<Token> {
  return define({ is: 'field', kind, type, ...requireOptions(operation, options, ['default']) });
}

/** A plain field: the fastest kind, and the only one with refs and columns. */
export function field<const Type extends ValueType>(
  type: Type,
  options?: FieldOptions<NoInfer<ValueOfType<Type>>>,
): Definition<Field<ValueOfType<Type>, 'plain', ColumnsOfType<Type>>> {
  return defineTyped('field', 'plain', type, options);
}

/** A field whose changes reach `onValueChanged` and collectors. */
export function reactiveField<const Type extends ValueType>(
  type: Type,
  options?: FieldOptions<NoInfer<ValueOfType<Type>>>,
): Typed<Type, 'reactive'> {
  return defineTyped('reactiveField', 'reactive', type, options);
}

/** A field that no two entities may have the same value of. A struct makes a composite key. */
export function primaryKey<const Type extends ValueType>(
  type: Type,
  options?: FieldOptions<NoInfer<ValueOfType<Type>>>,
): Typed<Type, 'primary-key'> {
  return defineTyped('primaryKey', 'primary-key', type, options);
}

/** A field that finds all entities with a given value. A struct makes a composite key. */
export function indexField<const Type extends ValueType>(
  type: Type,
  options?: FieldOptions<NoInfer<ValueOfType<Type>>>,
): Typed<Type, 'index'> {
  return defineTyped('indexField', 'index', type, options);
}

/**
 * A saved field of immutable values: plain data, or anything else through a codec.
 *
 * What a change in place does depends on what the codec's `decode` returns. For new plain objects, arrays, maps and
 * sets it throws. For an object that exists already, the state holds only what `encode` gives. Anything else is
 * saved, recorded and undone like a `set`: each entity then has its own value, until the field is set or removed or
 * the context is restored, and each value that has been read is encoded at every hash, checkpoint and recorded tick.
 */
export function refField<Value, Encoded = Data>(
  options: RefFieldOptions<Value, Encoded>,
): Definition<Field<Immutable<Value>, 'ref'>> {
  const { codec } = requireOptions('refField', options, ['default', 'codec']);
  if (codec !== undefined) {
    requireFunction('refField', 'codec.encode', codec?.encode);
    requireFunction('refField', 'codec.decode', codec.decode);
  } else if (options.default === undefined) {
    throw invalidArgument('refField', 'give it a default, such as { default: null }.');
  }
  return define({ is: 'field', kind: 'ref', default: options.default, codec });
}

type Immutable<Value> = Value extends readonly unknown[] ? Readonly<Value> : Value;

/** A field for the host's own objects. It is never hashed, saved or recorded, and starts as undefined. */
export function transientField<Value>(): Definition<Field<Value | undefined, 'transient'>> {
  return define({ is: 'field', kind: 'transient' });
}

/** A component of several fields. */
export function component<Fields extends Readonly<Record<string, Definition<Field>>>>(
  fields: Fields,
): Definition<Component<TokensOf<Fields>>> {
  return define({ is: 'component', fields });
}

/** A component without values. */
export function tag(): Definition<Tag> {
  return define({ is: 'component', fields: {} });
}

/** A kind of link between entities. Its pairs go when either end is destroyed. */
export function relation(options: RelationOptions = {}): Definition<Relation> {
  requireOptions('relation', options, ['exclusive', 'cascade']);
  return define({
    is: 'relation',
    exclusive: requireBoolean('relation', 'exclusive', options.exclusive ?? false),
    cascade: requireBoolean('relation', 'cascade', options.cascade ?? false),
  });
}
