import { constants } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isOrreryError, type Stack, startRecording } from '@orrery/runtime';
import { writeSave } from '@orrery/serialization/fs';
import { type Origin, toMetadata } from '@orrery/workbench/internal';
import { fileError, InputError } from '../failure.js';

/** By contents, so that no other spelling of the path gets past it. */
async function holdsSource(path: string, size: number, { source }: Origin): Promise<boolean> {
  const inputs = source ? [source.bytes, ...source.files.map(([, bytes]) => bytes)] : [];
  if (!inputs.some(({ length }) => length === size)) return false;
  const contents = await readFile(path);
  return inputs.some((bytes) => contents.equals(bytes));
}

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
  const old = await stat(path).catch(() => undefined);
  if (old?.isDirectory()) fail({ code: 'EISDIR' });
  if (old?.isFile() && (await holdsSource(path, old.size, origin).catch(fail)))
    throw new InputError(
      `--record would overwrite ${path}, which the scene is made from. Name another file.`,
    );
  // A small world keeps every tick, so that diff can show the very first values that differ.
  const recorder = startRecording(stack, {
    checkpointInterval: hashEvery,
    maxCheckpointBytes: checkpointMib * 2 ** 20,
  });
  return () => writeSave(path, recorder.stop(), { metadata: toMetadata(origin) }).catch(fail);
}
