import type { OperationTable } from '@orrery/toolkit';
import { name, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import type { Project } from '../project/project.js';
import type { Session } from '../session.js';
import { type Arrival, arrivalOf } from './status.js';

/** `action` is the name of the operation that was taken back, or made again. */
type Undone = Arrival & { readonly action: string };

export interface Branching {
  createBranch(args: { name?: string }): Arrival;
  selectBranch(args: { name: string; tick?: number }): Promise<Arrival>;
  continueBranch(): Arrival;
  deleteBranch(args: { name: string }): Promise<void>;
  undo(): Promise<Undone>;
  redo(): Promise<Undone>;
}

async function go(direction: 'undo' | 'redo', { project, log }: Session): Promise<Undone> {
  const action = await project.undoStack.go(direction);
  log.write('info', `${direction === 'undo' ? 'Undid' : 'Redid'} ${action}.`);
  return { ...arrivalOf(project), action };
}

/** The branch that the present one left, or else any other. */
function fallbackOf({ timeline: { branch, branches } }: Project): string | undefined {
  const others = branches.map(({ name }) => name).filter((name) => name !== branch.name);
  return others.find((name) => name === branch.fork?.branch) ?? others[0];
}

export const branching: OperationTable<Branching, Session> = {
  createBranch: {
    description: 'Goes on from here on a new branch. The old one keeps its future.',
    input: () => ({ name: z.optional(name()) }),
    run({ name }, { project, log }) {
      const { place } = project.branches;
      const added = project.branches.create(name);
      project.undoStack.push({ action: 'createBranch', place, added });
      log.write('info', `Branched ${added} from ${place.branch} at tick ${project.simulation.tickCount}.`);
      return arrivalOf(project);
    },
  },
  selectBranch: {
    description: 'Goes to another branch, by default to its head.',
    input: () => ({ name: z.string(), tick: z.optional(whole(0)) }),
    async run({ name, tick }, { project }) {
      await project.timeline.selectBranch(name, tick === undefined ? undefined : { tickCount: tick });
      return arrivalOf(project);
    },
  },
  continueBranch: {
    description: "Goes on from here, and forgets this branch's future.",
    input: () => ({}),
    run(_, { project, log }) {
      const { place } = project.branches;
      const replaced = project.branches.keep(place.branch);
      project.branches.dropFuture();
      project.undoStack.push({ action: 'continueBranch', place, replaced });
      log.write('info', `Continuing ${place.branch} from tick ${project.simulation.tickCount}.`);
      return arrivalOf(project);
    },
  },
  deleteBranch: {
    description:
      'Forgets a branch, unless it is the only one. The present one is left for the branch that it came from.',
    input: () => ({ name: z.string() }),
    async run({ name }, { project, log }) {
      const { place } = project.branches;
      const replaced = project.branches.keep(name);
      const fallback = name === place.branch ? fallbackOf(project) : undefined;
      if (fallback !== undefined) await project.timeline.selectBranch(fallback);
      project.branches.delete(name);
      project.undoStack.push({ action: 'deleteBranch', place, replaced });
      log.write('info', `Deleted the branch ${name}.`);
    },
  },
  undo: {
    description: 'Takes back the last edit or change of branches, and goes to the moment before it.',
    input: () => ({}),
    run: (_, session) => go('undo', session),
  },
  redo: {
    description: 'Brings back what undo took, with the ticks that had followed it.',
    input: () => ({}),
    run: (_, session) => go('redo', session),
  },
};
