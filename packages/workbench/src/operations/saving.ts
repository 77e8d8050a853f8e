import type { Checkpoint, Recording } from '@orrery/runtime';
import { encodeSave } from '@orrery/serialization';
import type { FileResult, OperationTable } from '@orrery/toolkit';
import { filePath, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import type { Label } from '../project/labels.js';
import { toMetadata } from '../project/origin.js';
import type { Session } from '../session.js';

export interface Saving {
  saveCheckpoint(args: { path?: string }): Promise<FileResult>;
  saveReplay(args: { path?: string; branch?: string; maxCheckpoints?: number }): Promise<FileResult>;
}

/** Keeps every hash, the last checkpoint, and at most `count` others, evenly spread. */
function thin(recording: Recording, count: number): Recording {
  const whole = recording.waypoints.filter(({ checkpoint }) => checkpoint).reverse();
  const stride = Math.ceil(whole.length / (count + 1));
  const kept = new Set(whole.filter((_, index) => index % stride === 0));
  const waypoints = recording.waypoints.map((each) =>
    kept.has(each) ? each : { ...each, checkpoint: undefined },
  );
  return { ...recording, waypoints };
}

async function save(
  session: Session,
  contents: Checkpoint | Recording,
  labels: readonly Label[],
  path?: string,
): Promise<FileResult> {
  const { origin } = session.project.parts;
  const made = origin && toMetadata(origin);
  const metadata = labels.length > 0 ? { ...(made as object), orreryLabels: labels } : made;
  const result = await session.deliver(encodeSave(contents, { metadata }), path);
  const what =
    'start' in contents ? `a replay to tick ${contents.endTickCount}` : `tick ${contents.tickCount}`;
  session.log.write('info', `Saved ${what}${path ? ` as ${path}` : ''}, in ${result.byteLength} bytes.`);
  return result;
}

export const saving: OperationTable<Saving, Session> = {
  saveCheckpoint: {
    description: 'Saves the present state.',
    input: () => ({ path: filePath() }),
    run({ path }, session) {
      const { project } = session;
      project.requireSound();
      const labels = project.names.soFar().map((label) => ({ ...label, sequence: 0 }));
      return save(session, project.simulation.captureCheckpoint(), labels, path);
    },
  },
  saveReplay: {
    description: 'Saves a branch, by default the present one, with its last checkpoint and up to 8 others.',
    input: () => ({
      path: filePath(),
      branch: z.optional(z.string()),
      maxCheckpoints: z.optional(whole(0)),
    }),
    run({ path, branch, maxCheckpoints = 8 }, session) {
      const { timeline, names } = session.project;
      return save(session, thin(timeline.toRecording(branch), maxCheckpoints), names.on(branch), path);
    },
  },
};
