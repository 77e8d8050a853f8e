import { requireLimitOf } from '../problems.js';

/** Plain data may nest 64 deep, and sits inside members of stacks. */
export const MAX_DEPTH = 128;
/** Parsing and hashing a bigint take time in the square of its length. */
export const MAX_BIGINT_DIGITS = 4096;

/** What an object or array may cost once parsed, though three characters can ask for one. */
const CONTAINER_BYTES = 128;
const [OPEN_ARRAY, OPEN_OBJECT] = [0x5b, 0x7b];

/** Counts opening brackets, also those in strings, which needs no parsing. */
export function requireFewContainers(text: Uint8Array, maxBytes: number): void {
  let count = 0;
  for (let at = 0; at < text.length; at++) if (text[at] === OPEN_ARRAY || text[at] === OPEN_OBJECT) count++;
  requireLimitOf(count * CONTAINER_BYTES, maxBytes);
}
