import { isOrreryError, type Recording, type ReplayPosition } from '@orrery/runtime';
import { isRecord, requireSchema, show } from '@orrery/runtime/engine';
import { decodeSave, encodeSave, type Save } from '@orrery/serialization';
import { type Probe, refuse } from '@orrery/toolkit';
import type { Tools } from '@orrery/toolkit/host';
import { name, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import type { KeptBranch } from './branches.js';
import { savedLabels } from './labels.js';
import type { Project } from './project.js';
import { probeShape, tieProbe } from './quantities.js';

// A project file is a replay of the present branch, so every tool reads it. The rest is in its metadata.

interface SavedBranch extends Partial<Pick<KeptBranch, 'fork'>> {
  readonly name: string;
  /** A replay file with its labels. The present branch, which is the file itself, has none. */
  readonly replay?: Uint8Array | undefined;
  readonly isUnsaved: boolean;
}

interface SavedProject {
  readonly name: string;
  readonly description?: string | undefined;
  readonly position: ReplayPosition;
  readonly branches: readonly SavedBranch[];
}

const position = (): z.ZodMiniType<ReplayPosition> => z.object({ tickCount: whole(0), sequence: whole(0) });

const projectSchema = (): z.ZodMiniType<SavedProject> =>
  z.object({
    name: z.string(),
    description: z.optional(z.string()),
    position: position(),
    branches: z.array(
      z.object({
        name: name(),
        fork: z.optional(z.object({ branch: z.string(), position: position() })),
        replay: z.optional(z.instanceof(Uint8Array)),
        isUnsaved: z.boolean(),
      }),
    ),
  });

/** Keeps every hash, the last checkpoint, and at most `count` others, evenly spread. */
export function thin(recording: Recording, count: number): Recording {
  const whole = recording.waypoints.filter(({ checkpoint }) => checkpoint).reverse();
  const stride = Math.ceil(whole.length / (count + 1));
  const kept = new Set(whole.filter((_, index) => index % stride === 0));
  const waypoints = recording.waypoints.map((each) =>
    kept.has(each) ? each : { ...each, checkpoint: undefined },
  );
  return { ...recording, waypoints };
}

/** `isBackup` notes which branches have edits that the user has yet to save. */
export function describeProjectFile(
  project: Project,
  maxCheckpoints: number,
  isBackup: boolean,
): SavedProject {
  const { branches, filed, parts } = project;
  const { branch: present, position } = branches.place;
  const describe = ({ name, fork, recording, labels }: KeptBranch): SavedBranch => ({
    name,
    fork,
    replay:
      name === present
        ? undefined
        : encodeSave(thin(recording, maxCheckpoints), { metadata: { orreryLabels: labels } }),
    isUnsaved: isBackup && !filed.covers(recording),
  });
  const list = branches.names.map((name) => describe(branches.keep(name)));
  return { name: parts.name, description: parts.description, position, branches: list };
}

export function savedProjectOf({ info: { metadata } }: Save): SavedProject | undefined {
  if (!isRecord(metadata) || metadata.orreryProject === undefined) return undefined;
  return requireSchema('openFile', 'its project', metadata.orreryProject, projectSchema());
}

/** One branch of a project file, as a replay. */
export function replayOfBranch(save: Save, wanted: string): Save {
  const branch = savedProjectOf(save)?.branches.find(({ name }) => name === wanted);
  if (!branch) refuse(`it is no project with a branch ${show(wanted)}`, 'not-found');
  return branch.replay ? decodeSave(branch.replay) : save;
}

/** Gives a project that has only the file's present branch, as `main`, all of them by their names. */
export async function loadBranches(
  project: Project,
  save: Save,
  saved: SavedProject,
  tick?: number,
): Promise<void> {
  const { branches, filed } = project;
  const present = saved.branches.find(({ replay }) => !replay) ?? refuse('its project has no present branch');
  for (const { name, fork, replay, isUnsaved } of saved.branches) {
    const own = replay ? decodeSave(replay) : save;
    const recording = own.recording ?? refuse(`its branch ${show(name)} is not a replay`);
    await branches.load({ name, fork, recording, labels: savedLabels(own.info.metadata) });
    if (!isUnsaved) filed.add(recording);
  }
  await project.timeline.selectBranch(
    present.name,
    tick === undefined ? saved.position : { tickCount: tick },
  );
  if (saved.branches.every(({ name }) => name !== 'main')) branches.delete('main');
}

/** Pins a file's probes again. Returns why, for each that today's plug-ins cannot read. */
export function loadProbes(project: Project, tools: Tools, { info: { metadata } }: Save): string[] {
  const saved = isRecord(metadata) && Array.isArray(metadata.orreryProbes) ? metadata.orreryProbes : [];
  return saved.flatMap((given) => {
    try {
      const probe = requireSchema('openFile', 'probe', given, z.object(probeShape(tools))) as Probe;
      project.probes.add(tieProbe(project, tools, probe));
      return [];
    } catch (error) {
      if (!isOrreryError(error)) throw error;
      return `A saved probe was left out: ${error.detail}`;
    }
  });
}
