import { show } from '@orrery/runtime/engine';
import { refuse } from '../refuse.js';
import { decompress } from './decompress.js';
import type { Chunk, LayerShape } from './shapes.js';

declare function atob(text: string): string;

function decodeBase64(text: string, place: string): Uint8Array {
  let binary: string;
  try {
    binary = atob(text.replace(/\s+/g, ''));
  } catch {
    refuse(`${place} has data that is not base64`);
  }
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

function readBinary(text: string, compression: string, count: number, place: string): Uint32Array {
  let bytes = decodeBase64(text, place);
  try {
    if (compression) bytes = decompress(compression, bytes, 4 * count);
  } catch (error) {
    refuse(`${place} has damaged ${compression} data: ${(error as Error).message}`);
  }
  if (bytes.length !== 4 * count)
    refuse(`${place} holds ${bytes.length} bytes, and its tiles need ${4 * count}`);
  const view = new DataView(bytes.buffer);
  const words = new Uint32Array(bytes.buffer);
  // The file is little-endian, whatever this machine is.
  for (let at = 0; at < count; at++) words[at] = view.getUint32(4 * at, true);
  return words;
}

/** Exporters differ in whether a row, or the last one, ends in a comma. */
function* csvValues(text: string): Generator<unknown> {
  for (const [value] of text.matchAll(/[^\s,]+/g)) yield /^-?\d+$/.test(value) ? Number(value) : value;
}

/** A chunk's tile ids, with their flips still in the top four bits. */
export function readTileData(
  { encoding, compression }: LayerShape,
  chunk: Chunk,
  place: string,
): Uint32Array {
  const { data, width, height } = chunk;
  const count = width * height;
  if (typeof data === 'string' && encoding === 'base64') return readBinary(data, compression, count, place);
  // A tile takes at least one character, so a false size allocates nothing.
  const words = new Uint32Array(Math.min(count, data.length));
  let found = 0;
  for (const value of typeof data === 'string' ? csvValues(data) : data) {
    // Some exporters write a flipped tile as a signed number.
    if (typeof value !== 'number' || (value >>> 0 !== value && (value | 0) !== value)) {
      refuse(`${place} has ${show(value)} as tile number ${found + 1}, which is not a tile id`);
    }
    if (found < count) words[found] = value;
    found++;
  }
  if (found !== count)
    refuse(`${place} has ${found} tiles, and its size of ${width} by ${height} needs ${count}`);
  return words;
}
