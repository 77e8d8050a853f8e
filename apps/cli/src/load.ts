import { existsSync } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import { basename, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Level } from '@orrery/levels';
import type { Game } from '@orrery/runtime';
import { builtInScenes, type Scene } from '@orrery/scenes';
import { isSave } from '@orrery/serialization';
import { describeFailure, fileError, InputError } from './failure.js';
import {
  type LevelFlags,
  type LevelSource,
  MAX_FILE_BYTES,
  openLevel,
  sceneOfLevel,
} from './level-source.js';

async function readInput(path: string): Promise<Uint8Array> {
  const fail = (error: unknown): never => {
    throw fileError('read', path, error);
  };
  const { size } = await stat(path).catch(fail);
  if (size > MAX_FILE_BYTES)
    throw new InputError(`${path} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, the limit.`);
  return readFile(path).catch(fail);
}

export interface LoadedScene {
  readonly scene: Scene;
  readonly level?: LevelSource;
}

export async function loadLevel(path: string): Promise<Level> {
  return openLevel(path, await readInput(path)).level;
}

/** A built-in scene by name, or else a level file. */
export async function loadScene(nameOrPath: string, flags: LevelFlags = {}): Promise<LoadedScene> {
  const builtIn = builtInScenes.find(({ name }) => name === nameOrPath);
  if (builtIn && Object.values(flags).some((value) => value !== undefined)) {
    throw new InputError('--simulation, --map, --ignite and --frame apply only to level files.');
  }
  if (builtIn) return { scene: builtIn };
  if (!existsSync(nameOrPath) && basename(nameOrPath, extname(nameOrPath)) === nameOrPath) {
    const names = builtInScenes.map(({ name }) => name).join(', ');
    throw new InputError(`there is no scene or file named "${nameOrPath}". The scenes are ${names}.`);
  }
  const bytes = await readInput(nameOrPath);
  if (isSave(bytes))
    throw new InputError(`${nameOrPath} is a save, not a level. Use orrery verify or orrery inspect.`);
  const { level, source } = openLevel(nameOrPath, bytes, flags);
  return { scene: sceneOfLevel(nameOrPath, level, flags), level: source };
}

/** A game run by itself: a scene with nothing in it. */
export function sceneOfGame({ id, version }: Game): Scene {
  return {
    name: id,
    description: `Your game, version ${version}.`,
    ticks: 600,
    options: [],
    createMembers: () => [],
  };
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
