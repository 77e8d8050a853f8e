import { isOrreryError } from '@orrery/runtime';
import { describeFileProblem } from '@orrery/workbench/internal';

/** A mistake in what the user gave. Its message is complete. */
export class InputError extends Error {}

export function fileError(verb: string, path: string, error: unknown): InputError {
  return new InputError(describeFileProblem(verb, path, error));
}

/** One line. An error from a game's own code also says where it was thrown. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (process.env.ORRERY_DEBUG) return error.stack ?? error.message;
  if (isOrreryError(error)) return error.operation === 'operation' ? error.detail : error.message;
  if (error instanceof InputError) return error.message;
  const place = /[^\s(]+:\d+:\d+/.exec(error.stack?.slice(error.stack.indexOf('\n    at ')) ?? '')?.[0];
  return `${error.message}${place ? ` (${place})` : ''}. Set ORRERY_DEBUG=1 for the stack.`;
}
