import { constants } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isOrreryError, type Stack, startRecording } from '@orrery/runtime';
import { writeSave } from '@orrery/serialization/fs';
import { type Origin, toMetadata } from '@orrery/workbench/internal';
import { fileError } from '../failure.js';

/** Fails before the run rather than after it, and returns the function that ends the recording and saves it. */
export async function recordRun(
  stack: Stack,
  path: string,
  origin: Origin,
  { hashEvery, checkpointMib }: { readonly hashEvery: number; readonly checkpointMib: number },
): Promise<() => Promise<void>> {
  const fail = (error: unknown): never => {
    throw isOrreryError(error) ? error : fileError('write', path, error);
  };
  await access(dirname(path), constants.W_OK).catch(fail);
  if ((await stat(path).catch(() => undefined))?.isDirectory()) fail({ code: 'EISDIR' });
  // A small world keeps every tick, so that diff can show the very first values that differ.
  const recorder = startRecording(stack, {
    checkpointInterval: hashEvery,
    maxCheckpointBytes: checkpointMib * 2 ** 20,
  });
  return () => writeSave(path, recorder.stop(), { metadata: toMetadata(origin) }).catch(fail);
}
