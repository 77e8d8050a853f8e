import { checkDeterminism, type Divergence, isOrreryError, replayAsync } from '@orrery/runtime';
import { type OperationTable, refuse } from '@orrery/toolkit';
import { whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { rebuildWorld } from '../project/rebuild.js';
import type { Session } from '../session.js';
import { type BranchInfo, describeTimeline, type Moment, type TimelineStatus, toMoment } from './status.js';

export interface DeterminismReport {
  readonly isDeterministic: boolean;
  /** Why a fresh world did not reproduce this branch, if it did not. */
  readonly replayProblem: string | undefined;
  /** The first tick from here that gave another state when it was rewound and repeated. */
  readonly divergence: Divergence | undefined;
}

export interface History {
  timelineInfo(): TimelineStatus & { checkpoints: Moment[]; checkpointBytes: number };
  listBranches(): { branches: readonly BranchInfo[] };
  verifyDeterminism(args: { ticks?: number }): Promise<DeterminismReport>;
}

async function verify(session: Session, ticks: number): Promise<DeterminismReport> {
  const { simulation, timeline, parts } = session.project;
  if (parts.isHosted) refuse("a host's world cannot be built a second time. Use checkDeterminism on it");
  const present = simulation.captureCheckpoint();
  const { world: twin } = await rebuildWorld(present, parts.origin, session.means);
  try {
    const replayProblem = await replayAsync(twin, timeline.toRecording()).then(
      () => undefined,
      (error) => {
        if (!isOrreryError(error) || error.code !== 'replay-diverged') throw error;
        return error.detail;
      },
    );
    twin.restoreCheckpoint(present);
    const divergence = await checkDeterminism(twin, { ticks });
    const isDeterministic = !replayProblem && !divergence;
    session.log.write(
      isDeterministic ? 'info' : 'warning',
      `The world is ${isDeterministic ? '' : 'not '}deterministic.`,
    );
    return { isDeterministic, replayProblem, divergence };
  } finally {
    twin.dispose();
  }
}

export const history: OperationTable<History, Session> = {
  timelineInfo: {
    description: 'Gives the position, the branches and the checkpoints that are kept.',
    input: () => ({}),
    run: (_, { project: { timeline } }) => ({
      ...describeTimeline(timeline),
      checkpoints: timeline.checkpoints.map(toMoment),
      checkpointBytes: timeline.checkpointBytes,
    }),
  },
  listBranches: {
    description: 'Lists the branches, with their forks and heads.',
    input: () => ({}),
    run: (_, { project }) => ({ branches: describeTimeline(project.timeline).branches }),
  },
  verifyDeterminism: {
    description: 'In a second world, replays this branch, then runs each of the next `ticks` (20) twice.',
    input: () => ({ ticks: z.optional(whole(1, 1_000_000)) }),
    run: ({ ticks = 20 }, session) => verify(session, ticks),
  },
};
