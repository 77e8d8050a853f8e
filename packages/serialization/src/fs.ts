import { type FileHandle, open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Checkpoint, Recording } from '@orrery/runtime';
import { HEADER_BYTES } from './container/header.js';
import type { SaveInfo } from './contents/summary.js';
import { type DecodeOptions, maxBytesOf, parseInfo, parseSave, readExtent, type Save } from './decode.js';
import { type EncodeOptions, encodeAs } from './encode.js';
import { replaceFile } from './node/replace-file.js';
import { damaged, reporting } from './problems.js';

export type { Checkpoint, DecodeOptions, EncodeOptions, Recording, Save, SaveInfo };

const toPath = (path: string | URL): string => (typeof path === 'string' ? path : fileURLToPath(path));

/** The last write asked for at each path, while it lasts. */
const writes = /* @__PURE__ */ new Map<string, Promise<void>>();

/**
 * Writes a checkpoint or a replay atomically and durably. Writes to one path land in the order of their calls.
 * Failures of the file system are Node's own errors.
 *
 * It writes beside the target, syncs, renames and syncs the folder. If another program holds the file, as virus
 * scanners do on Windows, it keeps trying for five seconds. A process that is killed meanwhile leaves a
 * `.orrery-saving-…` folder, which is safe to delete.
 */
export async function writeSave(
  path: string | URL,
  contents: Checkpoint | Recording,
  options: EncodeOptions = {},
): Promise<void> {
  const bytes = encodeAs('writeSave', contents, options);
  const target = resolve(toPath(path));
  const start = (): Promise<void> => replaceFile(target, bytes);
  const write = writes.get(target)?.then(start, start) ?? start();
  writes.set(target, write);
  try {
    await write;
  } finally {
    if (writes.get(target) === write) writes.delete(target);
  }
}

async function readStart(file: FileHandle, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(length);
  let filled = 0;
  while (filled < length) {
    const { bytesRead } = await file.read(bytes, filled, Math.min(length - filled, 2 ** 30), filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}

/** Reads no more than the header says that `part` needs, and only if that is within the limit. */
async function readPart<T>(
  operation: string,
  part: 'info' | 'all',
  parse: (file: Uint8Array, maxBytes: number | undefined) => T,
  path: string,
  options: DecodeOptions,
): Promise<T> {
  const maxBytes = maxBytesOf(operation, options);
  const file = await open(path, 'r');
  try {
    const header = await readStart(file, HEADER_BYTES);
    const end = reporting(operation, path, () => {
      const { sections, end } = readExtent(part, header, maxBytes);
      if (sections.some(({ storedBytes, rawBytes }) => storedBytes > 2 * rawBytes + 1024))
        throw damaged('a section is far larger packed than unpacked.');
      return end;
    });
    // One byte more shows whether anything follows the end.
    const bytes = await readStart(file, Math.min(end + 1, (await file.stat()).size));
    return reporting(operation, path, () => parse(bytes, maxBytes));
  } finally {
    await file.close();
  }
}

export async function readSave(path: string | URL, options: DecodeOptions = {}): Promise<Save> {
  return readPart('readSave', 'all', parseSave, toPath(path), options);
}

/** Reads only the start of the file, so a menu can list large saves quickly. */
export async function readSaveInfo(path: string | URL, options: DecodeOptions = {}): Promise<SaveInfo> {
  return readPart('readSaveInfo', 'info', parseInfo, toPath(path), options);
}
