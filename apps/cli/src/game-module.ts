import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import type { ServerOptions } from '@orrery/colyseus/node';
import type { RelayOptions } from '@orrery/lockstep/node';
import type { Game } from '@orrery/runtime';
import type { Plugin } from '@orrery/toolkit';
import { describeFailure, fileError, InputError } from './failure.js';

/** One function serves both `relay` and `serve`. */
type Hook<Name extends keyof RelayOptions & keyof ServerOptions> = RelayOptions[Name] & ServerOptions[Name];

/** What the module of `--game` exports. */
export interface GameModule {
  readonly game?: Game | undefined;
  /** To add to the standard ones. */
  readonly plugins?: readonly Plugin[] | undefined;
  /** A server's own logic. */
  readonly authenticate?: Hook<'authenticate'>;
  readonly configureRoom?: Hook<'configureRoom'>;
  readonly onRoomOpen?: Hook<'onRoomOpen'>;
  readonly onAuth?: ServerOptions['onAuth'];
}

/** Known before the other flags are, because its plug-ins add flags and commands. */
export function gamePath(): string | undefined {
  const { game } = parseArgs({ options: { game: { type: 'string' } }, strict: false }).values;
  return typeof game === 'string' ? game : undefined;
}

const isGame = (value: unknown): value is Game =>
  typeof (value as Game)?.start === 'function' && typeof (value as Game).id === 'string';

export async function loadGameModule(path: string | undefined): Promise<GameModule> {
  if (path === undefined) return {};
  await access(path).catch((error) => {
    throw fileError('read', path, error);
  });
  const exports: GameModule & { default?: unknown } = await import(pathToFileURL(resolve(path)).href).catch(
    (error) => {
      throw new InputError(`cannot load ${path}: ${describeFailure(error)}`);
    },
  );
  const { plugins } = exports;
  if (plugins !== undefined && !Array.isArray(plugins))
    throw new InputError(`${path} exports plugins that are not an array.`);
  const games = isGame(exports.default)
    ? [exports.default]
    : [...new Set(Object.values(exports).filter(isGame))];
  if (games.length === 1 || (games.length === 0 && plugins)) return { ...exports, game: games[0] };
  throw new InputError(
    `${path} exports ${games.length} games. Make the result of defineGame its default export, or export an array named plugins.`,
  );
}
