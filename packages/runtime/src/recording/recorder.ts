import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { diffCheckpoints } from '../checkpoints/diff.js';
import type { EngineCore } from '../engine/core.js';
import { coreOf } from '../engine/engine.js';
import type { Journal } from '../engine/scope.js';
import { OrreryError, show } from '../errors.js';
import { requireOptions } from '../require.js';
import type { Command, Simulation } from '../simulation.js';

/** A starting state and every change from outside. It is structured-cloneable data. */
export interface Recording {
  readonly start: Checkpoint;
  /** In order. Each arrived when `tickCount` ticks were complete. */
  readonly commands: readonly { readonly tickCount: number; readonly command: Command }[];
  readonly endTickCount: number;
  /** Absent if the world had faulted or been disposed. The recording then ends just before that. */
  readonly endHash?: bigint;
}

export interface RecorderOptions {
  /**
   * Compares the state before each tick and command with the state after the last, and throws if something
   * changed it in between, such as a write through a reference kept from a callback. It costs a checkpoint each time.
   */
  readonly audit?: boolean;
}

export interface Recorder {
  /** Ends the recording. Calling it again gives the same one. */
  stop(): Recording;
}

export function requireEngine(operation: string, simulation: Simulation): EngineCore {
  const core = coreOf(simulation);
  if (core) return core;
  const problem = `${show(simulation)} is not an Orrery engine or stack. Make your own simulation a member of a Stack.`;
  throw new OrreryError('invalid-argument', operation, problem);
}

function requireUnchanged(operation: string, expected: Checkpoint, actual: Checkpoint): void {
  const [change] = diffCheckpoints(expected, actual, { limit: 1 });
  if (!change) return;
  throw new OrreryError(
    'unrecorded-write',
    operation,
    `${`${change.member} ${change.field}`.trim()} went from ${show(change.left)} to ${show(change.right)} outside any tick or command, so a replay would miss it. Make the change inside a system or a command.`,
  );
}

/** Records every successful command that reaches a simulation, or any member of it, from outside. */
export function startRecording(simulation: Simulation, options: RecorderOptions = {}): Recorder {
  const operation = 'startRecording';
  const core = requireEngine(operation, simulation);
  requireOptions(operation, options, ['audit']);
  core.requireOutermost(operation);
  core.requireSetUp(operation);

  const { scope } = core;
  const start = core.captureCheckpoint();
  const commands: Recording['commands'][number][] = [];
  let audited = options.audit ? start : undefined;
  const journal: Journal = {
    before(next) {
      if (audited && !scope.fault) requireUnchanged(next, audited, core.captureCheckpoint());
    },
    after(command) {
      if (scope.fault) return;
      if (command) commands.push({ tickCount: core.tickCount, command });
      if (audited) audited = core.captureCheckpoint();
    },
  };
  scope.journal = journal;

  let recording: Recording | undefined;
  return {
    stop() {
      if (recording) return recording;
      if (!core.isDisposed) core.requireIdle('stop');
      scope.journal = undefined;
      const end = scope.fault || core.isDisposed ? {} : { endHash: core.computeStateHash() };
      recording = { start, commands, endTickCount: core.tickCount, ...end };
      return recording;
    },
  };
}
