import type { ReplayPosition, Timeline } from '@orrery/runtime';
import type { Project } from '../project/project.js';
import type { Session } from '../session.js';

/** Completed ticks, and the commands applied since the timeline began. */
export interface Moment {
  readonly tick: number;
  readonly sequence: number;
}

export type Arrival = Moment & { readonly branch: string };

export interface BranchInfo {
  readonly name: string;
  /** The branch that it left, and where. */
  readonly fork: (Moment & { readonly branch: string }) | undefined;
  readonly head: Moment;
}

export interface TimelineStatus {
  readonly start: Moment;
  readonly position: Moment;
  readonly head: Moment;
  readonly isAtHead: boolean;
  readonly branch: string;
  readonly branches: readonly BranchInfo[];
}

/** Cheap enough to ask for in every frame. */
export interface Status {
  /** Rises whenever a project opens or closes. */
  readonly projectId: number;
  /** Rises with every change that the workbench makes. */
  readonly revision: number;
  readonly project: ProjectStatus | undefined;
}

export interface ProjectStatus {
  readonly name: string;
  readonly tick: number;
  readonly tickRate: number;
  /** A running average. */
  readonly tickMilliseconds: number | undefined;
  /** Why the last tick threw part-way, if it did. A seek recovers. */
  readonly fault: string | undefined;
  /** True for a host's own world. */
  readonly isHosted: boolean;
  /** Undefined for a host's world that keeps no history. */
  readonly timeline: TimelineStatus | undefined;
  /** The operations that `undo` and `redo` would work on. */
  readonly undo: string | undefined;
  readonly redo: string | undefined;
}

export const toMoment = ({ tickCount, sequence }: ReplayPosition): Moment => ({ tick: tickCount, sequence });

export function arrivalOf({ timeline, branchName }: Project): Arrival {
  return { ...toMoment(timeline.position), branch: branchName };
}

export function describeTimeline(timeline: Timeline): TimelineStatus {
  return {
    start: toMoment(timeline.start),
    position: toMoment(timeline.position),
    head: toMoment(timeline.head),
    isAtHead: timeline.isAtHead,
    branch: timeline.branch.name,
    branches: timeline.branches.map(({ name, fork, head }) => ({
      name,
      fork: fork && { branch: fork.branch, ...toMoment(fork.position) },
      head: toMoment(head),
    })),
  };
}

export function statusOf({ projectId, revision, openProject }: Session): Status {
  if (!openProject) return { projectId, revision, project: undefined };
  const { simulation, tickMilliseconds, fault, parts } = openProject;
  const project = {
    name: parts.name,
    tick: simulation.tickCount,
    tickRate: simulation.info.tickRate,
    tickMilliseconds,
    fault,
    isHosted: Boolean(parts.isHosted),
    timeline: parts.timeline && describeTimeline(parts.timeline),
    ...(parts.timeline ? openProject.undoStack.next : { undo: undefined, redo: undefined }),
  };
  return { projectId, revision, project };
}
