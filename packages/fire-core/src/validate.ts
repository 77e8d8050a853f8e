import { arrayKindOf, OrreryError } from '@orrery/runtime/engine';
import { decodeText, type FileContents, parseJson } from '@orrery/runtime/text';
import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';

let messages: z.core.$ZodErrorMap | undefined;

/** Checks data from outside, and names the path of the first thing wrong with it. */
export function validate<T>(operation: string, name: string, schema: z.ZodMiniType<T>, value: unknown): T {
  messages ??= english().localeError;
  const result = schema.safeParse(value, { reportInput: true, error: messages });
  if (result.success) return result.data;
  const { path, message, input } = result.error.issues[0]!;
  const where = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
  const found = ['number', 'string', 'boolean'].includes(typeof input)
    ? ` (it is ${JSON.stringify(input).slice(0, 80)})`
    : '';
  throw new OrreryError('invalid-argument', operation, `${name}${where}: ${message}${found}.`);
}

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
