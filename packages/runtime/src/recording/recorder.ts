import { formatHash } from '@orrery/maths';
import { requireOptions } from '../checks/arguments.js';
import type { EngineCore } from '../engine/core.js';
import { acceptLentWrites, recordLentWrites } from '../engine/scope.js';
import { OrreryError } from '../errors.js';
import type { Simulation } from '../simulation.js';
import {
  freeze,
  type HistoryOptions,
  HistoryWriter,
  historyOptionNames,
  requireFreeEngine,
} from './history.js';
import { type Recording, requireRecording } from './recording.js';

export interface RecorderOptions extends HistoryOptions {
  /** A recording to extend. The simulation must be in the state in which that ended. */
  readonly resume?: Recording | undefined;
}

export interface Recorder {
  /** Ends the recording. Calling it again gives the same one. */
  stop(): Recording;
}

function requireAtEndOf(operation: string, core: EngineCore, recording: Recording): Recording {
  requireRecording(operation, recording);
  const [hash, { endHash }] = [core.computeStateHash(), recording];
  if (hash === endHash) return recording;
  const problem =
    endHash === undefined
      ? 'the recording to resume has no final hash. Start a new one.'
      : `the state hash is ${formatHash(hash)}, but the recording to resume ended with ${formatHash(endHash)}. Replay it first.`;
  throw new OrreryError('replay-diverged', operation, problem);
}

/**
 * Records every successful command that reaches a simulation, or any member of it, from outside.
 *
 * While recording, the simulation refuses restores, raw writes from outside, and registering code such as solvers
 * and services. Services are not recorded, so one whose answers reach the state must give the same answers again.
 */
export function startRecording(simulation: Simulation, options: RecorderOptions = {}): Recorder {
  const operation = 'startRecording';
  const core = requireFreeEngine(operation, simulation);
  requireOptions(operation, options, [...historyOptionNames, 'resume']);
  core.requireNotFaulted(operation);

  const { scope } = core;
  const past = options.resume
    ? requireAtEndOf(operation, core, options.resume)
    : { start: core.captureCheckpoint(), commands: [], waypoints: [], endTickCount: core.tickCount };
  const writer = new HistoryWriter(operation, core, past.start, options);
  const history = writer.open(past);
  const keepsEnd = options.checkpointInterval !== undefined;
  writer.trustPresent();
  scope.journal = {
    before: (next) => writer.audit(next),
    after: (command) => writer.write(history, command),
  };
  acceptLentWrites(scope);

  let recording: Recording | undefined;
  return {
    stop() {
      if (recording) return recording;
      if (!core.isDisposed) {
        core.requireIdle('stop');
        recordLentWrites(scope);
      }
      scope.journal = undefined;
      const isWhole = !scope.fault && !core.isDisposed;
      // Outside the budget: the end is what a replay under other rules is most wanted for.
      if (isWhole && keepsEnd) writer.mark(history, false).checkpoint = core.captureCheckpoint();
      recording = freeze(history, isWhole ? core.computeStateHash() : undefined);
      return recording;
    },
  };
}
