import {
  invalidArgument,
  requireFunction,
  requireInteger,
  requireName,
  requireNumber,
  requireOptions,
  wrongValue,
} from '../checks/arguments.js';
import { frozenCopy, isRecord } from '../data/plain-data.js';
import { show } from '../errors.js';
import type { Command, Simulation } from '../simulation.js';
import { frozenTables, splitState } from '../tables/table-set.js';

/** What systems and commands can do with their stack. */
export interface StackAccess {
  /** The stack's completed ticks. */
  readonly tickCount: number;
  readonly isReplaying: boolean;
  get<T extends Simulation>(member: MemberKey<T>): T;
  /** A system's state: live inside a tick or command, a frozen copy outside. */
  stateOf<State extends object>(system: SystemDefinition<State>): State;
  apply(command: Command): void;
  /** Asks for a sound or a particle. It is reported once, after the tick or command has succeeded. */
  emit<Payload>(effect: EffectDefinition<Payload>, payload: Payload): void;
}

export interface SystemContext extends StackAccess {
  /** The time between two ticks of this system. */
  readonly deltaSeconds: number;
}

/** An engine with its name in a stack. */
export interface Member<T extends Simulation = Simulation> {
  readonly name: string;
  readonly simulation: T;
}

/** Something that owns a whole simulation, as an `AtmosSimulation` made alone owns its world. */
export interface SimulationOwner<T extends Simulation = Simulation> {
  /** What a stack holds in its place, and gives to systems. It throws if that is not its own. */
  asSimulation(): T;
}

/** What a stack can be given: an engine or its owner, with a name, or a system. */
export type StackEntry =
  Member | { readonly name: string; readonly simulation: SimulationOwner } | SystemDefinition;

/** A typed name, by which systems and commands find an engine that does not exist yet when they are defined. */
export interface MemberKey<T extends Simulation> {
  readonly name: string;
  use(simulation: T | SimulationOwner<T>): Member<T>;
}

export interface SystemDefinition<State extends object = object> {
  /** Its name in the stack and in saves. */
  readonly key: string;
  /** Raise it when the shape of `state` changes. */
  readonly version: number;
  /**
   * The starting state: an object of plain data, copied for each stack. Every tick checks all of it, so keep what is
   * large in properties that are a `Table`.
   */
  readonly state: State;
  /**
   * The settings that change its results, as plain data. They are hashed and saved, so a peer, a checkpoint or a
   * replay with other options is refused by the option's name. `restoreSave` takes today's.
   */
  readonly options?: object | undefined;
  /** Ticks a second, a whole fraction of the stack's rate. Default: every tick of the stack. */
  readonly tickRate?: number;
  tick(state: State, context: SystemContext): void;
  /**
   * Throws to refuse what `tick` could not run on. It sees the starting state when the stack is built, and each state
   * from elsewhere before it is restored. Other members are then still as they were. It must change nothing.
   */
  check?(state: State, context: SystemContext): void;
  /** Turns the state of an earlier `version`, in a save, into today's. */
  migrate?(saved: object, version: number): NoInfer<State>;
  /**
   * For a system that ties engines together. When a save lacks some of the stack's engines, which then keep their
   * state, `restoreSave` calls this with those, before anything changes. What it returns runs after the load, before
   * the game's `migrate`, and may do what that may.
   */
  planLoad?(newEngines: readonly Simulation[]): (() => void) | undefined;
}

export interface CommandDefinition<Args = unknown> {
  readonly key: string;
  /** Checks arguments, which may come from a file or a peer. A zod schema's `parse` fits. */
  parse?(args: unknown): Args;
  /** If it throws, what it had changed is put back. Applied inside a tick or command, it fails with that instead. */
  apply(args: Args, stack: StackAccess): void;
  /** The command, as plain data to apply or send. */
  create(args: Args): Command;
}

export interface EffectDefinition<Payload> {
  readonly key: string;
  /** Carries the type only. */
  readonly payload?: Payload;
}

export function requireMemberName(operation: string, name: unknown): string {
  if (!requireName(operation, 'the name', name).includes(':')) return name as string;
  throw invalidArgument(operation, `${show(name)} has a ":", which separates nested stacks.`);
}

function simulationOf<T extends Simulation>(given: T | SimulationOwner<T>): T {
  return (given as Partial<SimulationOwner<T>> | undefined)?.asSimulation?.() ?? (given as T);
}

/** Checks the list, and puts each owner's simulation in its place. */
export function resolveMembers(
  operation: string,
  entries: readonly StackEntry[],
): (Member | SystemDefinition)[] {
  if (!Array.isArray(entries) || !entries.every((entry) => typeof entry === 'object' && entry))
    throw wrongValue(operation, 'members', 'an array of systems and { name, simulation }', entries);
  return (entries as readonly StackEntry[]).map((entry) =>
    'simulation' in entry ? { name: entry.name, simulation: simulationOf(entry.simulation) } : entry,
  );
}

export function defineMember<T extends Simulation>(name: string): MemberKey<T> {
  requireMemberName('defineMember', name);
  return Object.freeze({
    name,
    use: (given: T | SimulationOwner<T>) => ({ name, simulation: simulationOf(given) }),
  });
}

/**
 * Game logic whose state is hashed, saved and rewound with the world.
 *
 * Its state is plain data: finite numbers, strings, booleans, null, bigints, arrays, typed arrays and plain
 * objects.
 */
export function defineSystem<State extends object>(system: SystemDefinition<State>): SystemDefinition<State> {
  const operation = 'defineSystem';
  requireOptions(operation, system, [
    'key',
    'version',
    'state',
    'options',
    'tickRate',
    'tick',
    'check',
    'migrate',
    'planLoad',
  ]);
  requireMemberName(operation, system.key);
  requireInteger(operation, 'version', system.version, 0);
  if (system.tickRate !== undefined) requireNumber(operation, 'tickRate', system.tickRate, 0.001);
  requireFunction(operation, 'tick', system.tick);
  for (const name of ['check', 'migrate', 'planLoad'] as const)
    if (system[name] !== undefined) requireFunction(operation, name, system[name]);
  const requireRecord = (name: string, value: object): object => {
    if (isRecord(value)) return value;
    throw wrongValue(operation, name, 'a plain object', value);
  };
  const options =
    system.options === undefined
      ? {}
      : { options: frozenCopy(operation, 'options', requireRecord('options', system.options)) };
  const { plain, tables } = splitState(requireRecord('state', system.state));
  const state = { ...frozenCopy(operation, 'state', plain), ...frozenTables(operation, tables) };
  return Object.freeze({ ...system, ...options, state: Object.freeze(state) as State });
}

/**
 * A change of the game's own, which is recorded, replayed and sent like an engine's.
 *
 * Undoing one that throws does not revive gas handles: those to what it destroyed stay stale.
 */
export function defineCommand<Args = void>(
  command: Omit<CommandDefinition<Args>, 'create'>,
): CommandDefinition<Args> {
  requireOptions('defineCommand', command, ['key', 'parse', 'apply']);
  const type = requireName('defineCommand', 'key', command.key);
  requireFunction('defineCommand', 'apply', command.apply);
  return Object.freeze({ ...command, create: (args: Args) => frozenCopy(type, 'command', { type, args }) });
}

/** A kind of sound, particle or other output that must not repeat when ticks run again. */
export function defineEffect<Payload = undefined>(key: string): EffectDefinition<Payload> {
  return Object.freeze({ key: requireName('defineEffect', 'the key', key) });
}
