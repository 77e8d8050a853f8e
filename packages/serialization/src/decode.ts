import type { Checkpoint, Recording } from '@orrery/runtime';
import { arrayKindOf, OrreryError, requireInteger, requireOptions, show } from '@orrery/runtime/engine';
import type { ZodMiniType } from 'zod/mini';
import { endOf, readHeader, type Section } from './container/header.js';
import { DEFAULT_MAX_BYTES, requireWithinLimit, unpackSection } from './container/sections.js';
import { getShapes } from './contents/shapes.js';
import { fromStored } from './contents/stored.js';
import type { SaveInfo } from './contents/summary.js';
import { requireFewContainers } from './documents/limits.js';
import { readDocument } from './documents/read.js';
import { damaged, reporting } from './problems.js';

export interface DecodeOptions {
  /** The most that a file may hold unpacked, of which an eighth may be text. Default 512 MiB, at most 2 GiB. */
  readonly maxBytes?: number | undefined;
}

export interface Save {
  readonly info: SaveInfo;
  /** Of a replay, the latest whole state that it holds. */
  readonly checkpoint: Checkpoint;
  /** Only a replay has one. */
  readonly recording: Recording | undefined;
}

export function maxBytesOf(operation: string, options: DecodeOptions): number {
  const { maxBytes = DEFAULT_MAX_BYTES } = requireOptions(operation, options, ['maxBytes']);
  return requireInteger(operation, 'maxBytes', maxBytes, 0, 2 ** 31);
}

/** The header, once the sections of the summary, or of everything, are known to be within the limit. */
export function readHeaderFor(
  part: 'info' | 'all',
  file: Uint8Array,
  maxBytes: number,
): ReturnType<typeof readHeader> {
  const { formatVersion, sections } = readHeader(file);
  const needed = part === 'info' ? sections.slice(0, 2) : sections;
  requireWithinLimit(
    needed.map(({ rawBytes }) => rawBytes),
    maxBytes,
  );
  return { formatVersion, sections: needed };
}

function documentIn<T>(
  file: Uint8Array,
  [text, arrays]: readonly Section[],
  shape: ZodMiniType<T>,
  maxBytes: number,
): T {
  const json = unpackSection(file, text!);
  requireFewContainers(json, maxBytes);
  return readDocument(text!.name, shape, json, unpackSection(file, arrays!));
}

export function parseInfo(file: Uint8Array, maxBytes: number): SaveInfo {
  const { formatVersion, sections } = readHeaderFor('info', file, maxBytes);
  return { formatVersion, ...documentIn(file, sections, getShapes().summary, maxBytes) };
}

export function parseSave(file: Uint8Array, maxBytes: number): Save {
  const { sections } = readHeaderFor('all', file, maxBytes);
  if (file.length > endOf(sections.at(-1)!)) throw damaged('there are bytes after its end');
  const info = parseInfo(file, maxBytes);
  const contents = fromStored(documentIn(file, sections.slice(2), getShapes().contents, maxBytes));
  if ('start' in contents !== (info.kind === 'replay'))
    throw damaged(`it does not hold the ${info.kind} that it names`);
  if (!('start' in contents)) return { info, checkpoint: contents, recording: undefined };
  const latest = contents.waypoints.findLast(({ checkpoint }) => checkpoint)?.checkpoint;
  return { info, checkpoint: latest ?? contents.start, recording: contents };
}

function decodeWith<T>(
  operation: string,
  parse: (file: Uint8Array, maxBytes: number) => T,
  bytes: Uint8Array | ArrayBuffer,
  options: DecodeOptions,
): T {
  const isBuffer = (bytes as ArrayBuffer | undefined)?.[Symbol.toStringTag] === 'ArrayBuffer';
  if (!isBuffer && arrayKindOf(bytes) !== 'Uint8Array')
    throw new OrreryError(
      'invalid-argument',
      operation,
      `pass a Uint8Array or an ArrayBuffer, not ${show(bytes)}.`,
    );
  const file = isBuffer ? new Uint8Array(bytes) : (bytes as Uint8Array);
  return reporting(operation, undefined, () => parse(file, maxBytesOf(operation, options)));
}

/** Checks and unpacks a file. It needs no world, and changes none. */
export function decodeSave(bytes: Uint8Array | ArrayBuffer, options: DecodeOptions = {}): Save {
  return decodeWith('decodeSave', parseSave, bytes, options);
}

/** Reads only what a file says of itself, for which its first part is enough. */
export function decodeSaveInfo(bytes: Uint8Array | ArrayBuffer, options: DecodeOptions = {}): SaveInfo {
  return decodeWith('decodeSaveInfo', parseInfo, bytes, options);
}
