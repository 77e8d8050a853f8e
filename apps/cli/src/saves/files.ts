import { open } from 'node:fs/promises';
import { isOrreryError } from '@orrery/runtime';
import { isSave, type Save } from '@orrery/serialization';
import { readSave } from '@orrery/serialization/fs';
import { fileError } from '../failure.js';

export async function loadSave(path: string): Promise<Save> {
  return readSave(path).catch((error) => {
    throw isOrreryError(error) ? error : fileError('read', path, error);
  });
}

/** Goes by the first bytes, whatever the file is called, or by the extension if those are damaged. */
export async function isSaveFile(path: string): Promise<boolean> {
  if (/\.orrery$/i.test(path)) return true;
  try {
    const file = await open(path);
    const { buffer } = await file.read(new Uint8Array(8), 0, 8, 0).finally(() => file.close());
    return isSave(buffer);
  } catch {
    // The reader of levels says what is wrong with it.
    return false;
  }
}
