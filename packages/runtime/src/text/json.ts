import { OrreryError } from '../errors.js';
import type { TextReader } from './decode.js';
import { findJsonExcess, type JsonLimits } from './json-limits.js';

export interface JsonReader extends Omit<TextReader, 'maxLength'> {
  readonly limits?: JsonLimits | undefined;
  /** Default `JSON.parse`. */
  readonly parse?: ((text: string) => unknown) | undefined;
}

/** Parses JSON from outside, once it is known to be within the limits. */
export function parseJson(text: string, reader: JsonReader): unknown {
  const { operation, subject, code, limits, parse = JSON.parse } = reader;
  const excess = findJsonExcess(text, limits);
  if (excess) throw new OrreryError('limit-exceeded', operation, `${subject} ${excess}, the limit.`);
  try {
    return parse(text);
  } catch (cause) {
    // The parser's message may quote the text.
    const found = (cause as Error).message.replace(/[\s\p{C}]+/gu, ' ');
    throw new OrreryError(code, operation, `${subject} is not JSON: ${found}.`, { cause });
  }
}
