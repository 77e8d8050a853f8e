import { hashCheckpoint, type Recording } from '@orrery/runtime';
import { invalidArgument, requireArray, requireRecording } from '@orrery/runtime/engine';

const operation = 'joinRecordings';

/**
 * One recording of a match from its parts, in any order. Where two overlap, as they can after a crash, the later
 * one counts. The start of each part becomes a checkpoint to seek to, and a hash that a replay checks.
 */
export function joinRecordings(parts: readonly Recording[]): Recording {
  requireArray(operation, 'the parts', parts);
  for (const part of parts) requireRecording(operation, part);
  const sorted = parts.toSorted((a, b) => a.start.tickCount - b.start.tickCount);
  const last = sorted.at(-1);
  if (!last) throw invalidArgument(operation, 'pass at least one recording.');
  const commands: Recording['commands'][number][] = [];
  const waypoints: Recording['waypoints'][number][] = [];
  for (const [index, part] of sorted.entries()) {
    const next = sorted[index + 1]?.start;
    const end = next?.tickCount ?? Infinity;
    if (next && part.endTickCount < end)
      throw invalidArgument(operation, `no part holds the ticks from ${part.endTickCount} to ${end}.`);
    if (end === part.start.tickCount) continue;
    const offset = commands.length;
    for (const entry of part.commands) if (entry.tickCount < end) commands.push(entry);
    for (const waypoint of part.waypoints) {
      const isInside = waypoint.tickCount > part.start.tickCount && waypoint.tickCount < end;
      if (isInside) waypoints.push({ ...waypoint, sequence: offset + waypoint.sequence });
    }
    if (next)
      waypoints.push({
        tickCount: end,
        sequence: commands.length,
        hash: hashCheckpoint(next),
        checkpoint: next,
      });
  }
  return {
    start: sorted[0]!.start,
    commands,
    waypoints,
    endTickCount: last.endTickCount,
    endHash: last.endHash,
  };
}
