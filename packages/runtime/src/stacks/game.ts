import {
  invalidArgument,
  requireFunction,
  requireInteger,
  requireName,
  requireOptions,
} from '../checks/arguments.js';
import { type Data, frozenCopy } from '../data/plain-data.js';
import { OrreryError, show, showChoices } from '../errors.js';
import type { Simulation } from '../simulation.js';
import {
  type CommandDefinition,
  type Member,
  type MemberKey,
  resolveMembers,
  type StackAccess,
  type StackEntry,
  type SystemDefinition,
} from './definitions.js';
import { Stack, type StackOptions } from './stack.js';

export interface GameSetup {
  readonly seed: number;
  /** What this run was started with, such as the name of a map. In multiplayer, the room's `gameOptions`. */
  readonly options?: Data | undefined;
  /** One of the engines that the game was started with, such as a scene's. */
  get<T extends Simulation>(member: MemberKey<T>): T;
}

export interface GameOptions {
  readonly id: string;
  /** Raise it when replays or peers of the old version no longer fit. `restoreSave` still opens older saves. */
  readonly version: number;
  /** Builds fresh members. The same seed and options must give the same state on every peer. */
  create(
    setup: GameSetup,
  ): Pick<StackOptions, 'members' | 'tickRate' | 'effectMemoryTicks' | 'effectToleranceTicks'>;
  readonly commands?: readonly CommandDefinition[];
  /**
   * Patches a save of an earlier `version` once `restoreSave` has loaded it, and may change any member, as a command
   * may. If it throws, the stack is put back as it was before the load.
   *
   * Entities get their transient values back too. Gas is the exception: as after any restore, its unsaved fields
   * are reset, and handles to what the save lacked stay stale. Nested stacks migrate from the inside out.
   */
  migrate?(stack: StackAccess, savedVersion: number): void;
}

export interface Game extends GameOptions {
  /** A new stack of `members`, if any are given, followed by the game's own. The seed defaults to 0. */
  start(options?: {
    readonly seed?: number;
    readonly options?: Data | undefined;
    readonly members?: readonly StackEntry[];
  }): Stack;
}

function engineIn<T extends Simulation>(
  members: readonly (Member | SystemDefinition)[],
  key: MemberKey<T>,
): T {
  const engines = members.filter((member) => 'simulation' in member);
  const found = engines.find(({ name }) => name === key.name);
  if (found) return found.simulation as T;
  const given = showChoices(engines.map(({ name }) => name));
  throw new OrreryError(
    'unknown-member',
    'start',
    `the game needs the engine ${show(key.name)}, but was given ${given}.`,
  );
}

/** The code that peers share, and that `orrery run --game` loads. */
export function defineGame(game: GameOptions): Game {
  requireOptions('defineGame', game, ['id', 'version', 'create', 'commands', 'migrate']);
  const id = requireName('defineGame', 'id', game.id);
  const version = requireInteger('defineGame', 'version', game.version, 0);
  requireFunction('defineGame', 'create', game.create);
  if (game.migrate !== undefined) requireFunction('defineGame', 'migrate', game.migrate);
  const start: Game['start'] = (options = {}) => {
    const { seed = 0, members: given = [] } = requireOptions('start', options, [
      'seed',
      'options',
      'members',
    ]);
    const members = resolveMembers('start', given);
    const own = game.create({
      seed: requireInteger('start', 'seed', seed),
      ...frozenCopy('start', 'start', { options: options.options }),
      get: (key) => engineIn(members, key),
    });
    if (!Array.isArray(own?.members)) {
      throw invalidArgument('start', `create must return { members }, but returned ${show(own)}.`);
    }
    return new Stack({
      ...own,
      members: [...members, ...own.members],
      commands: game.commands,
      game: { id, version },
      migrate: game.migrate,
    });
  };
  return Object.freeze({ ...game, start });
}
