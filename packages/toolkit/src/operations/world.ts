import type { Command, Member, Simulation } from '@orrery/runtime';
import { show, showChoices } from '@orrery/runtime/engine';
import type { Reference } from '../shapes.js';
import { refuse } from './operation.js';

/** What an edit acts on. */
export interface World {
  /** Those of nested stacks too, with their names joined by `:`. */
  readonly engines: readonly Member[];
  readonly labels: Record<string, number>;
  /** The member, and the part of it, that operations use when they name none. */
  selected?: { readonly member: string; readonly id: number } | undefined;
  apply(command: Command): void;
}

/** What an operation that makes a file returns: the bytes, unless it was given a path. */
export interface FileResult {
  readonly byteLength: number;
  readonly path?: string;
  readonly bytes?: Uint8Array;
}

/** What a reading acts on: a workbench's open project, and its files. */
export interface Workspace {
  readonly project: World;
  /** Writes a file, or without a `path` gives its bytes back. */
  deliver(bytes: Uint8Array, path: string | undefined): Promise<FileResult>;
}

/** The engine with this name, or else the selected or the first one, of a kind or of any of several. */
export function findMember<T extends Simulation>(
  world: World,
  kind: string | string[],
  name?: string,
): Member<T> {
  const kinds = [kind].flat();
  const ofKind = world.engines.filter(({ simulation }) => kinds.includes(simulation.info.kind));
  const preferred = ofKind.find((engine) => engine.name === (name ?? world.selected?.member));
  const found = name === undefined ? (preferred ?? ofKind[0]) : preferred;
  if (found) return found as Member<T>;
  const members = showChoices(world.engines.map((engine) => engine.name));
  const wanted = name === undefined ? '' : ` named ${show(name)}`;
  return refuse(
    `the world has no ${kinds.join(' or ')} member${wanted}. Its engines are ${members}`,
    'unknown-member',
  );
}

export function findNamed({ engines }: World, name: string): Member {
  const members = showChoices(engines.map((engine) => engine.name));
  return (
    engines.find((engine) => engine.name === name) ??
    refuse(`the world has no engine named ${show(name)}. It has ${members}`, 'unknown-member')
  );
}

export function idOf<Id extends number>(world: World, given: Reference): Id {
  if (typeof given === 'number') return given as Id;
  const { labels } = world;
  if (Object.hasOwn(labels, given)) return labels[given] as Id;
  return refuse(`nothing has the label ${show(given)}. The labels are ${showChoices(Object.keys(labels))}`);
}

/** What `get` finds under an id or a label. */
export function resolve<Id extends number, T>(
  world: World,
  noun: string,
  given: Reference,
  get: (id: Id) => T | undefined,
): T {
  return get(idOf<Id>(world, given)) ?? refuse(`there is no ${noun} ${show(given)}`, 'not-found');
}

/** Remembers the id in an operation's result. */
export function addLabel(
  { labels }: Pick<World, 'labels'>,
  label: string | undefined,
  result: unknown,
): void {
  const id = (result as { id?: unknown } | undefined)?.id;
  if (label !== undefined && typeof id === 'number')
    Object.defineProperty(labels, label, { value: id, enumerable: true, writable: true, configurable: true });
}
