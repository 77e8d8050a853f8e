import { arrayKindOf } from '@orrery/runtime/engine';
import { decodeText, type FileContents, parseJson } from '@orrery/runtime/text';
import * as z from 'zod/mini';

/** A whole number within inclusive bounds, with -0 turned into 0. */
export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): z.ZodMiniType<number> {
  return z.int().check(
    z.gte(min),
    z.lte(max),
    z.overwrite((value) => value + 0),
  );
}

/** Takes JSON as text, as a file's bytes, or already parsed. */
export function readJson(operation: string, source: unknown, maxLength: number): unknown {
  if (typeof source !== 'string' && arrayKindOf(source) !== 'Uint8Array') return source;
  const reader = { operation, subject: 'the text', code: 'invalid-argument', maxLength };
  return parseJson(decodeText(source as FileContents, reader), reader);
}
