import { crc32 } from '@orrery/runtime/engine';
import { deflateSync, Inflate } from 'fflate';
import { damaged, type FileProblem, requireLimitOf } from '../problems.js';
import { endOf, HEADER_BYTES, type Section, writeHeader } from './header.js';

export const DEFAULT_MAX_BYTES: number = 512 * 2 ** 20;
/** Parsed text takes many times its own size. */
const TEXT_SHARE = 1 / 8;
/** The most that DEFLATE can expand. */
const MAX_RATIO = 1032;
/** Inflated at a time, so that a stream which belies its stated size is stopped within 16 MiB. */
const PIECE_BYTES = 16 * 1024;

/** Sections are text and arrays by turns. */
export function requireWithinLimit(rawSizes: readonly number[], maxBytes: number): void {
  const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);
  const text = sum(rawSizes.filter((_, index) => index % 2 === 0));
  requireLimitOf(Math.max(sum(rawSizes), text / TEXT_SHARE), maxBytes);
}

export function packSections(sections: readonly Uint8Array[]): Uint8Array {
  const stored = sections.map((raw) => deflateSync(raw, { level: 3 }));
  const file = new Uint8Array(stored.reduce((size, { length }) => size + length, HEADER_BYTES));
  let offset = HEADER_BYTES;
  const table = stored.map((bytes, index) => {
    file.set(bytes, offset);
    offset += bytes.length;
    return { storedBytes: bytes.length, rawBytes: sections[index]!.length, checksum: crc32(bytes) };
  });
  writeHeader(file, table);
  return file;
}

export function unpackSection(file: Uint8Array, section: Section): Uint8Array {
  const { name, offset, storedBytes, rawBytes, checksum } = section;
  if (endOf(section) > file.length) throw damaged('it is cut short');
  const stored = file.subarray(offset, endOf(section));
  if (crc32(stored) !== checksum) throw damaged(`the section of its ${name} fails its checksum`);
  const wrongSize = (): FileProblem =>
    damaged(`the section of its ${name} does not unpack to its stated size`);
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
