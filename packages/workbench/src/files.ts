import { isOrreryError } from '@orrery/runtime';
import { OrreryError } from '@orrery/runtime/engine';

/** Where operations that take a `path` read and write. `nodeFiles` is one. */
export interface WorkbenchFiles {
  /** Synchronous, because a level names its tilesets while it is being read. It throws if there is no such file. */
  read(path: string): Uint8Array;
  /** It should leave the old file whole if it fails. */
  write(path: string, bytes: Uint8Array): Promise<void>;
}

const fileProblems: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of its path is not a folder',
  EACCES: 'permission denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
};

export function describeFileProblem(verb: string, path: string, error: unknown): string {
  const { code = '', message } = error as { code?: string; message: string };
  return `cannot ${verb} ${path}: ${fileProblems[code] ?? message}.`;
}

export function fileError(verb: string, path: string, error: unknown): unknown {
  if (isOrreryError(error)) return error;
  return new OrreryError('file-error', 'operation', describeFileProblem(verb, path, error), { cause: error });
}
