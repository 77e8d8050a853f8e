import { OrreryError } from '@orrery/runtime/internal';
import { type ZodType, z } from 'zod';

/** Checks data from outside, and names the path of the first thing wrong with it. */
export function validate<T>(operation: string, name: string, schema: ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const { path, message, input } = result.error.issues[0]!;
  const where = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
  const found = ['number', 'string', 'boolean'].includes(typeof input)
    ? ` (it is ${JSON.stringify(input).slice(0, 80)})`
    : '';
  throw new OrreryError('invalid-argument', operation, `${name}${where}: ${message}${found}.`);
}

/** A whole number within inclusive bounds, with -0 turned into 0. */
export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): ZodType<number> {
  return z
    .int()
    .min(min)
    .max(max)
    .overwrite((value) => value + 0);
}

/** Takes JSON text, with or without a byte-order mark, or the value that it has been parsed to. */
export function readJson(operation: string, source: unknown, maxLength: number): unknown {
  if (typeof source !== 'string') return source;
  if (source.length > maxLength) {
    const problem = `the text has ${source.length} characters, and the limit is ${maxLength}.`;
    throw new OrreryError('limit-exceeded', operation, problem);
  }
  try {
    return JSON.parse(source.replace(/^\uFEFF/, ''));
  } catch (cause) {
    const problem = `the text is not JSON: ${(cause as Error).message}.`;
    throw new OrreryError('invalid-argument', operation, problem, { cause });
  }
}
