import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { type Level, readLevel } from '@orrery/levels';
import { createLevelScene, type LevelSceneOptions, type Scene } from '@orrery/scenes';
import { InputError } from './failure.js';

export const MAX_FILE_BYTES: number = 256 * 2 ** 20;

export type LevelFlags = LevelSceneOptions & { readonly frame?: number | undefined };

/** All that went into a level's scene, as plain data. A replay carries it, so as to need no other file. */
export interface LevelSource {
  readonly bytes: Uint8Array;
  readonly tilesets: readonly (readonly [source: string, bytes: Uint8Array])[];
  readonly flags: LevelFlags;
}

function parse(
  path: string,
  bytes: Uint8Array,
  frame: number | undefined,
  readTileset: (source: string) => Uint8Array | undefined,
): Level {
  try {
    return readLevel(bytes, { name: path, frame, readTileset });
  } catch (error) {
    throw new InputError(`${path}: ${(error as Error).message.replace(/^readLevel: /, '')}`);
  }
}

/** A map may name any path, so only an ordinary file of a sane size is opened. */
function readIfOrdinary(path: string): Uint8Array | undefined {
  try {
    const found = statSync(path);
    return found.isFile() && found.size <= MAX_FILE_BYTES ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a level, and the tilesets that it names from beside it. */
export function openLevel(
  path: string,
  bytes: Uint8Array,
  flags: LevelFlags = {},
): { level: Level; source: LevelSource } {
  const tilesets: [string, Uint8Array][] = [];
  const level = parse(path, bytes, flags.frame, (name) => {
    const contents = readIfOrdinary(resolve(dirname(path), name));
    if (contents) tilesets.push([name, contents]);
    return contents;
  });
  for (const name of level.format === 'tiled' ? level.missingTilesets : []) {
    console.error(
      `warning: cannot read the tileset ${JSON.stringify(name)}, so its tiles have no classes or properties.`,
    );
  }
  return { level, source: { bytes, tilesets, flags } };
}

export function sceneOfLevel(path: string, level: Level, { frame, ...options }: LevelFlags): Scene {
  return createLevelScene(basename(path), level, options);
}

/** The scene again, without touching the disk. */
export function sceneOfSource(name: string, { bytes, tilesets, flags }: LevelSource): Scene {
  const level = parse(
    name,
    bytes,
    flags.frame,
    (wanted) => tilesets.find((entry) => entry?.[0] === wanted)?.[1],
  );
  return sceneOfLevel(name, level, flags);
}

export function isLevelSource(value: Partial<LevelSource> | null): value is LevelSource {
  return (
    value?.bytes instanceof Uint8Array && Array.isArray(value.tilesets) && Object(value.flags) === value.flags
  );
}
