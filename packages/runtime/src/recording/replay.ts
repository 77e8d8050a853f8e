import { formatHash } from '@orrery/maths';
import type { EngineCore } from '../engine/core.js';
import { OrreryError } from '../errors.js';
import { requireInteger } from '../require.js';
import type { Simulation } from '../simulation.js';
import { type Recording, requireEngine } from './recorder.js';

function requireOrdered(recording: Recording): void {
  if (!Array.isArray(recording?.commands)) {
    throw new OrreryError('invalid-argument', 'replay', 'pass the recording that Recorder.stop returned.');
  }
  let earliest = requireInteger('replay', 'start.tickCount', recording.start?.tickCount, 0);
  const end = requireInteger('replay', 'endTickCount', recording.endTickCount, earliest);
  recording.commands.forEach((entry, index) => {
    earliest = requireInteger('replay', `commands[${index}].tickCount`, entry?.tickCount, earliest, end);
  });
}

function play(core: EngineCore, recording: Recording): void {
  core.restoreCheckpoint(recording.start);
  for (const { tickCount, command } of recording.commands) {
    while (core.tickCount < tickCount) core.tick();
    core.apply(command);
  }
  while (core.tickCount < recording.endTickCount) core.tick();
  const hash = core.computeStateHash();
  if (recording.endHash === undefined || hash === recording.endHash) return;
  throw new OrreryError(
    'replay-diverged',
    'replay',
    `it ended with hash ${formatHash(hash)}, not the recorded ${formatHash(recording.endHash)}. Check that the code is the same and keeps all its state in the world.`,
  );
}

/** Runs a recording from its start and checks its final hash. If that fails, the simulation is put back. */
export function replay(simulation: Simulation, recording: Recording): void {
  const core = requireEngine('replay', simulation);
  core.requireOutermost('replay');
  core.requireSetUp('replay');
  requireOrdered(recording);
  const before = core.scope.fault ? undefined : core.captureCheckpoint();
  core.scope.replayDepth++;
  try {
    play(core, recording);
  } catch (cause) {
    if (before) core.restoreCheckpoint(before);
    else core.scope.fault = { cause };
    throw cause;
  } finally {
    core.scope.replayDepth--;
  }
}
