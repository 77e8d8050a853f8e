import { requireFunction, requireInteger, requireName, requireOptions } from '@orrery/runtime/engine';
import { decodeText, type FileContents, requireContents } from '@orrery/runtime/text';
import { type DeckPlan, parseDeckPlan } from './deck-plan.js';
import { OPERATION, refuse } from './refuse.js';
import { levelReader } from './text.js';
import type { TiledMap } from './tiled/map.js';
import { readTiled } from './tiled/read.js';
import { hasVoxMark } from './vox/chunks.js';
import { readVox } from './vox/read.js';
import type { VoxWorld } from './vox/world.js';

/** Its `format` tells which it is. */
export type Level = DeckPlan | TiledMap | VoxWorld;

export interface ReadLevelOptions {
  /** The file's name or path. Where the contents show no format, its extension decides. */
  readonly name?: string | undefined;
  /** Gives a tileset, a template or a world's map, by its path relative to the file, or undefined if there is none. */
  readonly readTileset?: ((path: string) => FileContents | undefined) | undefined;
  /** The animation frame at which to pose a MagicaVoxel file. Default 0. */
  readonly frame?: number | undefined;
}

/** Reads a deck plan, a Tiled map or world, or a MagicaVoxel file. */
export function readLevel(contents: FileContents, options: ReadLevelOptions = {}): Level {
  const {
    name = 'level',
    readTileset,
    frame = 0,
  } = requireOptions(OPERATION, options, ['name', 'readTileset', 'frame']);
  requireName(OPERATION, 'name', name);
  requireInteger(OPERATION, 'frame', frame, 0);
  if (readTileset !== undefined) requireFunction(OPERATION, 'readTileset', readTileset);
  const source = requireContents(OPERATION, contents);
  if (typeof source !== 'string' && hasVoxMark(source)) return readVox(source, frame);
  const isNamedVox = /\.vox$/i.test(name);
  if (typeof source === 'string' && (isNamedVox || source.startsWith('VOX '))) {
    refuse('a MagicaVoxel file is binary. Pass its bytes, not text');
  }
  if (isNamedVox) refuse('the file does not start with "VOX ", so it is damaged or not from MagicaVoxel');
  const text = decodeText(source, levelReader(OPERATION));
  if (/^\s*[<{]/.test(text) || /\.(tmx|tmj|json|xml|world)$/i.test(name)) return readTiled(text, readTileset);
  return parseDeckPlan(OPERATION, text);
}
