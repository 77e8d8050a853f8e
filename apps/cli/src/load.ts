import { existsSync } from 'node:fs';
import { access } from 'node:fs/promises';
import { basename, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Game } from '@orrery/runtime';
import { builtInScenes, type ReadSceneOptions, type Scene } from '@orrery/scenes';
import { pathBeside } from '@orrery/scenes/internal';
import { isSave } from '@orrery/serialization';
import { type LevelOptions, type Origin, readSource } from '@orrery/workbench/internal';
import { nodeFiles } from '@orrery/workbench/node';
import { describeFailure, fileError, InputError } from './failure.js';
import { plain } from './output.js';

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
    onWarning: (message) => console.error(`warning: ${plain(message)}`),
  };
}

export interface LoadedScene {
  readonly scene: Scene;
  readonly origin: Omit<Origin, 'options'>;
}

/** A built-in scene by name, or else a scene file or a level. */
export function loadScene(nameOrPath: string, options: LevelOptions): LoadedScene {
  const builtIn = builtInScenes.find(({ name }) => name === nameOrPath);
  if (builtIn && Object.values(options).some((value) => value !== undefined)) {
    throw new InputError('--simulation, --map, --ignite and --frame apply only to level files.');
  }
  if (builtIn) return { scene: builtIn, origin: { scene: builtIn.name } };
  if (!existsSync(nameOrPath) && basename(nameOrPath, extname(nameOrPath)) === nameOrPath) {
    const names = builtInScenes.map(({ name }) => name).join(', ');
    throw new InputError(`there is no scene or file named "${nameOrPath}". The scenes are ${names}.`);
  }
  const bytes = readInput(nameOrPath);
  if (isSave(bytes) || /\.orrery$/i.test(nameOrPath))
    throw new InputError(`${nameOrPath} is a save, not a level. Use orrery view, verify or inspect.`);
  return readSource(nameOrPath, bytes, { ...options, ...surroundingsOf(nameOrPath) });
}

export async function loadGame(path: string | undefined): Promise<Game | undefined> {
  if (path === undefined) return undefined;
  await access(path).catch((error) => {
    throw fileError('read', path, error);
  });
  const exports: Record<string, Partial<Game> | undefined> = await import(
    pathToFileURL(resolve(path)).href
  ).catch((error) => {
    throw new InputError(`cannot load ${path}: ${describeFailure(error)}`);
  });
  const isGame = (value: Partial<Game> | undefined): value is Game =>
    typeof value?.start === 'function' && typeof value.id === 'string';
  const games = isGame(exports.default)
    ? [exports.default]
    : [...new Set(Object.values(exports).filter(isGame))];
  if (games.length === 1) return games[0];
  throw new InputError(
    `${path} exports ${games.length} games. Make the result of defineGame its default export.`,
  );
}
