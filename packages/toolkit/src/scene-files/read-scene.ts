import { type FileContents, type Level, readLevel } from '@orrery/levels';
import { hasVoxMark, levelReader } from '@orrery/levels/internal';
import { requireFunction, requireName, requireOptions, restating, show } from '@orrery/runtime/engine';
import { decodeText, parseJson, requireContents } from '@orrery/runtime/text';
import JSON5 from 'json5';
import { createLevelSceneWith, type LevelSceneOptions, levelKeysOf } from '../levels/level-scene.js';
import { refuse, refuseField } from '../operations/operation.js';
import type { Surroundings } from '../plugins/member-kind.js';
import type { Tools } from '../plugins/plugin.js';
import type { Scene } from '../scenes/scene.js';
import { planScene } from './scene-file.js';

export interface ReadSceneOptions extends LevelSceneOptions {
  /** The file's name or path, for messages and for its extension. */
  readonly name?: string | undefined;
  /** Gives a level or a tileset that the file refers to, by its path relative to the file, or undefined. */
  readonly readFile?: ((path: string) => FileContents | undefined) | undefined;
  /** The animation frame of a MagicaVoxel file. Default 0. */
  readonly frame?: number | undefined;
  /** Hears of what is missing but not needed. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

const OPERATION = 'readScene';
const MAX_SCENE_LENGTH = 16 * 2 ** 20;
/** The JSON5 parser takes 32 bytes for each character of a string, so longer files must be plain JSON. */
const MAX_JSON5_LENGTH = 4 * 2 ** 20;
/** Lower than a level's, because each edit is checked and copied. */
const limits = { depth: 256, parts: 2 ** 21, values: 2 ** 21 };

export const baseName = (path: string): string => path.replace(/^.*[\\/]/s, '');

/** The path of what the file at `path` calls `relative`. */
export function pathBeside(path: string, relative: string): string {
  return /^([a-z]:)?[\\/]/i.test(relative) ? relative : path.replace(/[^\\/]*$/, '') + relative;
}

/** The text of a scene file or a plug-in's own JSON, or undefined for a level. Tiled's JSON always names its layers or its tile size. */
export function sceneTextOf(contents: FileContents, name: string): string | undefined {
  const source = requireContents(OPERATION, contents);
  if (/\.(vox|tmx|tmj|world)$/i.test(name) || (typeof source !== 'string' && hasVoxMark(source)))
    return undefined;
  const code = /\.(json[c5]?|scene)$/i.test(name) ? 'invalid-scene' : 'invalid-level';
  const text = decodeText(source, { ...levelReader(OPERATION), code });
  const isJson = /^\s*(\{|\/[/*])/.test(text) || /\.json[c5]?$/i.test(name);
  // A scene file may use any name for a component or in a command's arguments.
  const hasMembers = /\bmembers["']?\s*:\s*\[/.test(text) && !/"(tiledversion|tilelayer)"/.test(text);
  const isTiled = !hasMembers && /"(tiledversion|tilewidth)"\s*:|"layers"\s*:\s*\[/.test(text);
  return isJson && !isTiled ? text : undefined;
}

/** People write comments and trailing commas, so the reader takes them. */
export function parseSceneText(text: string): unknown {
  if (text.length > MAX_SCENE_LENGTH) refuse('the file is longer than 16 MiB, the limit', 'limit-exceeded');
  if (text.trim() === '') refuse('the file is empty', 'invalid-scene');
  const reader = { operation: OPERATION, subject: 'the file', code: 'invalid-scene', limits };
  return parseJson(text, { ...reader, parse: parseLeniently });
}

function parseLeniently(text: string): unknown {
  const isLong = text.length > MAX_JSON5_LENGTH;
  try {
    return (isLong ? JSON : JSON5).parse(text);
  } catch (error) {
    const { message, lineNumber, columnNumber } = error as Error &
      Record<'lineNumber' | 'columnNumber', number>;
    if (isLong) throw new SyntaxError(`${message}. Over 4 MiB, it may have no comments or trailing commas`);
    const found = text.split('\n')[lineNumber - 1]?.[columnNumber - 1];
    throw new SyntaxError(
      `unexpected ${found === undefined ? 'end' : show(found)} at line ${lineNumber}, column ${columnNumber}`,
    );
  }
}

/** Reads a level, and the tilesets that it names from beside `file`, its path as `readFile` knows it. */
export function readLevelBeside(contents: FileContents, file: string, options: ReadSceneOptions): Level {
  const { name, frame, readFile, onWarning } = options;
  const readTileset = readFile && ((path: string) => readFile(pathBeside(file, path)));
  const level = readLevel(contents, { name, frame, readTileset });
  for (const path of level.format === 'tiled' ? level.missingTilesets : [])
    onWarning?.(`cannot read the tileset ${show(path)}, so its tiles have no classes or properties.`);
  for (const path of level.format === 'tiled' ? level.missingFiles : [])
    onWarning?.(`cannot read ${show(path)}, so the level lacks what that file holds.`);
  return level;
}

/** Reads a scene file, or makes a scene of a level or of a plug-in's own file. Its errors start with the file's name. */
export function readSceneWith(
  tools: Tools,
  contents: FileContents,
  options: ReadSceneOptions,
  isForSave: boolean = false,
): Scene {
  const levelKeys = [...levelKeysOf(tools), 'frame'] as const;
  requireOptions(OPERATION, options, ['name', 'readFile', 'onWarning', ...levelKeys]);
  const { name = 'scene', readFile, onWarning, frame, ...levelOptions } = options;
  requireName(OPERATION, 'name', name);
  for (const [key, callback] of Object.entries({ readFile, onWarning }))
    if (callback !== undefined) requireFunction(OPERATION, key, callback);
  const sceneName = baseName(name) || name;
  const surroundings: Surroundings = {
    sceneName,
    isForSave,
    readLevel(reference) {
      // Windows users write their paths with backslashes.
      const file = reference.file.replaceAll('\\', '/');
      const bytes =
        readFile?.(file) ?? refuse(`cannot read ${show(file)} beside the scene file`, 'not-found');
      return readLevelBeside(bytes, file, { name: file, frame: reference.frame, readFile, onWarning });
    },
  };
  return restating({ operation: OPERATION, file: name }, () => {
    const text = sceneTextOf(contents, name);
    if (text === undefined)
      return createLevelSceneWith(
        tools,
        sceneName,
        readLevelBeside(contents, '', { ...options, name }),
        levelOptions,
      );
    const stray = levelKeys.find((key) => options[key] !== undefined);
    if (stray) refuseField(stray, 'applies to a level file. In a scene file, its members say this');
    const format = tools.formats.find(({ matches }) => matches(text));
    return format?.createScene(sceneName, text) ?? planScene(tools, name, parseSceneText(text), surroundings);
  });
}
