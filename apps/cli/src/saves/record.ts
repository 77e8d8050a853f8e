import { isOrreryError, type Stack, startRecording } from '@orrery/runtime';
import { writeSave } from '@orrery/serialization/fs';
import type { Origin } from '@orrery/workbench/internal';
import { toMetadata } from '@orrery/workbench/internal';
import { fileError } from '../failure.js';
import { requireOutput } from '../output-files.js';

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
  await requireOutput('--record', path, origin);
  // A small world keeps every tick, so that diff can show the very first values that differ.
  const recorder = startRecording(stack, {
    checkpointInterval: hashEvery,
    maxCheckpointBytes: checkpointMib * 2 ** 20,
  });
  return () => writeSave(path, recorder.stop(), { metadata: toMetadata(origin) }).catch(fail);
}
