import { type CommandDefinition, defineCommand, type Simulation, type StackAccess } from '@orrery/runtime';
import {
  invalidArgument,
  isRecord,
  requireChoice,
  requireFunction,
  requireInteger,
  requireName,
  requireOptions,
  show,
} from '@orrery/runtime/engine';

const presenceEvents = ['join', 'disconnect', 'reconnect', 'leave'] as const;
export type PresenceEvent = (typeof presenceEvents)[number];

export type Role = 'input' | 'action' | 'presence';

/** A command that acts for one player. The room supplies `player`, so nobody can name another. */
export interface PlayerCommand<Args = unknown, Kind extends Role = Role>
  extends CommandDefinition<{ readonly player: number; readonly args: Args }> {
  readonly role: Kind;
}

export interface PlayerCommandOptions<Args> {
  readonly key: string;
  /** Checks what a player has sent, and throws to refuse it. A zod schema's `parse` fits. */
  parse?(args: unknown): Args;
  /** May throw to refuse the command, which then changes nothing on any peer. */
  apply(args: Args, stack: StackAccess, player: number): void;
}

/** What all the peers of a match run. The result of `defineGame` is one. */
export interface SharedGame<World extends Simulation = Simulation> {
  readonly id: string;
  readonly version: number;
  /** Players may use those that have a `role`. The others are the server's alone. */
  readonly commands?: readonly { readonly key: string; readonly role?: Role }[] | undefined;
  start(options: { readonly seed: number }): World;
}

export interface ServerStateKey<Value> {
  readonly key: string;
  /** Carries the type only. */
  readonly value?: Value;
}

export interface Stamped<Value> {
  /** The room's completed ticks when it published the value. */
  readonly tickCount: number;
  readonly value: Value;
}

function definePlayerCommand<Args, Kind extends Role>(
  operation: string,
  role: Kind,
  { key, apply }: PlayerCommandOptions<Args>,
  parseArgs: (args: unknown) => Args,
): PlayerCommand<Args, Kind> {
  requireName(operation, 'key', key);
  requireFunction(operation, 'parse', parseArgs);
  requireFunction(operation, 'apply', apply);
  const command = defineCommand<{ readonly player: number; readonly args: Args }>({
    key,
    parse(given) {
      const { player, args } = isRecord(given) ? given : ({} as Record<string, unknown>);
      return { player: requireInteger(key, 'player', player, 0), args: parseArgs(args) };
    },
    apply: ({ player, args }, stack) => apply(args, stack, player),
  });
  return Object.freeze({ ...command, role });
}

/** Held input, such as a stick. It is applied before every tick, predicted or not, until the player changes it. */
export function defineInput<Args>(input: Required<PlayerCommandOptions<Args>>): PlayerCommand<Args, 'input'> {
  requireOptions('defineInput', input, ['key', 'parse', 'apply']);
  return definePlayerCommand('defineInput', 'input', input, input.parse);
}

/** A one-shot command, such as a shot. It is applied once. Without `parse` it takes no arguments. */
export function defineAction<Args = void>(action: PlayerCommandOptions<Args>): PlayerCommand<Args, 'action'> {
  requireOptions('defineAction', action, ['key', 'parse', 'apply']);
  const parseNothing = (args: unknown): Args => {
    if (args === undefined) return args as Args;
    const problem = `this action takes no arguments, but got ${show(args)}. Give it a parse function.`;
    throw invalidArgument(action.key, problem);
  };
  return definePlayerCommand('defineAction', 'action', action, action.parse ?? parseNothing);
}

/** The command by which a room tells the world that a player has come or gone. */
export function definePresence(
  presence: Omit<PlayerCommandOptions<PresenceEvent>, 'parse'>,
): PlayerCommand<PresenceEvent, 'presence'> {
  requireOptions('definePresence', presence, ['key', 'apply']);
  return definePlayerCommand('definePresence', 'presence', presence, (given) =>
    requireChoice(presence.key, 'the event', given, presenceEvents),
  );
}

/** The name and type of a value that the server owns and publishes. It is outside the hash. */
export function defineServerState<Value>(key: string): ServerStateKey<Value> {
  return Object.freeze({ key: requireName('defineServerState', 'the key', key) });
}
