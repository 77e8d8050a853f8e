import { diffCheckpoints } from '../checkpoints/diff.js';
import {
  requireArray,
  requireChoice,
  requireFunction,
  requireInteger,
  requireOptions,
} from '../checks/arguments.js';
import { requireFreeEngine } from '../recording/history.js';
import { startRecording } from '../recording/recorder.js';
import { replayAsync } from '../recording/replay.js';
import type { Simulation } from '../simulation.js';
import { type BannedCall, listBannedCalls, watchCalls } from './banned-calls.js';
import type { Divergence } from './divergence.js';

export interface DeterminismCheckOptions {
  readonly ticks: number;
  /** Gives the input of one tick, as commands or mutators. It runs once, and the repeat uses what it did. */
  beforeTick?(tickCount: number): void;
  /** Banned calls to let pass, such as a profiler's `'performance.now'`. Their results must not reach the state. */
  readonly allow?: readonly string[] | undefined;
}

/**
 * Runs each tick, rewinds it and runs it again. It stops at the first whose two results differ, with the first
 * run as `left`, and leaves the simulation after the repeat. It also stops at a tick or command in which any code
 * has called `Math.sin`, `Date.now` or the like. It cannot see `**`, or a function that was copied out of `Math` earlier.
 */
export async function checkDeterminism(
  simulation: Simulation,
  options: DeterminismCheckOptions,
): Promise<Divergence | undefined> {
  const operation = 'checkDeterminism';
  const core = requireFreeEngine(operation, simulation);
  const {
    ticks,
    beforeTick,
    allow = [],
  } = requireOptions(operation, options, ['ticks', 'beforeTick', 'allow']);
  if (beforeTick !== undefined) requireFunction(operation, 'beforeTick', beforeTick);
  const banned = listBannedCalls();
  requireArray(operation, 'allow', allow);
  for (const name of allow) requireChoice(operation, 'each of allow', name, banned);
  const watched = banned.filter((name) => !allow.includes(name));
  for (let left = requireInteger(operation, 'ticks', ticks, 0); left > 0; left--) {
    const recorder = startRecording(simulation, { audit: true });
    let bannedCall: BannedCall | undefined;
    try {
      const inCommand = beforeTick && watchCalls(core, watched, () => beforeTick(core.tickCount));
      await simulation.whenReady?.();
      const inTick = watchCalls(core, watched, () => simulation.tick());
      bannedCall = inCommand ?? inTick;
    } finally {
      recorder.stop();
    }
    const first = core.captureCheckpoint();
    await replayAsync(simulation, { ...recorder.stop(), endHash: undefined });
    const differences = diffCheckpoints(first, core.captureCheckpoint());
    const { tickCount } = core;
    const divergence = { tickCount, comparedTickCount: tickCount, differences };
    if (bannedCall) return { ...divergence, bannedCall };
    if (differences.length > 0) return divergence;
  }
  return undefined;
}
