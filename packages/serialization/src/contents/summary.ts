import {
  type Checkpoint,
  type Data,
  hashCheckpoint,
  type Recording,
  type SimulationInfo,
} from '@orrery/runtime';
import { gameOf } from '@orrery/runtime/engine';

/** What a file says of itself, ahead of its state. */
export interface SaveInfo {
  readonly formatVersion: number;
  readonly kind: 'checkpoint' | 'replay';
  readonly game?: { readonly id: string; readonly version: number } | undefined;
  /** The outermost simulation. */
  readonly simulation: SimulationInfo;
  /** Everything inside it, with nested names joined by `:`. */
  readonly members: readonly (SimulationInfo & { readonly name: string })[];
  /** Of a replay, at its end. */
  readonly tickCount: number;
  /** The state hash at that tick. A replay that ended in a fault has none. */
  readonly hash?: bigint | undefined;
  readonly replay?:
    | {
        readonly startTickCount: number;
        readonly commandCount: number;
        readonly waypointCount: number;
        /** The waypoints that hold a whole state. */
        readonly checkpointCount: number;
      }
    | undefined;
  /** Whatever the writer gave, such as a title or a thumbnail. */
  readonly metadata?: Data | undefined;
}

export type Summary = Omit<SaveInfo, 'formatVersion'>;

function listMembers({ members }: Checkpoint, prefix: string): SaveInfo['members'] {
  return members.flatMap(({ name, checkpoint }) => [
    { name: prefix + name, ...checkpoint.info },
    ...listMembers(checkpoint, `${prefix}${name}:`),
  ]);
}

function describeWorld(checkpoint: Checkpoint): Pick<Summary, 'game' | 'simulation' | 'members'> {
  return { game: gameOf(checkpoint), simulation: checkpoint.info, members: listMembers(checkpoint, '') };
}

export function summarize(contents: Checkpoint | Recording): Summary {
  if (!('start' in contents)) {
    const { tickCount } = contents;
    return { kind: 'checkpoint', ...describeWorld(contents), tickCount, hash: hashCheckpoint(contents) };
  }
  const { start, commands, waypoints, endTickCount, endHash } = contents;
  const replay = {
    startTickCount: start.tickCount,
    commandCount: commands.length,
    waypointCount: waypoints.length,
    checkpointCount: waypoints.filter(({ checkpoint }) => checkpoint).length,
  };
  return { kind: 'replay', ...describeWorld(start), tickCount: endTickCount, hash: endHash, replay };
}
