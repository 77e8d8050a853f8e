import { FileProblem } from './problems.js';

/** Plain data may nest 64 deep, and sits inside members of stacks. */
export const MAX_DEPTH = 128;
/** Parsing and hashing a bigint take time in the square of its length. */
export const MAX_BIGINT_DIGITS = 4096;
/** The header gives sizes in 32 bits, and packing can grow data a little. */
export const MAX_SECTION_BYTES: number = 3 * 2 ** 30;

/** What any file may need, however small it is. */
export const DEFAULT_MAX_BYTES: number = 512 * 2 ** 20;
/** A file may also need this many times its own size, so that a long recording opens and a small bomb does not. */
export const MAX_GROWTH = 64;
/** Parsed text takes many times its own size. */
const TEXT_GROWTH = 8;
/** What an object or array may cost once parsed, though three characters can ask for one. */
const CONTAINER_BYTES = 128;
const [OPEN_ARRAY, OPEN_OBJECT] = [0x5b, 0x7b];

/** The `maxBytes` that sections of these unpacked sizes need. They are text and arrays by turns. */
export function neededForSizes(rawSizes: readonly number[]): number {
  const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);
  return Math.max(sum(rawSizes), TEXT_GROWTH * sum(rawSizes.filter((_, index) => index % 2 === 0)));
}

/** The `maxBytes` that parsing a text needs. It counts opening brackets, also those in strings. */
export function neededForText(text: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) if (text[at] === OPEN_ARRAY || text[at] === OPEN_OBJECT) count++;
  return count * CONTAINER_BYTES;
}

export function requireWithinLimit(neededBytes: number, maxBytes: number): void {
  if (neededBytes <= maxBytes) return;
  throw new FileProblem(
    'limit-exceeded',
    `unpacked, the save needs a limit of ${neededBytes} bytes, and maxBytes is ${maxBytes}. Raise maxBytes if you trust it.`,
  );
}
