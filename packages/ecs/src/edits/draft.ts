import {
  invalidArgument,
  isRecord,
  OrreryError,
  requireBoolean,
  show,
  showChoices,
} from '@orrery/runtime/engine';
import { componentOf, type PartSchema, type RelationSchema, schemaOf } from '../definitions/schema.js';
import type { ComponentStore } from '../storage/component-store.js';
import type { RelationStore } from '../storage/relation-store.js';
import { blankRow, fillPart, type Row } from '../values/rows.js';
import type { World } from '../world.js';

interface DraftComponent {
  readonly store: ComponentStore;
  row: Row;
  next: DraftComponent | undefined;
}

interface DraftPair {
  readonly relation: RelationStore;
  readonly target: unknown;
}

/** An entity that is yet to be made. Its values are checked; its keys and targets are checked when it is made. */
export class Draft {
  /** A linked list, because growing an array for every entity would cost as much as storing its values. */
  first: DraftComponent | undefined = undefined;
  pairs: DraftPair[] | undefined = undefined;
  /** Of its contents, kept for as long as a builder makes entities alike. */
  hash: number | undefined = undefined;
  #last: DraftComponent | undefined = undefined;

  /** What the draft already has for this component, as a copy to fill and `put` back. */
  rowOf(store: ComponentStore): Row {
    return this.#find(store)?.row.slice() ?? blankRow(store.schema);
  }

  put(store: ComponentStore, row: Row): void {
    this.hash = undefined;
    const entry = this.#find(store);
    if (entry) entry.row = row;
    else this.append(store, row);
  }

  /** The draft must lack the component. */
  append(store: ComponentStore, row: Row): void {
    const entry = { store, row, next: undefined };
    if (this.#last) this.#last.next = entry;
    else this.first = entry;
    this.#last = entry;
  }

  omit(store: ComponentStore): void {
    let entry = this.first;
    this.first = this.#last = this.hash = undefined;
    for (; entry; entry = entry.next) if (entry.store !== store) this.append(entry.store, entry.row);
  }

  link(relation: RelationStore, target: unknown): void {
    this.hash = undefined;
    this.pairs ??= [];
    this.pairs.push({ relation, target });
  }

  #find(store: ComponentStore): DraftComponent | undefined {
    let entry = this.first;
    while (entry && entry.store !== store) entry = entry.next;
    return entry;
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

function targetsIn({ name, isExclusive }: RelationSchema, value: unknown): readonly unknown[] {
  if (!Array.isArray(value)) return [value];
  if (!isExclusive || value.length <= 1) return value;
  const problem = `${name} is exclusive, but was given ${value.length} targets. Give it one.`;
  throw invalidArgument('createEntity', problem);
}

function addNamed(world: World, draft: Draft, name: string, value: unknown): void {
  const schema = schemaNamed('createEntity', world, name);
  if (value === undefined) return;
  if (schema.is === 'relation') {
    const relation = world.relations[schema.index]!;
    for (const target of targetsIn(schema, value)) draft.link(relation, target);
    return;
  }
  const component = componentOf(schema);
  const row = blankRow(component);
  if (!isTag(schema)) fillPart('createEntity', schema, value, row);
  else if (!requireBoolean('createEntity', name, value)) return;
  draft.append(world.storeOf(component), row);
}

/** From an object of values by component name. */
export function draftOf(world: World, values: unknown): Draft {
  const draft = new Draft();
  if (typeof values === 'object' && !Array.isArray(values)) {
    for (const name in values) addNamed(world, draft, name, (values as Record<string, unknown>)[name]);
  }
  // Whatever is not an object of values, such as a Map or a token, has given nothing so far.
  if (draft.first || draft.pairs || (isRecord(values) && !schemaOf(values))) return draft;
  const found = schemaOf(values) ? 'a token' : show(values);
  const problem = `its argument must be an object of values by component name, but is ${found}.`;
  throw invalidArgument('createEntity', problem);
}
