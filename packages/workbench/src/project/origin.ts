import type { Data } from '@orrery/runtime';
import type { SaveInfo } from '@orrery/serialization';
import type { LevelSceneOptions, Scene, SceneOptions } from '@orrery/toolkit';
import {
  baseName,
  levelKeysOf,
  pickOptions,
  type ReadSceneOptions,
  readSceneWith,
  type Tools,
} from '@orrery/toolkit/host';
import type { Means } from './means.js';
import { upgradeFile, upgradeScene } from './upgrade-source.js';

export type LevelOptions = LevelSceneOptions & Pick<ReadSceneOptions, 'frame'>;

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
  /** The scene's own, when the world was built. */
  readonly version: number;
  readonly source?: Source | undefined;
  /** Those that change results. */
  readonly options: SceneOptions;
}

/** A scene, and the file that it was read from, if any. */
export interface OpenedScene {
  readonly scene: Scene;
  readonly file?: { readonly name: string; readonly source: Source } | undefined;
}

export function originFor({ scene, file }: OpenedScene, options: SceneOptions, means: Means): Origin {
  const { name = scene.name, source } = file ?? {};
  return {
    scene: name,
    version: scene.version ?? 1,
    source,
    options: pickOptions(options, means.savedOptions),
  };
}

export const toMetadata = (origin: Origin): Data => ({ orreryRun: origin }) as unknown as Data;

function isSource(value: Partial<Source> | null): value is Source {
  return (
    value?.bytes instanceof Uint8Array &&
    Array.isArray(value.files) &&
    Object(value.options) === value.options
  );
}

const upgradeSource = ({ bytes, files, options }: Source, name: string): Source => ({
  bytes: upgradeScene(upgradeFile(bytes), name),
  files: files.map((entry) => [entry?.[0], upgradeFile(entry?.[1])]),
  options,
});

/** Undefined for a file that a game wrote itself. The scene checks the options. */
export function originOf({ metadata }: SaveInfo): Origin | undefined {
  const origin = (metadata as { orreryRun?: Partial<Origin> } | null | undefined)?.orreryRun;
  if (typeof origin?.scene !== 'string' || !(origin.source === undefined || isSource(origin.source)))
    return undefined;
  const { scene, version, options } = origin;
  // Only the first release wrote no version.
  const source = origin.source && version === undefined ? upgradeSource(origin.source, scene) : origin.source;
  return { scene, version: typeof version === 'number' ? version : 1, source, options: { ...options } };
}

/** Reads a scene file or a level, and keeps a copy of whatever `readFile` supplies for it. */
export function readSource(
  tools: Tools,
  path: string,
  bytes: Uint8Array,
  { readFile, onWarning, ...options }: LevelOptions & SourceHost,
): OpenedScene {
  const files = new Map<string, Uint8Array>();
  const keep = (name: string): Uint8Array | undefined => {
    const contents = files.get(name) ?? readFile(name);
    if (contents) files.set(name, contents);
    return contents;
  };
  const scene = readSceneWith(tools, bytes, { ...options, name: path, onWarning, readFile: keep });
  return { scene, file: { name: baseName(path), source: { bytes, files: [...files], options } } };
}

interface SourceHost {
  readFile(path: string): Uint8Array | undefined;
  onWarning(message: string): void;
}

/** The scene again, without touching the disk. */
export function sceneOf({ scene, source }: Origin, { tools, scenes }: Means): Scene | undefined {
  if (!source) return scenes.findLast(({ name }) => name === scene);
  const readFile = (wanted: string) => source.files.find((entry) => entry?.[0] === wanted)?.[1];
  const options = pickOptions(source.options, [...levelKeysOf(tools), 'frame']);
  return readSceneWith(tools, source.bytes, { ...options, name: scene, readFile }, true);
}
