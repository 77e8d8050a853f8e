import { wrongValue } from '@orrery/runtime/engine';
import type { Leaf } from '../values/leaf.js';
import type { FieldKind, Part, Relation } from './types.js';

// What a registry and its tokens stand for. All of it is shared between contexts and never changes.

/** A registered symbol, so that a registry also works with another installed copy of this package. */
export const SCHEMA: unique symbol = /* @__PURE__ */ Symbol.for('orrery.ecs-schema.1');

/** On the token of a plain field that is a float or a vector of floats, which `get` and `set` reach by a short path. */
export const FLOAT_FIELD: unique symbol = /* @__PURE__ */ Symbol.for('orrery.ecs-float-field.1');

/** How a value maps to columns: one leaf, or a struct of further shapes. */
export interface Shape {
  /** Its path in messages, such as `body.velocity`. */
  readonly name: string;
  readonly leaf: Leaf | undefined;
  readonly keys: readonly string[];
  readonly members: readonly Shape[];
  /** 2 or 3 if the members are exactly the leaves x, y and perhaps z, and otherwise 0. */
  readonly axisCount: number;
}

export interface FieldSchema {
  readonly is: 'field';
  /** Its name within the component. A one-field shorthand's is `value`. */
  readonly key: string;
  /** Its path in messages. */
  readonly name: string;
  readonly kind: FieldKind;
  readonly component: ComponentSchema;
  readonly shape: Shape;
  readonly leaves: readonly Leaf[];
  /** Its place in `component.fields`. */
  readonly index: number;
  readonly token: object;
}

export interface ComponentSchema {
  readonly is: 'component';
  readonly name: string;
  /** Its place in the registry's `components`. */
  readonly index: number;
  /** In order of key, so that reordering a definition changes nothing. */
  readonly fields: readonly FieldSchema[];
  readonly leaves: readonly Leaf[];
  /** Every field is transient, so even having the component is the host's own business. */
  readonly isTransient: boolean;
  readonly token: object;
}

export interface RelationSchema {
  readonly is: 'relation';
  readonly name: string;
  /** Its place in the registry's `relations`. */
  readonly index: number;
  readonly isExclusive: boolean;
  readonly cascades: boolean;
}

export type PartSchema = FieldSchema | ComponentSchema;

export interface RegistrySchema {
  readonly is: 'registry';
  /** In order of name, as are the relations. */
  readonly components: readonly ComponentSchema[];
  readonly relations: readonly RelationSchema[];
  readonly byName: ReadonlyMap<string, PartSchema | RelationSchema>;
}

type AnySchema = PartSchema | RelationSchema | RegistrySchema;

export function schemaOf(token: unknown): AnySchema | undefined {
  return (token as { [SCHEMA]?: AnySchema } | undefined)?.[SCHEMA];
}

export function floatFieldOf(token: unknown): FieldSchema | undefined {
  return (token as { [FLOAT_FIELD]?: FieldSchema } | undefined)?.[FLOAT_FIELD];
}

/** The name that saves and messages use, such as `body.mass`. Put it in a system's `options` to have peers compare it. */
export function nameOf(token: Part | Relation): string {
  const schema = schemaOf(token);
  if (schema && schema.is !== 'registry') return schema.name;
  throw wrongValue('nameOf', 'its argument', 'a component, field or relation of a registry', token);
}

export function componentOf(part: PartSchema): ComponentSchema {
  return part.is === 'field' ? part.component : part;
}
