import { isOrreryError, type Stack, startRecording } from '@orrery/runtime';
import { writeSave } from '@orrery/serialization/fs';
import { type Origin, toMetadata } from '@orrery/workbench/internal';
import { fileError } from '../failure.js';
import { requireOutput } from '../output-files.js';

/** A hash takes about 100 bytes of memory until the run ends, and a run of any length must get that far. */
const MAX_HASHES = 2 ** 21;

/** Fails before the run rather than after it, and returns the function that ends the recording and saves it. */
export async function recordRun(
  stack: Stack,
  path: string,
  origin: Origin,
  ticks: number,
  { hashEvery, checkpointMib }: { readonly hashEvery: number; readonly checkpointMib: number },
): Promise<() => Promise<void>> {
  const fail = (error: unknown): never => {
    throw isOrreryError(error) ? error : fileError('write', path, error);
  };
  await requireOutput('--record', path, origin);
  let checkpointInterval = hashEvery;
  while (ticks / checkpointInterval > MAX_HASHES) checkpointInterval *= 2;
  if (checkpointInterval > hashEvery)
    console.error(`This run is long, so its replay has a hash every ${checkpointInterval} ticks.`);
  // A small world keeps every tick, so that diff can show the very first values that differ.
  const recorder = startRecording(stack, {
    checkpointInterval,
    maxCheckpointBytes: checkpointMib * 2 ** 20,
  });
  return () => writeSave(path, recorder.stop(), { metadata: toMetadata(origin) }).catch(fail);
}
