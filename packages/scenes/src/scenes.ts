import type { FileContents, Level } from '@orrery/levels';
import type { LevelSceneOptions, Plugin, Scene } from '@orrery/toolkit';
import {
  createLevelSceneWith,
  joinPlugins,
  type ReadSceneOptions,
  readSceneWith,
} from '@orrery/toolkit/host';
import { standardPlugins } from './standard.js';

export interface PluginOptions {
  /** Default: `standardPlugins`. */
  readonly plugins?: readonly Plugin[] | undefined;
}

export const builtInScenes: readonly Scene[] = /* @__PURE__ */ standardPlugins.flatMap(
  ({ scenes = [] }) => scenes,
);

/** Reads a scene file, or makes a scene of a level or a fire fixture. Its errors start with the file's name. */
export function readScene(contents: FileContents, options: ReadSceneOptions & PluginOptions = {}): Scene {
  const { plugins = standardPlugins, ...rest } = options;
  return readSceneWith(joinPlugins('readScene', plugins), contents, rest);
}

/** A scene of any level. Its cells count from 0 at the level's `origin`. */
export function createLevelScene(
  name: string,
  level: Level,
  options: LevelSceneOptions & PluginOptions = {},
): Scene {
  const { plugins = standardPlugins, ...rest } = options;
  return createLevelSceneWith(joinPlugins('createLevelScene', plugins), name, level, rest);
}
