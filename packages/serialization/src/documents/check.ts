import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';

let context: { error: z.core.$ZodErrorMap } | undefined;

/** Messages are in English whatever the host has set for its own use of zod. */
export function check<T>(shape: z.ZodMiniType<T>, input: unknown): z.core.util.SafeParseResult<T> {
  context ??= { error: english().localeError };
  return z.safeParse(shape, input, context);
}
