// Flow and conduction on the grid, as explicit steps over the awake chunks. kernel/rules.ts has the equations.
// A substep is two parallel phases: REQUEST works out each face's flow, and TRANSPORT moves the gas. Both chunks
// of a seam compute its faces from the same numbers, so the order of chunks cannot show.
import { OrreryError } from '@orrery/runtime/engine';
import { OVERFLOW_QUANTA } from '../gas/model.js';
import { quantaPerJoule, quantaPerMole } from '../gas/units.js';
import { holdOutside } from '../outside/outside-fields.js';
import { conductThroughSolids } from '../solids/solid-heat.js';
import type { Chunk } from '../storage/chunk.js';
import {
  CHUNK_FLAGS,
  FLAG_CHANGED,
  FLAG_EMPTIED,
  FLAG_LIMITED,
  FLAG_OVERFLOWED,
  PHASE_CONDUCT,
  PHASE_PULL_HALO,
  PHASE_REQUEST,
  PHASE_TRANSPORT,
} from '../storage/records.js';
import { admitGases, shareLimitedFlows } from '../storage/seams.js';
import type { Store } from '../storage/store.js';

/** Wakes each chunk that the coming phase would disturb, so that every seam left with a sleeper is idle. */
function prepareSeams(store: Store, awake: readonly Chunk[], byConduction: boolean): void {
  // Chunks that wake join the end of the list, and have their own seams looked at in turn.
  for (let i = 0; i < awake.length; i++) {
    const chunk = awake[i]!;
    for (const side of chunk.layout.sides) {
      const neighbor = chunk.neighbors[side.index];
      if (!neighbor) continue;
      admitGases(chunk, side, neighbor);
      if (neighbor.isAwake) continue;
      if (
        neighbor.sleepState === 'lightlyAsleep' ||
        store.kernel.disturbsNeighbor(chunk.record, side.index, byConduction)
      ) {
        neighbor.wasLimited = neighbor.sleepState === 'lightlyAsleep';
        neighbor.hasChangedThisTick = false;
        neighbor.setSleepState('awake');
      }
    }
  }
  store.batch.setChunks(awake);
}

function reportEmptiedVoxels({ store, layout, fields, emptiedMap }: Chunk): void {
  const { u8 } = store.heap;
  for (let index = 0; index < layout.voxelCount; index++) {
    const at = emptiedMap + layout.slots[index]!;
    if (u8[at]) fields.onVoxelEmptied(index);
    u8[at] = 0;
  }
  fields.onVoxelsEmptied();
}

function overflowIn({ position: { x, y, z } }: Chunk): OrreryError {
  const limits = `${OVERFLOW_QUANTA / quantaPerMole} mol or ${OVERFLOW_QUANTA / quantaPerJoule} J`;
  const problem = `a voxel of chunk ${x},${y},${z} has gathered more than ${limits}, which cannot be kept exact. Use less gas or heat.`;
  return new OrreryError('limit-exceeded', 'tick', problem);
}

/** Runs a kernel phase on the batch, and acts on what it has flagged. */
function runPhase(store: Store, awake: readonly Chunk[], phase: number): void {
  store.batch.run(phase);
  const { i32 } = store.heap;
  for (const chunk of awake) {
    const flags = i32[(chunk.record + CHUNK_FLAGS) >> 2]!;
    i32[(chunk.record + CHUNK_FLAGS) >> 2] = 0;
    if (phase === PHASE_REQUEST) chunk.wasLimited = (flags & FLAG_LIMITED) !== 0;
    if (flags & FLAG_LIMITED) shareLimitedFlows(chunk);
    if (flags & FLAG_CHANGED) chunk.markGasChanged();
    if (flags & FLAG_EMPTIED) {
      store.batch.hasTallies = true;
      if (chunk.fields.watchesVacuum) reportEmptiedVoxels(chunk);
    }
    if (flags & FLAG_OVERFLOWED) throw overflowIn(chunk);
  }
}

/** Flow, diffusion and vacuum clean-up, in substeps. */
export function runAdvection(store: Store, awake: readonly Chunk[]): void {
  for (let substep = 0; substep < store.rules.substeps && awake.length > 0; substep++) {
    holdOutside(store, awake);
    prepareSeams(store, awake, false);
    runPhase(store, awake, PHASE_REQUEST);
    runPhase(store, awake, PHASE_TRANSPORT);
  }
}

export function runConduction(store: Store, awake: readonly Chunk[]): void {
  if (awake.length === 0) return;
  prepareSeams(store, awake, true);
  store.batch.run(PHASE_PULL_HALO);
  runPhase(store, awake, PHASE_CONDUCT);
  conductThroughSolids(store, awake);
}
