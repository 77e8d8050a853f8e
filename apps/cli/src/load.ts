import { existsSync } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import { basename, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type DeckPlan, readDeckPlan } from '@orrery/levels';
import type { Game } from '@orrery/runtime';
import { builtInScenes, createDeckPlanScene, type Scene } from '@orrery/scenes';
import { describeFailure, fileError, InputError } from './failure.js';

const MAX_FILE_BYTES = 256 * 2 ** 20;

async function readInput(path: string): Promise<Uint8Array> {
  const fail = (error: unknown): never => {
    throw fileError('read', path, error);
  };
  const { size } = await stat(path).catch(fail);
  if (size > MAX_FILE_BYTES)
    throw new InputError(`${path} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, the limit.`);
  return readFile(path).catch(fail);
}

export async function loadLevel(path: string): Promise<DeckPlan> {
  const bytes = await readInput(path);
  try {
    return readDeckPlan(bytes);
  } catch (error) {
    throw new InputError(`${path}: ${(error as Error).message.replace(/^readDeckPlan: /, '')}`);
  }
}

/** A built-in scene by name, or else a level file. */
export async function loadScene(nameOrPath: string): Promise<Scene> {
  const builtIn = builtInScenes.find(({ name }) => name === nameOrPath);
  if (builtIn) return builtIn;
  if (!existsSync(nameOrPath) && basename(nameOrPath, extname(nameOrPath)) === nameOrPath) {
    const names = builtInScenes.map(({ name }) => name).join(', ');
    throw new InputError(`there is no scene or file named "${nameOrPath}". The scenes are ${names}.`);
  }
  return createDeckPlanScene(basename(nameOrPath), await loadLevel(nameOrPath));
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
