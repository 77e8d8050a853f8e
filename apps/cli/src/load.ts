import { existsSync } from 'node:fs';
import { basename, extname } from 'node:path';
import type { Game } from '@orrery/runtime';
import { standardPlugins } from '@orrery/scenes';
import { isSave } from '@orrery/serialization';
import { type Plugin, plain } from '@orrery/toolkit';
import { pathBeside, type ReadSceneOptions } from '@orrery/toolkit/host';
import { type LevelOptions, Means, type OpenedScene, readSource } from '@orrery/workbench/internal';
import { nodeFiles } from '@orrery/workbench/node';
import { fileError, InputError } from './failure.js';
import { gamePath, loadGameModule } from './game-module.js';

const warn = (message: string): void => console.error(`warning: ${plain(message)}`);

export function readInput(path: string): Uint8Array {
  try {
    return nodeFiles.read(path);
  } catch (error) {
    throw fileError('read', path, error);
  }
}

/** How the file at `path` reaches those that it names, and says what is missing. */
export function surroundingsOf(path: string): {
  readFile(name: string): Uint8Array | undefined;
  onWarning: NonNullable<ReadSceneOptions['onWarning']>;
} {
  return {
    readFile(name) {
      try {
        return nodeFiles.read(pathBeside(path, name));
      } catch {
        return undefined;
      }
    },
    onWarning: warn,
  };
}

/** The standard plug-ins and those of `--game`, and its game. */
export async function loadCode(): Promise<{ plugins: Plugin[]; game: Game | undefined }> {
  const { game, plugins = [] } = await loadGameModule(gamePath());
  return { game, plugins: [...standardPlugins, ...plugins] };
}

/** `game` takes the place of that of `--game`. */
export const loadMeans = async (game?: Game): Promise<Means> =>
  new Means('--game', { ...(await loadCode()), ...(game && { game }), warn });

/** A scene by name, or else a scene file or a level. */
export function loadScene({ scenes, tools }: Means, nameOrPath: string, options: LevelOptions): OpenedScene {
  const scene = scenes.findLast(({ name }) => name === nameOrPath);
  if (scene && Object.values(options).some((value) => value !== undefined)) {
    const flags = Object.values(tools.levelOptions).map(({ flag }) => flag.split(' ')[0]);
    throw new InputError(
      `${['--simulation', '--map', ...flags].join(', ')} and --frame apply only to level files.`,
    );
  }
  if (scene) return { scene };
  if (!existsSync(nameOrPath) && basename(nameOrPath, extname(nameOrPath)) === nameOrPath) {
    const names = scenes.map(({ name }) => name).join(', ');
    throw new InputError(`there is no scene or file named "${nameOrPath}". The scenes are ${names}.`);
  }
  const bytes = readInput(nameOrPath);
  if (isSave(bytes) || /\.orrery$/i.test(nameOrPath))
    throw new InputError(`${nameOrPath} is a save, not a level. Use orrery view, verify or inspect.`);
  return readSource(tools, nameOrPath, bytes, { ...options, ...surroundingsOf(nameOrPath) });
}
