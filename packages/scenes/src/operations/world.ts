import type { AtmosSimulation, AtmosSimulationId, AtmosWorld } from '@orrery/api';
import type { Command, Member, Simulation } from '@orrery/runtime';
import { show, showChoices } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { refuse, type Shape } from './operation.js';
import { type MemberTarget, member, type Reference, reference } from './shapes.js';

/** What an edit acts on. */
export interface World {
  /** Those of nested stacks too, with their names joined by `:`. */
  readonly engines: readonly Member[];
  readonly labels: Record<string, number>;
  /** The gas simulation that operations use when they name none. */
  readonly selected?: { readonly member: string; readonly simulation: number } | undefined;
  apply(command: Command): void;
}

export interface GasTarget extends MemberTarget {
  /** Default: the selected one, or else the first. */
  readonly simulation?: Reference | undefined;
}

export const gasTarget = (): Shape<GasTarget> => ({ member: member(), simulation: z.optional(reference()) });

export function findMember<T extends Simulation>(world: World, kind: string, name?: string): Member<T> {
  const ofKind = world.engines.filter(({ simulation }) => simulation.info.kind === kind);
  const preferred = ofKind.find((engine) => engine.name === (name ?? world.selected?.member));
  const found = name === undefined ? (preferred ?? ofKind[0]) : preferred;
  if (found) return found as Member<T>;
  const members = showChoices(world.engines.map((engine) => engine.name));
  const wanted = name === undefined ? '' : ` named ${show(name)}`;
  return refuse(`the world has no ${kind} member${wanted}. Its engines are ${members}`, 'unknown-member');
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

export const atmosOf = (world: World, target: MemberTarget): AtmosWorld =>
  findMember<AtmosWorld>(world, 'atmos', target.member).simulation;

export function simulationOf(world: World, target: GasTarget): AtmosSimulation {
  const { name, simulation: atmos } = findMember<AtmosWorld>(world, 'atmos', target.member);
  if (target.simulation !== undefined)
    return resolve(world, 'simulation', target.simulation, (id: AtmosSimulationId) =>
      atmos.getSimulation(id),
    );
  const { selected } = world;
  return (
    (selected?.member === name ? atmos.getSimulation(selected.simulation as AtmosSimulationId) : undefined) ??
    atmos.simulations[0] ??
    refuse('the gas world has no simulation. Use addSimulation first', 'not-found')
  );
}
