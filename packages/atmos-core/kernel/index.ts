import {
  BATCH_CHUNKS,
  BATCH_CHUNKS_PER_JOB,
  BATCH_COUNT,
  BATCH_TALLY_BYTES,
  BATCH_WORKSPACE_BYTES,
  BATCH_WORKSPACES,
  CHUNK_GAS_COUNT,
  PHASE_CONDUCT,
  PHASE_PULL_HALO,
  PHASE_REQUEST,
  PHASE_TRANSPORT,
} from '../src/storage/records';
import { FOR_CONDUCTION, FOR_REQUESTS, FOR_TRANSPORT } from './derive';
import { pullHalo } from './halo';
import { runPhase } from './phases';
import { pointerAt } from './records';

export { pack, unpack } from './packing';
export { disturbsNeighbor } from './probe';

/** Runs one phase on one job's share of a batch. Jobs of a phase write nothing that another reads. */
export function runJob(phase: i32, batch: usize, job: i32, thread: usize): void {
  const tally = pointerAt(batch, BATCH_WORKSPACES) + thread * pointerAt(batch, BATCH_WORKSPACE_BYTES);
  // Like stored fields, scratch starts 8 bytes short of alignment, which aligns the first real voxel of each row.
  const scratch = tally + pointerAt(batch, BATCH_TALLY_BYTES) + 8;
  const perJob = load<i32>(batch, BATCH_CHUNKS_PER_JOB);
  const count = load<i32>(batch, BATCH_COUNT);
  const end = min<i32>((job + 1) * perJob, count);
  // Phases alternate direction, so that each starts on the chunks that the last one left in the cache.
  const isBackward = phase === PHASE_TRANSPORT || phase === PHASE_CONDUCT;
  for (let index = job * perJob; index < end; index++) {
    const chunk = pointerAt(pointerAt(batch, BATCH_CHUNKS), 4 * (isBackward ? count - 1 - index : index));
    if (phase === PHASE_REQUEST || phase === PHASE_PULL_HALO) pullHalo(chunk);
    if (phase === PHASE_REQUEST) runPhase(FOR_REQUESTS, chunk, scratch, tally);
    if (load<i32>(chunk, CHUNK_GAS_COUNT) === 0) continue;
    if (phase === PHASE_TRANSPORT) runPhase(FOR_TRANSPORT, chunk, scratch, tally);
    if (phase === PHASE_CONDUCT) runPhase(FOR_CONDUCTION, chunk, scratch, tally);
  }
}
