import { isRecord, show } from '@orrery/runtime/engine';
import { parseJson } from '@orrery/runtime/text';
import { parseXml } from '@rgrove/parse-xml';
import { OPERATION, refuse, requireAtMost } from '../refuse.js';
import { levelReader } from '../text.js';
import { fromXml } from './from-xml.js';

/** A parsed element takes far more memory than its text. */
const MAX_ELEMENTS = 2 ** 21;

function requireFewElements(text: string, openers: string): void {
  let count = 0;
  for (const opener of openers) {
    for (let at = text.indexOf(opener); at >= 0; at = text.indexOf(opener, at + 1)) count++;
  }
  requireAtMost(count, MAX_ELEMENTS, 'XML tags or JSON objects');
}

function parse<T>(place: string, syntax: string, parser: () => T): T {
  try {
    return parser();
  } catch (error) {
    const { name, message } = error as Error;
    // Engines differ in what they call a full stack.
    if (name === 'RangeError' || name === 'InternalError')
      refuse(`${place} nests too deeply to be from Tiled`);
    return refuse(`${place} is not valid ${syntax}: ${message.split('\n')[0]!.replace(/\p{C}/gu, '?')}`);
  }
}

/** A map or a tileset, from XML or JSON, in the shape of Tiled's JSON. */
export function parseDocument(
  source: string,
  kind: 'map' | 'tileset',
  place: string,
): Record<string, unknown> {
  const text = source.trim();
  const isXml = text.startsWith('<');
  if (text === '') refuse(`${place} is empty`);
  if (!isXml && !text.startsWith('{'))
    refuse(`${place} is not a Tiled ${kind}: it starts with ${show(text.slice(0, 20))}`);
  requireFewElements(text, isXml ? '<' : '{[');
  const document: unknown = isXml
    ? fromXml(parse(place, 'XML', () => parseXml(text).root!))
    : parseJson(text, levelReader(OPERATION, place));
  const { type = kind, layers } = isRecord(document) ? document : {};
  if (type === 'tileset' && kind === 'map') refuse('the file is a tileset. Open a map that uses it');
  if (type !== kind) refuse(`${place} is not a Tiled ${kind}, but ${show(type)}`);
  if (kind === 'map' && layers === undefined) refuse(`${place} is not a Tiled map: it has no layers`);
  return document as Record<string, unknown>;
}
