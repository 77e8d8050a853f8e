import type { Checkpoint, Data, Recording } from '@orrery/runtime';
import { encodeSave } from '@orrery/serialization';
import type { FileResult, OperationTable } from '@orrery/toolkit';
import { filePath, flag, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import type { Label } from '../project/labels.js';
import { toMetadata } from '../project/origin.js';
import type { Project } from '../project/project.js';
import { describeProjectFile, thin } from '../project/project-file.js';
import type { Session } from '../session.js';

/** With the moment at which it ends. */
type SavedFile = FileResult & { readonly tick: number; readonly branch: string };

export interface Saving {
  saveCheckpoint(args: { path?: string }): Promise<SavedFile>;
  saveReplay(args: { path?: string; branch?: string; maxCheckpoints?: number }): Promise<SavedFile>;
  saveProject(args: { path?: string; maxCheckpoints?: number; isBackup?: boolean }): Promise<SavedFile>;
  /** The branches with edits that no file holds. */
  listUnsaved(): { branches: string[] };
}

const DEFAULT_CHECKPOINTS = 8;

function encode(
  project: Project,
  contents: Checkpoint | Recording,
  labels: readonly Label[],
  more?: object,
): Uint8Array {
  const { origin } = project.parts;
  const probes = project.probes.all.map(({ probe }) => probe);
  const metadata = {
    ...(origin && (toMetadata(origin) as object)),
    ...(labels.length > 0 && { orreryLabels: labels }),
    ...(probes.length > 0 && { orreryProbes: probes }),
    ...more,
  };
  return encodeSave(contents, {
    metadata: Object.keys(metadata).length > 0 ? (metadata as Data) : undefined,
  });
}

async function deliver(
  session: Session,
  what: string,
  bytes: Uint8Array,
  path?: string,
): Promise<FileResult> {
  const result = await session.deliver(bytes, path);
  session.log.write('info', `Saved ${what}${path ? ` as ${path}` : ''}, in ${result.byteLength} bytes.`);
  return result;
}

export const saving: OperationTable<Saving, Session> = {
  saveCheckpoint: {
    description: 'Saves the present state, with the probes.',
    input: () => ({ path: filePath() }),
    async run({ path }, session) {
      const { project } = session;
      project.requireNotFaulted();
      const labels = project.names.soFar().map((label) => ({ ...label, sequence: 0 }));
      const checkpoint = project.simulation.captureCheckpoint();
      const tick = checkpoint.tickCount;
      const result = await deliver(session, `tick ${tick}`, encode(project, checkpoint, labels), path);
      const { timeline } = project.parts;
      if (timeline) project.filed.add(timeline.toRecording(), timeline.position.sequence);
      return { ...result, tick, branch: project.branchName };
    },
  },
  saveReplay: {
    description: 'Saves a branch, by default the present one, with its last checkpoint and up to 8 others.',
    input: () => ({ path: filePath(), branch: z.optional(z.string()), maxCheckpoints: z.optional(whole(0)) }),
    async run({ path, maxCheckpoints = DEFAULT_CHECKPOINTS, ...args }, session) {
      const { project } = session;
      const { name: branch, recording, labels } = project.branches.keep(args.branch ?? project.branchName);
      const tick = recording.endTickCount;
      const bytes = encode(project, thin(recording, maxCheckpoints), labels);
      const result = await deliver(session, `a replay to tick ${tick}`, bytes, path);
      project.filed.add(recording);
      return { ...result, tick, branch };
    },
  },
  saveProject: {
    description:
      'Saves every branch, the probes and the position. A backup leaves unsaved edits listed as such.',
    input: () => ({ path: filePath(), maxCheckpoints: z.optional(whole(0)), isBackup: flag() }),
    async run({ path, maxCheckpoints = DEFAULT_CHECKPOINTS, isBackup = false }, session) {
      const { project } = session;
      const { branches, filed } = project;
      const { name: branch, recording, labels } = branches.keep(project.branchName);
      const orreryProject = describeProjectFile(project, maxCheckpoints, isBackup);
      const bytes = encode(project, thin(recording, maxCheckpoints), labels, { orreryProject });
      const result = await (isBackup
        ? session.deliver(bytes, path)
        : deliver(session, 'the project', bytes, path));
      if (!isBackup) for (const name of branches.names) filed.add(branches.keep(name).recording);
      return { ...result, tick: recording.endTickCount, branch };
    },
  },
  listUnsaved: {
    description: 'Lists the branches with edits that no saved file holds.',
    input: () => ({}),
    run(_, { project }) {
      const { timeline } = project.parts;
      const names = timeline?.branches.map(({ name }) => name) ?? [];
      return { branches: names.filter((name) => !project.filed.covers(timeline!.toRecording(name))) };
    },
  },
};
