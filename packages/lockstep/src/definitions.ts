import {
  type Command,
  type CommandDefinition,
  type Data,
  defineCommand,
  type Simulation,
  type StackAccess,
} from '@orrery/runtime';
import {
  cloneData,
  frozenCopy,
  invalidArgument,
  isRecord,
  requireChoice,
  requireFunction,
  requireInteger,
  requireName,
  requireOptions,
  show,
} from '@orrery/runtime/engine';

export const presenceEvents = ['join', 'disconnect', 'reconnect', 'leave'] as const;
export type PresenceEvent = (typeof presenceEvents)[number];

export type Role = 'input' | 'action' | 'presence';

/**
 * A command that acts for one player. The room supplies `player`, so nobody can name another.
 *
 * A tick applies the room's commands, then held inputs, then actions, with a different player first each time. To play
 * without a room, use `stack.apply(command.create({ player: 0, args }))`.
 */
export interface PlayerCommand<Args = unknown, Kind extends Role = Role>
  extends CommandDefinition<{
    readonly player: number;
    readonly args: Args;
    readonly data?: Data | undefined;
  }> {
  readonly role: Kind;
  /** Like `create`, but keeps only what `parse` returns. Undefined if that is not plain data. Throws as `parse` does. */
  createParsed?(given: { readonly player: number; readonly args: unknown }): Command | undefined;
  /** Of an input that has `release`: the command that calls it. */
  createRelease?(player: number): Command;
}

export interface PlayerCommandOptions<Args> {
  readonly key: string;
  /** Checks what a player has sent, and throws to refuse it. A zod schema's `parse` fits. */
  parse?(args: unknown): Args;
  /** May throw to refuse the command, which then changes nothing on any peer. */
  apply(args: Args, stack: StackAccess, player: number): void;
}

export interface InputOptions<Args> extends Required<PlayerCommandOptions<Args>> {
  /** Called once when the input ends: it is set to undefined, or its player disconnects or leaves. */
  release?(stack: StackAccess, player: number): void;
}

export interface PresenceOptions<PlayerData> {
  readonly key: string;
  /** Checks the player's data. If it throws, the event changes nothing, so refuse bad data in `authenticate`. */
  parse?(data: unknown): PlayerData;
  /** `data` is the client's `joinData`, or what the room's `authenticate` has put in its place. */
  apply(event: PresenceEvent, stack: StackAccess, player: number, data: PlayerData): void;
}

/**
 * What all the peers of a match run. The result of `defineGame` is one. You can also write one around any `Simulation`,
 * with commands of the form `{ key, role, create({ player, args }) }`. A simulation with `whenReady`, such as GPU fire,
 * is awaited in the background.
 */
export interface SharedGame<World extends Simulation = Simulation> {
  readonly id: string;
  readonly version: number;
  /** Players may use those that have a `role`. The others are the server's alone. */
  readonly commands?: readonly { readonly key: string; readonly role?: Role }[] | undefined;
  start(options: { readonly seed: number; readonly options?: Data | undefined }): World;
}

export interface PlayerInfo {
  readonly player: number;
  readonly isConnected: boolean;
  /** The client's `joinData`, or what the room's `authenticate` has put in its place. */
  readonly data: Data | undefined;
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

/** A player command's arguments, as a recording holds them. */
interface Envelope<Args> {
  readonly player: number;
  readonly args: Args;
  readonly data?: Data | undefined;
  /** `parsed`: `args` has been through `parse`, which need not accept its own result. No player can set this. */
  readonly stage?: 'parsed' | 'released' | undefined;
}

function definePlayerCommand<Args, Kind extends Role>(
  role: Kind,
  key: string,
  parseArgs: (args: unknown) => Args,
  apply: (envelope: Envelope<Args>, stack: StackAccess) => void,
): PlayerCommand<Args, Kind> {
  const command = defineCommand<Envelope<Args>>({
    key,
    parse(given) {
      const { player, args, data, stage } = (isRecord(given) ? given : {}) as Partial<Envelope<Args>>;
      requireInteger(key, 'player', player, 0);
      return { player: player!, args: stage ? args! : parseArgs(args), data, stage };
    },
    apply,
  });
  const createParsed: PlayerCommand['createParsed'] = (given) => {
    const args = parseArgs(cloneData(key, 'command', given).args);
    try {
      return command.create({ player: given.player, args, stage: 'parsed' });
    } catch {
      return undefined;
    }
  };
  return Object.freeze({ ...command, role, createParsed });
}

function requireHandlers(
  operation: string,
  options: { readonly key: string },
  names: readonly string[],
): void {
  const { key, ...handlers } = requireOptions(operation, options as Record<string, unknown>, [
    'key',
    ...names,
  ]);
  requireName(operation, 'key', key as string);
  requireFunction(operation, 'apply', handlers.apply);
  for (const [name, handler] of Object.entries(handlers))
    if (handler !== undefined) requireFunction(operation, name, handler);
}

/**
 * Held input, such as a stick. It is applied before every tick, predicted or not, until the player changes it, sets it
 * to undefined or disconnects.
 */
export function defineInput<Args>(input: InputOptions<Args>): PlayerCommand<Args, 'input'> {
  requireHandlers('defineInput', input, ['parse', 'apply', 'release']);
  const { key, parse, apply, release } = input;
  requireFunction('defineInput', 'parse', parse);
  const command = definePlayerCommand('input', key, parse, ({ player, args, stage }, stack) =>
    stage === 'released' ? release?.(stack, player) : apply(args, stack, player),
  );
  const createRelease = (player: number): Command =>
    frozenCopy(key, 'command', { type: key, args: { player, stage: 'released' } });
  return release ? Object.freeze({ ...command, createRelease }) : command;
}

/**
 * A one-shot command, such as a shot. It is applied once, and in the next tick if it arrives late. Without `parse` it
 * takes no arguments.
 */
export function defineAction<Args = void>(action: PlayerCommandOptions<Args>): PlayerCommand<Args, 'action'> {
  requireHandlers('defineAction', action, ['parse', 'apply']);
  const parseNothing = (args: unknown): Args => {
    if (args === undefined) return args as Args;
    const problem = `this action takes no arguments, but got ${show(args)}. Give it a parse function.`;
    throw invalidArgument(action.key, problem);
  };
  return definePlayerCommand('action', action.key, action.parse ?? parseNothing, ({ player, args }, stack) =>
    action.apply(args, stack, player),
  );
}

/** The command by which a room tells the world that a player has come or gone. */
export function definePresence<PlayerData = Data | undefined>(
  presence: PresenceOptions<PlayerData>,
): PlayerCommand<PresenceEvent, 'presence'> {
  requireHandlers('definePresence', presence, ['parse', 'apply']);
  const { key, apply, parse = (data) => data as PlayerData } = presence;
  return definePlayerCommand(
    'presence',
    key,
    (given) => requireChoice(key, 'the event', given, presenceEvents),
    ({ player, args, data }, stack) => apply(args, stack, player, parse(data)),
  );
}

/** The name and type of a value that the server owns and publishes. It is outside the hash. */
export function defineServerState<Value>(key: string): ServerStateKey<Value> {
  return Object.freeze({ key: requireName('defineServerState', 'the key', key) });
}
