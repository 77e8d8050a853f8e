import { isRecord, show } from '@orrery/runtime/engine';
import { parseJson } from '@orrery/runtime/text';
import { OPERATION, refuse } from '../refuse.js';
import { levelReader } from '../text.js';
import { fromXml } from './from-xml.js';
import { parseXml } from './xml.js';

export function isWorld(document: unknown): document is Record<string, unknown> {
  return (
    isRecord(document) &&
    !document.layers &&
    (document.type === 'world' || 'maps' in document || 'patterns' in document)
  );
}

/** A map, a tileset or a template, from XML or JSON, in the shape of Tiled's JSON. */
export function parseDocument(
  source: string,
  kind: 'map' | 'tileset' | 'template',
  place: string,
): Record<string, unknown> {
  const text = source.trim();
  const isXml = text.startsWith('<');
  if (text === '') refuse(`${place} is empty`);
  if (!isXml && !text.startsWith('{'))
    refuse(`${place} is not a Tiled ${kind}: it starts with ${show(text.slice(0, 20))}`);
  const document: unknown = isXml
    ? fromXml(parseXml(text, place))
    : parseJson(text, levelReader(OPERATION, place));
  const { type = kind, layers } = isRecord(document) ? document : {};
  if (kind === 'map' && isWorld(document)) return document;
  if (type === 'tileset' && kind === 'map') refuse('the file is a tileset. Open a map that uses it');
  if (type !== kind) refuse(`${place} is not a Tiled ${kind}, but ${show(type)}`);
  if (kind === 'map' && layers === undefined) refuse(`${place} is not a Tiled map: it has no layers`);
  return document as Record<string, unknown>;
}
