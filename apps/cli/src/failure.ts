import { isOrreryError } from '@orrery/runtime';

/** A mistake in what the user gave. Its message is complete. */
export class InputError extends Error {}

const fileProblems: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of its path is not a folder',
  EACCES: 'permission denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
};

export function fileError(verb: string, path: string, error: unknown): InputError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new InputError(`cannot ${verb} ${path}: ${fileProblems[code] ?? message}.`);
}

/** One line. An error from a game's own code also says where it was thrown. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (process.env.ORRERY_DEBUG) return error.stack ?? error.message;
  if (error instanceof InputError || isOrreryError(error)) return error.message;
  const place = /[^\s(]+:\d+:\d+/.exec(error.stack?.slice(error.stack.indexOf('\n    at ')) ?? '')?.[0];
  return `${error.message}${place ? ` (${place})` : ''}. Set ORRERY_DEBUG=1 for the stack.`;
}
