import {
  BATCH_CHUNKS,
  BATCH_CHUNKS_PER_JOB,
  BATCH_COUNT,
  BATCH_TALLY_BYTES,
  BATCH_WORKSPACE_BYTES,
  BATCH_WORKSPACES,
  CHUNK_FINDINGS,
  CHUNK_FLAGS,
  CHUNK_GAS_COUNT,
  FLAG_CHANGED,
  FLAG_EMPTIED,
  FLAG_FLOWING,
  FLAG_THIN,
  PHASE_CLEAR_WIND,
  PHASE_DIFFUSE,
  PHASE_PULL_HALO,
  PHASE_REQUEST,
  PHASE_TRANSPORT,
} from '../src/storage/records';
import { requestFlow } from './flow/request';
import { transportGas } from './flow/transport';
import { cleanUp } from './flow/vacuum';
import { clearDivergence, clearWind } from './flow/wind';
import { pullHalo } from './halo';
import { mix } from './mixing/step';
import { pointerAt } from './records';

export { pack, unpack } from './packing';
export { disturbsNeighbor } from './probe';
export { measureTemperatures } from './voxel';

/** Returns flags. */
function runPhase(phase: i32, chunk: usize, scratch: usize, tally: usize): i32 {
  if (phase === PHASE_CLEAR_WIND) return clearWind(chunk) ? FLAG_CHANGED : 0;
  if (phase === PHASE_PULL_HALO || phase === PHASE_REQUEST) pullHalo(chunk);
  if (phase === PHASE_REQUEST) {
    const findings = requestFlow(chunk, scratch);
    store<i32>(chunk, findings, CHUNK_FINDINGS);
    return findings;
  }
  if (phase === PHASE_TRANSPORT) {
    const findings = load<i32>(chunk, CHUNK_FINDINGS);
    let flags = 0;
    if (findings & FLAG_FLOWING) transportGas(chunk, scratch);
    else if (clearDivergence(chunk)) flags = FLAG_CHANGED;
    return findings & FLAG_THIN && cleanUp(chunk, tally) ? FLAG_CHANGED | FLAG_EMPTIED : flags;
  }
  const isDiffusion = phase === PHASE_DIFFUSE;
  if (phase === PHASE_PULL_HALO || load<i32>(chunk, CHUNK_GAS_COUNT) < (isDiffusion ? 2 : 1)) return 0;
  return mix(isDiffusion, chunk, scratch) ? FLAG_CHANGED : 0;
}

/** Runs one phase on one job's share of a batch. Jobs of a phase write nothing that another reads. */
export function runJob(phase: i32, batch: usize, job: i32, thread: usize): void {
  const tally = pointerAt(batch, BATCH_WORKSPACES) + thread * pointerAt(batch, BATCH_WORKSPACE_BYTES);
  // Like stored fields, scratch starts 8 bytes short of alignment, which aligns the first real voxel of each row.
  const scratch = tally + pointerAt(batch, BATCH_TALLY_BYTES) + 8;
  const perJob = load<i32>(batch, BATCH_CHUNKS_PER_JOB);
  const count = load<i32>(batch, BATCH_COUNT);
  const end = min<i32>((job + 1) * perJob, count);
  // Phases alternate direction, so that each starts on the chunks that the last one left in the cache.
  const isBackward = phase !== PHASE_REQUEST && phase !== PHASE_PULL_HALO;
  for (let index = job * perJob; index < end; index++) {
    const chunk = pointerAt(pointerAt(batch, BATCH_CHUNKS), 4 * (isBackward ? count - 1 - index : index));
    store<i32>(chunk, runPhase(phase, chunk, scratch, tally), CHUNK_FLAGS);
  }
}
