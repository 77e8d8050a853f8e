import { requireOptions } from '../checks/arguments.js';
import { OrreryError } from '../errors.js';
import type { Simulation } from '../simulation.js';
import { requireFreeEngine } from './history.js';
import { Player, runNow, runWhenReady, type Steps } from './player.js';
import {
  comparePositions,
  endOf,
  keyframeFor,
  type Recording,
  type ReplayTarget,
  requireRecording,
  requireTarget,
  startOf,
} from './recording.js';

export interface ReplayOptions {
  /** Stops there, and starts from the latest checkpoint before it. Default: all of it, from its start. */
  readonly to?: ReplayTarget | undefined;
}

function plan(
  operation: string,
  simulation: Simulation,
  recording: Recording,
  options: ReplayOptions,
): Steps {
  const core = requireFreeEngine(operation, simulation);
  requireOptions(operation, options, ['to']);
  requireRecording(operation, recording);
  const to = options.to === undefined ? endOf(recording) : requireTarget(operation, recording, options.to);
  const from = options.to === undefined ? startOf(recording) : keyframeFor(recording, to);
  return Player.run(operation, core, function* (player) {
    if (options.to && comparePositions(from, to) === 0) return player.restore(from.checkpoint);
    player.resumeFrom(from.checkpoint);
    yield* player.advance(recording, from, to);
  });
}

/**
 * Runs a recording and checks its hashes. If that fails, the simulation is put back.
 *
 * Meanwhile it refuses what a recording does, and also ticks and commands from outside. `onRestored` is called
 * before the first replayed tick, and once more if the replay fails.
 */
export function replay(simulation: Simulation, recording: Recording, options: ReplayOptions = {}): void {
  if (simulation?.whenReady) {
    const problem = 'this simulation must be awaited before each tick. Use replayAsync.';
    throw new OrreryError('not-ready', 'replay', problem);
  }
  runNow(plan('replay', simulation, recording, options));
}

/** Like `replay`, for any simulation: it awaits `whenReady` before each tick, and refuses changes meanwhile. */
export async function replayAsync(
  simulation: Simulation,
  recording: Recording,
  options: ReplayOptions = {},
): Promise<void> {
  await runWhenReady(simulation, plan('replayAsync', simulation, recording, options));
}
