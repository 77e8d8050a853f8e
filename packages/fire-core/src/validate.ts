import { arrayKindOf, OrreryError } from '@orrery/runtime/engine';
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

declare const TextDecoder: new (encoding: string) => { decode(bytes: Uint8Array): string };

function decodeText(bytes: Uint8Array): string {
  const mark = (bytes[0]! << 8) | bytes[1]!;
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
}

/** Takes JSON as text, as a file's bytes in UTF-8 or UTF-16, or already parsed. A byte-order mark is fine. */
export function readJson(operation: string, source: unknown, maxLength: number): unknown {
  if (typeof source !== 'string' && arrayKindOf(source) !== 'Uint8Array') return source;
  const { length } = source as string | Uint8Array;
  if (length > maxLength) {
    throw new OrreryError(
      'limit-exceeded',
      operation,
      `the JSON's length is ${length}, and the limit is ${maxLength}.`,
    );
  }
  const text = typeof source === 'string' ? source : decodeText(source as Uint8Array);
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (cause) {
    const problem = `the text is not JSON: ${(cause as Error).message.replace(/\s+/g, ' ')}.`;
    throw new OrreryError('invalid-argument', operation, problem, { cause });
  }
}
