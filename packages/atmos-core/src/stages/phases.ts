// The kernel's phases, run over the awake chunks. A substep is two parallel phases: REQUEST works out each face's
// velocity, and TRANSPORT moves the gas. Both chunks of a seam compute its faces from the same numbers, so the order of
// chunks cannot show.
import { OrreryError } from '@orrery/runtime/engine';
import { OVERFLOW_QUANTA } from '../gas/model.js';
import { quantaPerJoule, quantaPerMole } from '../gas/units.js';
import type { Chunk } from '../storage/chunk.js';
import {
  CHUNK_FLAGS,
  FLAG_CHANGED,
  FLAG_EMPTIED,
  FLAG_LIMITED,
  FLAG_OVERFLOWED,
  PHASE_CLEAR_WIND,
  PHASE_PULL_HALO,
  PHASE_REQUEST,
  PHASE_TRANSPORT,
} from '../storage/records.js';
import { admitGases, shareLimitedFlows } from '../storage/seams.js';
import type { Store } from '../storage/store.js';

/** Wakes each chunk that the coming phase would disturb, so that every seam left with a sleeper is idle. */
function prepareSeams(store: Store, awake: readonly Chunk[], phase: number): void {
  // Chunks that wake join the end of the list, and have their own seams looked at in turn.
  for (let i = 0; i < awake.length; i++) {
    const chunk = awake[i]!;
    for (const side of chunk.layout.sides) {
      const neighbor = chunk.neighbors[side.index];
      if (!neighbor) continue;
      admitGases(chunk, side, neighbor);
      if (neighbor.isAwake || !store.kernel.disturbsNeighbor(chunk.record, side.index, phase)) continue;
      neighbor.hasChangedThisTick = false;
      neighbor.setSleepState('awake');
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

/** Runs a kernel phase on the batch, acts on what it has flagged, and returns whether anything changed. */
function runPhase(store: Store, awake: readonly Chunk[], phase: number): boolean {
  store.batch.run(phase);
  const { i32 } = store.heap;
  let hasChanged = false;
  for (const chunk of awake) {
    const flags = i32[(chunk.record + CHUNK_FLAGS) >> 2]!;
    if (flags & FLAG_LIMITED) shareLimitedFlows(chunk);
    if (flags & FLAG_CHANGED) {
      chunk.markGasChanged();
      hasChanged = true;
    }
    if (flags & FLAG_EMPTIED) {
      store.batch.hasTallies = true;
      if (chunk.fields.watchesVacuum) reportEmptiedVoxels(chunk);
    }
    if (flags & FLAG_OVERFLOWED) throw overflowIn(chunk);
  }
  return hasChanged;
}

/** Starts the sums of a new tick. A chunk that wakes later has none. */
export function clearWind(store: Store, awake: readonly Chunk[]): void {
  store.batch.setChunks(awake);
  runPhase(store, awake, PHASE_CLEAR_WIND);
}

/** One substep of flow and vacuum clean-up. Returns whether anything changed. */
export function flowOnGrid(store: Store, awake: readonly Chunk[]): boolean {
  prepareSeams(store, awake, PHASE_REQUEST);
  const hasFlowed = runPhase(store, awake, PHASE_REQUEST);
  return runPhase(store, awake, PHASE_TRANSPORT) || hasFlowed;
}

/** One step of diffusion or conduction. Returns whether anything changed. */
export function mixOnGrid(store: Store, awake: readonly Chunk[], phase: number): boolean {
  prepareSeams(store, awake, phase);
  store.batch.run(PHASE_PULL_HALO);
  return runPhase(store, awake, phase);
}
