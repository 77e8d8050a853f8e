import { legacyHookDecode, TextEncoder } from '@exodus/bytes/encoding-browser.js';
import { hasVoxMark, levelReader } from '@orrery/levels/internal';
import type { Data, Game } from '@orrery/runtime';
import { decodeText } from '@orrery/runtime/text';
import {
  builtInScenes,
  type ReadSceneOptions,
  readScene,
  type Scene,
  type SceneOptions,
} from '@orrery/scenes';
import { baseName } from '@orrery/scenes/internal';
import type { SaveInfo } from '@orrery/serialization';

export type LevelOptions = Pick<ReadSceneOptions, 'simulation' | 'mapping' | 'ignite' | 'frame'>;

/** A scene file or a level, with all that it refers to. A save carries it, so as to need no other file. */
export interface Source {
  readonly bytes: Uint8Array;
  readonly files: readonly (readonly [path: string, bytes: Uint8Array])[];
  readonly options: LevelOptions;
}

/** How a world was built, so that the same code can be built around its saved state. */
export interface Origin {
  /** A built-in scene's name, a file's, or the id of a game that ran alone. */
  readonly scene: string;
  readonly source?: Source | undefined;
  readonly options: SceneOptions;
}

export function toMetadata({ scene, source, options: { workers, device, ...options } }: Origin): Data {
  return { orreryRun: { scene, source, options } } as unknown as Data;
}

function isSource(value: Partial<Source> | null): value is Source {
  return (
    value?.bytes instanceof Uint8Array &&
    Array.isArray(value.files) &&
    Object(value.options) === value.options
  );
}

/** Format 1 carried text in Windows-1252 too, and whoever opens the save cannot convert it. */
function upgradeSource({ bytes, files, options }: Source): Source {
  const upgrade = (file: Uint8Array): Uint8Array => {
    if (!(file instanceof Uint8Array) || hasVoxMark(file)) return file;
    try {
      decodeText(file, levelReader('openFile'));
      return file;
    } catch (error) {
      if ((error as { code?: string }).code === 'limit-exceeded') return file;
      return new TextEncoder().encode(legacyHookDecode(file, 'windows-1252'));
    }
  };
  return { bytes: upgrade(bytes), files: files.map((entry) => [entry?.[0], upgrade(entry?.[1])]), options };
}

/** Undefined for a file that a game wrote itself. The scene checks the options. */
export function originOf({ formatVersion, metadata }: SaveInfo): Origin | undefined {
  const origin = (metadata as { orreryRun?: Partial<Origin> } | null | undefined)?.orreryRun;
  if (typeof origin?.scene !== 'string' || !(origin.source === undefined || isSource(origin.source)))
    return undefined;
  const { seed, sleep, chunkSize, breaches, openDoors, size } = origin.options ?? {};
  const options = { seed, sleep, chunkSize, breaches, openDoors, size };
  const source = origin.source && formatVersion === 1 ? upgradeSource(origin.source) : origin.source;
  return { scene: origin.scene, source, options };
}

/** Reads a scene file or a level, and keeps a copy of whatever `readFile` supplies for it. */
export function readSource(
  path: string,
  bytes: Uint8Array,
  { readFile, onWarning, ...options }: LevelOptions & SourceHost,
): { scene: Scene; origin: Omit<Origin, 'options'> } {
  const files = new Map<string, Uint8Array>();
  const keep = (name: string): Uint8Array | undefined => {
    const contents = files.get(name) ?? readFile(name);
    if (contents) files.set(name, contents);
    return contents;
  };
  const scene = readScene(bytes, { ...options, name: path, onWarning, readFile: keep });
  return { scene, origin: { scene: baseName(path), source: { bytes, files: [...files], options } } };
}

interface SourceHost {
  readFile(path: string): Uint8Array | undefined;
  onWarning(message: string): void;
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

/** The scenes that open by name: the built-in ones, and a game alone. */
export function scenesWith(game: Game | undefined): Scene[] {
  return [...builtInScenes, ...(game ? [sceneOfGame(game)] : [])];
}

/** The scene again, without touching the disk. */
export function sceneOf({ scene, source }: Origin, game: Game | undefined): Scene | undefined {
  if (!source)
    return game?.id === scene ? sceneOfGame(game) : builtInScenes.find(({ name }) => name === scene);
  const readFile = (wanted: string) => source.files.find((entry) => entry?.[0] === wanted)?.[1];
  const { simulation, mapping, ignite, frame } = source.options;
  return readScene(source.bytes, { simulation, mapping, ignite, frame, name: scene, readFile });
}
