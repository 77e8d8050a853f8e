import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { invalidArgument, requireInteger, requireOptions } from '../checks/arguments.js';
import type { Command } from '../simulation.js';

/** An exact moment of a recording. */
export interface ReplayPosition {
  /** Completed ticks. */
  readonly tickCount: number;
  /** The commands applied since the recording began. */
  readonly sequence: number;
}

/** Without a `sequence`, it is the moment after all the commands of that tick count. */
export interface ReplayTarget {
  readonly tickCount: number;
  readonly sequence?: number | undefined;
}

/** The state hash at one moment, which a replay checks, and perhaps the state, from which one can start. */
export interface Waypoint extends ReplayPosition {
  readonly hash: bigint;
  readonly checkpoint?: Checkpoint | undefined;
}

/** A starting state and every change from outside. It is structured-cloneable data. */
export interface Recording {
  readonly start: Checkpoint;
  /** In order. Each arrived when `tickCount` ticks were complete. */
  readonly commands: readonly { readonly tickCount: number; readonly command: Command }[];
  /** In order. */
  readonly waypoints: readonly Waypoint[];
  readonly endTickCount: number;
  /** Absent if the world had faulted or been disposed. The recording then ends just before that. */
  readonly endHash?: bigint | undefined;
}

/** A moment whose whole state is at hand. */
export interface Keyframe extends ReplayPosition {
  readonly checkpoint: Checkpoint;
}

export function comparePositions(a: ReplayPosition, b: ReplayPosition): number {
  return a.tickCount - b.tickCount || a.sequence - b.sequence;
}

/** The length of the run at the start of `items` for which `isEarly` holds. */
export function countEarly<T>(items: readonly T[], isEarly: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isEarly(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function startOf({ start }: Recording): Keyframe {
  return { tickCount: start.tickCount, sequence: 0, checkpoint: start };
}

export function endOf({ endTickCount, commands }: Recording): ReplayPosition {
  return { tickCount: endTickCount, sequence: commands.length };
}

/** The latest whole state that is not after `position`. */
export function keyframeFor(recording: Recording, position: ReplayPosition): Keyframe {
  const found = recording.waypoints.findLast(
    (waypoint) => waypoint.checkpoint && comparePositions(waypoint, position) <= 0,
  );
  return found ? { ...found, checkpoint: found.checkpoint! } : startOf(recording);
}

/** The exact moment that a target names, which must lie in the recording. */
function positionIn(
  operation: string,
  name: string,
  { start, commands, endTickCount }: Recording,
  target: ReplayTarget,
): ReplayPosition {
  const given = target?.tickCount;
  const tickCount = requireInteger(operation, `${name}.tickCount`, given, start.tickCount, endTickCount);
  const first = countEarly(commands, (entry) => entry.tickCount < tickCount);
  const last = countEarly(commands, (entry) => entry.tickCount <= tickCount);
  const sequence = requireInteger(operation, `${name}.sequence`, target.sequence ?? last, first, last);
  return { tickCount, sequence };
}

/** Like `positionIn`, for a user's argument, in which a misspelt key must not go unnoticed. */
export function requireTarget(operation: string, recording: Recording, target: ReplayTarget): ReplayPosition {
  requireOptions(operation, target as Waypoint, ['tickCount', 'sequence', 'hash', 'checkpoint']);
  return positionIn(operation, 'position', recording, target);
}

/** Checks that commands and waypoints are in order and within the recording. */
export function requireRecording(operation: string, recording: Recording): void {
  if (!Array.isArray(recording?.commands) || !Array.isArray(recording.waypoints))
    throw invalidArgument(operation, 'pass a recording, such as Recorder.stop returns.');
  let earliest = requireInteger(operation, 'start.tickCount', recording.start?.tickCount, 0);
  const end = requireInteger(operation, 'endTickCount', recording.endTickCount, earliest);
  recording.commands.forEach((entry, index) => {
    earliest = requireInteger(operation, `commands[${index}].tickCount`, entry?.tickCount, earliest, end);
  });
  recording.waypoints.forEach((waypoint, index, all) => {
    const name = `waypoints[${index}]`;
    const { tickCount, sequence } = positionIn(operation, name, recording, waypoint);
    if (typeof waypoint.hash !== 'bigint' || waypoint.sequence !== sequence)
      throw invalidArgument(operation, 'needs a hash and a sequence.', name);
    if (index > 0 && comparePositions(all[index - 1]!, waypoint) >= 0)
      throw invalidArgument(operation, 'is out of order.', name);
    if (waypoint.checkpoint && waypoint.checkpoint.tickCount !== tickCount)
      throw invalidArgument(operation, 'holds the checkpoint of another tick.', name);
  });
}
