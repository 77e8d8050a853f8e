import { frozenCopy, isRecord } from '../data/plain-data.js';
import { OrreryError, show } from '../errors.js';
import { requireFunction, requireInteger, requireName, requireNumber, requireOptions } from '../require.js';
import type { Command, Simulation } from '../simulation.js';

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

/** A typed name, by which systems and commands find an engine that does not exist yet when they are defined. */
export interface MemberKey<T extends Simulation> {
  readonly name: string;
  use(simulation: T): Member<T>;
}

export interface SystemDefinition<State extends object = object> {
  /** Its name in the stack and in saves. */
  readonly key: string;
  /** Raise it when the shape of `state` changes. */
  readonly version: number;
  /** The starting state: an object of plain data, copied for each stack. */
  readonly state: State;
  /**
   * The settings that change its results, as plain data. They are hashed and saved, so a peer, a checkpoint or a
   * replay with other options is refused by the option's name. `restoreSave` takes today's.
   */
  readonly options?: object | undefined;
  /** Ticks a second, a whole fraction of the stack's rate. Default: every tick of the stack. */
  readonly tickRate?: number;
  tick(state: State, context: SystemContext): void;
  /** Turns the state of an earlier `version`, in a save, into today's. */
  migrate?(saved: object, version: number): NoInfer<State>;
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
  throw new OrreryError(
    'invalid-argument',
    operation,
    `${show(name)} has a ":", which separates nested stacks.`,
  );
}

export function defineMember<T extends Simulation>(name: string): MemberKey<T> {
  requireMemberName('defineMember', name);
  return Object.freeze({ name, use: (simulation: T) => ({ name, simulation }) });
}

/** Game logic whose state is hashed, saved and rewound with the world. */
export function defineSystem<State extends object>(system: SystemDefinition<State>): SystemDefinition<State> {
  const operation = 'defineSystem';
  requireOptions(operation, system, ['key', 'version', 'state', 'options', 'tickRate', 'tick', 'migrate']);
  requireMemberName(operation, system.key);
  requireInteger(operation, 'version', system.version, 0);
  if (system.tickRate !== undefined) requireNumber(operation, 'tickRate', system.tickRate, 0.001);
  requireFunction(operation, 'tick', system.tick);
  if (system.migrate !== undefined) requireFunction(operation, 'migrate', system.migrate);
  const copy = <T>(name: string, value: T): T => {
    if (isRecord(value)) return frozenCopy(operation, name, value);
    const problem = `${name} must be a plain object, but is ${show(value)}.`;
    throw new OrreryError('invalid-argument', operation, problem);
  };
  const options = system.options === undefined ? {} : { options: copy('options', system.options) };
  return Object.freeze({ ...system, ...options, state: copy('state', system.state) });
}

/** A change of the game's own, which is recorded, replayed and sent like an engine's. */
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
