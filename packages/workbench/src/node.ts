import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { replaceFile } from '@orrery/serialization/internal';
import type { WorkbenchFiles } from './files.js';

const MAX_FILE_BYTES = 2 ** 29;

/** The disk. Writes are atomic, and only ordinary files of at most 512 MiB are read. */
export const nodeFiles: WorkbenchFiles = {
  read(path) {
    // A map may name any path, and reading a device or a pipe might never end.
    const found = statSync(path);
    if (found.isDirectory()) throw new Error('it is a folder');
    if (!found.isFile()) throw new Error('it is not an ordinary file');
    if (found.size > MAX_FILE_BYTES) throw new Error('it is larger than 512 MiB, the limit');
    return readFileSync(path);
  },
  write: (path, bytes) => replaceFile(resolve(path), bytes),
};
