import { crc32 } from '@exodus/bytes/crc.js';
import { deflateSync, Inflate } from 'fflate';
import { damaged, type FileProblem } from '../problems.js';
import { endOf, HEADER_BYTES, type Section, writeHeader } from './header.js';

/** The most that DEFLATE can expand. */
const MAX_RATIO = 1032;
/** Inflated at a time, so that a stream which belies its stated size is stopped within 16 MiB. */
const PIECE_BYTES = 16 * 1024;

/** A DEFLATE block that holds nothing, and is not the last. */
const EMPTY_BLOCK = [0, 0, 0, 0xff, 0xff];

function pad(stream: Uint8Array, extraBytes: number): Uint8Array {
  const length = Math.ceil(extraBytes / EMPTY_BLOCK.length) * EMPTY_BLOCK.length;
  const padded = new Uint8Array(length + stream.length);
  for (let at = 0; at < length; at += EMPTY_BLOCK.length) padded.set(EMPTY_BLOCK, at);
  padded.set(stream, length);
  return padded;
}

/** A file that would be shorter than `leastBytes` is padded, in its largest section of contents. */
export function packSections(
  sections: readonly Uint8Array[],
  formatVersion: number,
  leastBytes: number,
): Uint8Array {
  const stored: Uint8Array[] = sections.map((raw) => deflateSync(raw, { level: 3 }));
  const missing = stored.reduce((left, { length }) => left - length, leastBytes - HEADER_BYTES);
  const largest = sections[2]!.length > sections[3]!.length ? 2 : 3;
  if (missing > 0) stored[largest] = pad(stored[largest]!, missing);
  const file = new Uint8Array(stored.reduce((size, { length }) => size + length, HEADER_BYTES));
  let offset = HEADER_BYTES;
  const table = stored.map((bytes, index) => {
    file.set(bytes, offset);
    offset += bytes.length;
    return { storedBytes: bytes.length, rawBytes: sections[index]!.length, checksum: crc32(bytes) };
  });
  writeHeader(file, formatVersion, table);
  return file;
}

export function unpackSection(file: Uint8Array, section: Section): Uint8Array {
  const { name, offset, storedBytes, rawBytes, checksum } = section;
  const stored = file.subarray(offset, endOf(section));
  if (crc32(stored) !== checksum) throw damaged(`the section of its ${name} fails its checksum.`);
  const wrongSize = (): FileProblem =>
    damaged(`the section of its ${name} does not unpack to its stated size.`);
  if (rawBytes > storedBytes * MAX_RATIO) throw wrongSize();

  const raw = new Uint8Array(rawBytes);
  let filled = 0;
  const inflate = new Inflate((piece) => {
    // Throws if the piece does not fit.
    raw.set(piece, filled);
    filled += piece.length;
  });
  try {
    for (let at = 0; at < storedBytes; at += PIECE_BYTES)
      inflate.push(stored.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= storedBytes);
  } catch {
    throw wrongSize();
  }
  if (filled !== rawBytes) throw wrongSize();
  return raw;
}
