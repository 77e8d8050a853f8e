import { Hasher } from '@orrery/maths';
import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { diffCheckpoints } from '../checkpoints/diff.js';
import { hashData } from '../data/hash-data.js';
import type { EngineCore } from '../engine/core.js';
import { requireFreeEngine } from '../recording/history.js';
import { Player, runWhenReady, type Steps } from '../recording/player.js';
import {
  comparePositions,
  countEarly,
  endOf,
  type Keyframe,
  keyframeFor,
  type Recording,
  type ReplayPosition,
  requireRecording,
  type Waypoint,
} from '../recording/recording.js';
import type { Simulation } from '../simulation.js';
import type { Divergence } from './divergence.js';

const hashOf = (value: unknown): bigint => hashData(new Hasher(), value).digest();

function compare(tickCount: number, left: Checkpoint, right: Checkpoint): Divergence | undefined {
  const differences = diffCheckpoints(left, right);
  return differences.length > 0 ? { tickCount, comparedTickCount: tickCount, differences } : undefined;
}

/** The last moment up to which both had the same input. */
function endOfSharedInput(left: Recording, right: Recording): ReplayPosition {
  const count = Math.max(left.commands.length, right.commands.length);
  let sequence = 0;
  while (sequence < count && hashOf(left.commands[sequence]) === hashOf(right.commands[sequence])) sequence++;
  const limitOf = ({ commands, endTickCount }: Recording): number =>
    commands[sequence]?.tickCount ?? endTickCount;
  return { tickCount: Math.min(limitOf(left), limitOf(right)), sequence };
}

function waypointsOf(recording: Recording): readonly Waypoint[] {
  const { waypoints, endHash } = recording;
  const [last, end] = [waypoints.at(-1), endOf(recording)];
  const isListed = endHash === undefined || (last && comparePositions(last, end) === 0);
  return isListed ? waypoints : [...waypoints, { ...end, hash: endHash }];
}

/** Finds where equal input gave unequal states. Running it here could not show that, so only what was kept counts. */
function compareWaypoints(left: Recording, right: Recording, shared: ReplayPosition): Divergence | undefined {
  const keyOf = ({ tickCount, sequence }: ReplayPosition): string => `${tickCount} ${sequence}`;
  const others = new Map(waypointsOf(right).map((waypoint) => [keyOf(waypoint), waypoint]));
  let first: number | undefined;
  for (const waypoint of waypointsOf(left)) {
    const other = others.get(keyOf(waypoint));
    if (!other || other.hash === waypoint.hash) continue;
    if (first === undefined && comparePositions(waypoint, shared) > 0) return undefined;
    first ??= waypoint.tickCount;
    if (!waypoint.checkpoint || !other.checkpoint) continue;
    const differences = diffCheckpoints(waypoint.checkpoint, other.checkpoint);
    return { tickCount: first, comparedTickCount: waypoint.tickCount, differences };
  }
  return first === undefined ? undefined : { tickCount: first, comparedTickCount: first, differences: [] };
}

/** Runs both by turns in one simulation, and compares them after each tick and after that tick's commands. */
function* compareRuns(
  core: EngineCore,
  player: Player,
  recordings: readonly Recording[],
  shared: ReplayPosition,
): Steps<Divergence | undefined> {
  const states: Keyframe[] = recordings.map((recording) => keyframeFor(recording, shared));
  const end = Math.min(...recordings.map(({ endTickCount }) => endTickCount));
  for (let tickCount = shared.tickCount; tickCount <= end; tickCount++) {
    for (const commandsBefore of tickCount === shared.tickCount
      ? [tickCount + 1]
      : [tickCount, tickCount + 1]) {
      for (const [side, recording] of recordings.entries()) {
        const sequence = countEarly(recording.commands, (entry) => entry.tickCount < commandsBefore);
        const [from, to] = [states[side]!, { tickCount, sequence }];
        if (comparePositions(from, to) === 0) continue;
        player.resumeFrom(from.checkpoint);
        yield* player.advance(recording, from, to);
        states[side] = { ...to, checkpoint: core.captureCheckpoint() };
      }
      const divergence = compare(tickCount, states[0]!.checkpoint, states[1]!.checkpoint);
      if (divergence) return divergence;
    }
  }
  return undefined;
}

function compareLengths({ endTickCount: left }: Recording, { endTickCount: right }: Recording) {
  const tickCount = Math.min(left, right);
  const differences = [{ member: '', field: 'endTickCount', left, right }];
  return left === right ? undefined : { tickCount, comparedTickCount: tickCount, differences };
}

/**
 * The first moment at which the states of two recordings differ. Where their commands differ, it runs both in
 * `simulation`, and puts that back afterwards. A function is called only if a simulation is needed.
 *
 * Where the same commands gave other states, as on two machines, it has only their waypoints: `tickCount` is the
 * first hash that differs, and the fields are those of `comparedTickCount`, the next checkpoint that both kept.
 */
export async function diffRecordings(
  left: Recording,
  right: Recording,
  simulation: Simulation | (() => Simulation | Promise<Simulation>),
): Promise<Divergence | undefined> {
  const operation = 'diffRecordings';
  for (const recording of [left, right]) requireRecording(operation, recording);
  const atStart = compare(Math.min(left.start.tickCount, right.start.tickCount), left.start, right.start);
  if (atStart) return atStart;
  const shared = endOfSharedInput(left, right);
  const recorded = compareWaypoints(left, right, shared);
  if (recorded) return recorded;
  const end = Math.min(left.endTickCount, right.endTickCount);
  if (![left, right].some(({ commands }) => (commands[shared.sequence]?.tickCount ?? Infinity) <= end))
    return compareLengths(left, right);

  const world = typeof simulation === 'function' ? await simulation() : simulation;
  const core = requireFreeEngine(operation, world);
  const steps = Player.run(operation, core, function* (player) {
    const divergence = yield* compareRuns(core, player, [left, right], shared);
    player.putBack();
    return divergence;
  });
  return (await runWhenReady(world, steps)) ?? compareLengths(left, right);
}
