import { show } from '@orrery/runtime/engine';
import { isFloatField } from '../values/floats.js';
import type { Leaf } from '../values/leaf.js';
import { fillRow } from '../values/rows.js';
import type { FieldSpec, Spec } from './define.js';
import {
  type ComponentSchema,
  type FieldSchema,
  FLOAT_FIELD,
  type PartSchema,
  type RegistrySchema,
  type RelationSchema,
  SCHEMA,
} from './schema.js';
import { badDefinition, shapeOfField, sortedNames } from './shapes.js';
import type { Definition, Part, Registry, Relation, TokensOf } from './types.js';

function seal(token: object, schema: PartSchema | RelationSchema | RegistrySchema): object {
  const floatField = schema.is === 'field' && isFloatField(schema) ? schema : undefined;
  return Object.freeze(
    Object.defineProperties(token, { [SCHEMA]: { value: schema }, [FLOAT_FIELD]: { value: floatField } }),
  );
}

function adoptDefault(field: FieldSchema, spec: FieldSpec): void {
  if (spec.default === undefined && spec.kind !== 'ref') return;
  const row: unknown[] = [];
  fillRow('defineRegistry', field.shape, spec.default, row);
  for (const leaf of field.leaves) leaf.initial = row[leaf.column];
}

function compileComponent(name: string, index: number, spec: Exclude<Spec, { is: 'relation' }>): PartSchema {
  const isShorthand = spec.is === 'field';
  const specs = (isShorthand ? { value: spec } : spec.fields) as Record<string, FieldSpec | undefined>;
  const keys = sortedNames(`the fields of ${name}`, specs);
  const token: Record<string, object> = {};
  const fields: FieldSchema[] = [];
  const leaves: Leaf[] = [];
  const isTransient = keys.length > 0 && keys.every((key) => specs[key]?.kind === 'transient');
  const component: ComponentSchema = {
    is: 'component',
    name,
    index,
    fields,
    leaves,
    isTransient,
    token,
  };
  for (const key of keys) {
    const fieldSpec = specs[key];
    const fieldName = isShorthand ? name : `${name}.${key}`;
    if (fieldSpec?.is !== 'field') {
      throw badDefinition(`${fieldName} is ${show(fieldSpec)}. Use a field, such as field('f32').`);
    }
    const firstColumn = leaves.length;
    const field: FieldSchema = {
      is: 'field',
      key,
      name: fieldName,
      kind: fieldSpec.kind,
      component,
      shape: shapeOfField(fieldSpec, fieldName, key, leaves),
      leaves: leaves.slice(firstColumn),
      index: fields.length,
      token: isShorthand ? token : {},
    };
    adoptDefault(field, fieldSpec);
    fields.push(field);
    if (!isShorthand) token[key] = seal(field.token, field);
  }
  const part = isShorthand ? fields[0]! : component;
  seal(token, part);
  return part;
}

/**
 * Names a game's components and relations. The result has a typed token for each, which every context made
 * from it accepts. Saves go by these names, and their order means nothing.
 */
export function defineRegistry<Definitions extends Readonly<Record<string, Definition<Part | Relation>>>>(
  definitions: Definitions,
): Registry<TokensOf<Definitions>> {
  const tokens: Record<string, object> = {};
  const components: ComponentSchema[] = [];
  const relations: RelationSchema[] = [];
  const byName = new Map<string, PartSchema | RelationSchema>();
  for (const name of sortedNames('its argument', definitions)) {
    const spec = definitions[name] as Spec | undefined;
    if (spec?.is === 'relation') {
      const relation: RelationSchema = {
        is: 'relation',
        name,
        index: relations.length,
        isExclusive: spec.exclusive,
        cascades: spec.cascade,
      };
      relations.push(relation);
      byName.set(name, relation);
      tokens[name] = seal({}, relation);
    } else if (spec?.is === 'field' || spec?.is === 'component') {
      const part = compileComponent(name, components.length, spec);
      components.push(part.is === 'field' ? part.component : part);
      byName.set(name, part);
      tokens[name] = part.token;
    } else {
      throw badDefinition(
        `${name} is ${show(spec)}. Use what field(…), component(…), tag() or relation() returns.`,
      );
    }
  }
  return seal(tokens, { is: 'registry', components, relations, byName }) as Registry<TokensOf<Definitions>>;
}
