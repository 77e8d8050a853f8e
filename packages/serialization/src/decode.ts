import type { Checkpoint, Recording } from '@orrery/runtime';
import { arrayKindOf, OrreryError, requireInteger, requireOptions, show } from '@orrery/runtime/engine';
import { endOf, readHeader, type Section } from './container/header.js';
import { unpackSection } from './container/sections.js';
import { getShapes } from './contents/shapes.js';
import { fromStored } from './contents/stored.js';
import type { SaveInfo } from './contents/summary.js';
import { DocumentReader, linesOf } from './documents/read.js';
import {
  DEFAULT_MAX_BYTES,
  MAX_GROWTH,
  neededForSizes,
  neededForText,
  requireWithinLimit,
} from './limits.js';
import { damaged, reporting } from './problems.js';

export interface DecodeOptions {
  /**
   * The most that a file may hold unpacked, of which an eighth may be text. At most 2 GiB. By default a reader allows
   * 512 MiB or 64 times the file's size, whichever is more, and so opens all that a writer wrote.
   */
  readonly maxBytes?: number | undefined;
}

export interface Save {
  readonly info: SaveInfo;
  /** Of a replay, the latest whole state that it holds. */
  readonly checkpoint: Checkpoint;
  /** Only a replay has one. */
  readonly recording: Recording | undefined;
}

export function maxBytesOf(operation: string, options: DecodeOptions): number | undefined {
  const { maxBytes } = requireOptions(operation, options, ['maxBytes']);
  return maxBytes === undefined ? undefined : requireInteger(operation, 'maxBytes', maxBytes, 0, 2 ** 31);
}

/** What the header says of the summary, or of everything. */
interface Extent {
  readonly formatVersion: number;
  readonly sections: readonly Section[];
  readonly end: number;
  readonly limit: number;
}

/** Refuses a part that is beyond the limit, from the header alone. */
export function readExtent(part: 'info' | 'all', file: Uint8Array, maxBytes: number | undefined): Extent {
  const { formatVersion, sections: all } = readHeader(file);
  const sections = part === 'info' ? all.slice(0, 2) : all;
  const end = endOf(sections.at(-1)!);
  const limit = maxBytes ?? Math.max(DEFAULT_MAX_BYTES, MAX_GROWTH * end);
  requireWithinLimit(neededForSizes(sections.map(({ rawBytes }) => rawBytes)), limit);
  return { formatVersion, sections, end, limit };
}

/** The last document of an extent. */
function openDocument(
  file: Uint8Array,
  { sections, end, limit }: Extent,
): [DocumentReader, text: Uint8Array] {
  if (end > file.length) throw damaged('it is cut short.');
  const [text, arrays] = sections.slice(-2) as [Section, Section];
  const json = unpackSection(file, text);
  requireWithinLimit(neededForText(json), limit);
  return [new DocumentReader(text.name, unpackSection(file, arrays)), json];
}

export function parseInfo(file: Uint8Array, maxBytes: number | undefined): SaveInfo {
  const extent = readExtent('info', file, maxBytes);
  const [reader, text] = openDocument(file, extent);
  return { formatVersion: extent.formatVersion, ...reader.read(text, getShapes().summary) };
}

function readContents(file: Uint8Array, extent: Extent): Checkpoint | Recording {
  const [reader, text] = openDocument(file, extent);
  const lines = extent.formatVersion === 1 ? [text].values() : linesOf(text);
  const stored = reader.read(lines.next().value!, getShapes().contents);
  for (const line of lines) {
    const { commands, waypoints } = reader.read(line, getShapes().continuation);
    if (!stored.replay) throw damaged('its contents go on after their end.');
    for (const command of commands) stored.replay.commands.push(command);
    for (const waypoint of waypoints) stored.replay.waypoints.push(waypoint);
  }
  return fromStored(stored);
}

export function parseSave(file: Uint8Array, maxBytes: number | undefined): Save {
  const extent = readExtent('all', file, maxBytes);
  if (file.length > extent.end) throw damaged('there are bytes after its end.');
  const info = parseInfo(file, maxBytes);
  const contents = readContents(file, extent);
  if ('start' in contents !== (info.kind === 'replay'))
    throw damaged(`it does not hold the ${info.kind} that it names.`);
  if (!('start' in contents)) return { info, checkpoint: contents, recording: undefined };
  const latest = contents.waypoints.findLast(({ checkpoint }) => checkpoint)?.checkpoint;
  return { info, checkpoint: latest ?? contents.start, recording: contents };
}

/** Bytes from another realm, such as a frame's, would fail the checksum library's `instanceof`. */
const asOwnBytes = ({ buffer, byteOffset, length }: Uint8Array): Uint8Array =>
  new Uint8Array(buffer, byteOffset, length);

function decodeWith<T>(
  operation: string,
  parse: (file: Uint8Array, maxBytes: number | undefined) => T,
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
  const file = isBuffer ? new Uint8Array(bytes) : asOwnBytes(bytes as Uint8Array);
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
