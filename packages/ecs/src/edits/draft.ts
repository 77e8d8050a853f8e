import { OrreryError, show, showChoices } from '@orrery/runtime/internal';
import { requireFlag } from '../definitions/define.js';
import { componentOf, type PartSchema, type RelationSchema } from '../definitions/schema.js';
import type { ComponentStore } from '../storage/component-store.js';
import type { RelationStore } from '../storage/relation-store.js';
import { blankRow, fillPart, type Row } from '../values/rows.js';
import type { World } from '../world.js';

/** An entity that is yet to be made. Its values are checked; its keys and targets are checked when it is made. */
export class Draft {
  readonly stores: ComponentStore[] = [];
  /** One for each store. */
  readonly rows: Row[] = [];
  readonly pairs: { readonly relation: RelationStore; readonly target: unknown }[] = [];

  /** What the draft already has for this component, as a copy to fill and `put` back. */
  rowOf(store: ComponentStore): Row {
    const at = this.stores.indexOf(store);
    return at < 0 ? blankRow(store.schema) : this.rows[at]!.slice();
  }

  put(store: ComponentStore, row: Row): void {
    const at = this.stores.indexOf(store);
    if (at >= 0) {
      this.rows[at] = row;
    } else {
      this.stores.push(store);
      this.rows.push(row);
    }
  }

  omit(store: ComponentStore): void {
    const at = this.stores.indexOf(store);
    if (at < 0) return;
    this.stores.splice(at, 1);
    this.rows.splice(at, 1);
  }
}

export function isTag(part: PartSchema): boolean {
  return part.is === 'component' && part.fields.length === 0;
}

export function schemaNamed(operation: string, world: World, name: unknown): PartSchema | RelationSchema {
  const schema = world.registry.byName.get(name as string);
  if (schema) return schema;
  const problem = `the registry has no ${show(name)}. It has ${showChoices(world.registry.byName.keys())}.`;
  throw new OrreryError('unknown-component', operation, problem);
}

/** From an object of values by component name. */
export function draftOf(world: World, values: unknown): Draft {
  const operation = 'createEntity';
  if (typeof values !== 'object' || values === null || Array.isArray(values)) {
    const problem = `its argument must be an object of values by component name, but is ${show(values)}.`;
    throw new OrreryError('invalid-argument', operation, problem);
  }
  const draft = new Draft();
  for (const name in values) {
    const schema = schemaNamed(operation, world, name);
    const value = (values as Record<string, unknown>)[name];
    if (value === undefined) continue;
    if (schema.is === 'relation') {
      const relation = world.relations[schema.index]!;
      for (const target of Array.isArray(value) ? value : [value]) draft.pairs.push({ relation, target });
    } else if (!isTag(schema) || requireFlag(operation, name, value)) {
      const row = blankRow(componentOf(schema));
      if (row.length > 0) fillPart(operation, schema, value, row);
      draft.stores.push(world.storeOf(componentOf(schema)));
      draft.rows.push(row);
    }
  }
  return draft;
}
