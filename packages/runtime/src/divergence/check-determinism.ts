import { diffCheckpoints } from '../checkpoints/diff.js';
import { requireFunction, requireInteger, requireOptions } from '../checks/arguments.js';
import { requireFreeEngine } from '../recording/history.js';
import { startRecording } from '../recording/recorder.js';
import { replayAsync } from '../recording/replay.js';
import type { Simulation } from '../simulation.js';
import type { Divergence } from './divergence.js';

export interface DeterminismCheckOptions {
  readonly ticks: number;
  /** Gives the input of one tick, as commands or mutators. It runs once, and the repeat uses what it did. */
  beforeTick?(tickCount: number): void;
}

/**
 * Runs each tick, rewinds it and runs it again. It stops at the first whose two results differ, with the first
 * run as `left`, and leaves the simulation after the repeat.
 */
export async function checkDeterminism(
  simulation: Simulation,
  options: DeterminismCheckOptions,
): Promise<Divergence | undefined> {
  const operation = 'checkDeterminism';
  const core = requireFreeEngine(operation, simulation);
  const { ticks, beforeTick } = requireOptions(operation, options, ['ticks', 'beforeTick']);
  if (beforeTick !== undefined) requireFunction(operation, 'beforeTick', beforeTick);
  for (let left = requireInteger(operation, 'ticks', ticks, 0); left > 0; left--) {
    const recorder = startRecording(simulation, { audit: true });
    try {
      beforeTick?.(core.tickCount);
      await simulation.whenReady?.();
      simulation.tick();
    } finally {
      recorder.stop();
    }
    const first = core.captureCheckpoint();
    await replayAsync(simulation, { ...recorder.stop(), endHash: undefined });
    const differences = diffCheckpoints(first, core.captureCheckpoint());
    const { tickCount } = core;
    if (differences.length > 0) return { tickCount, comparedTickCount: tickCount, differences };
  }
  return undefined;
}
