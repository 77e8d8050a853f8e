import { type FileResult, type OperationTable, type Probe, refuse, type Shape } from '@orrery/toolkit';
import type { Tools } from '@orrery/toolkit/host';
import { amount, filePath, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { encodeCsv, formatCsvRow } from '../output/tables.js';
import type { Project } from '../project/project.js';
import { pinProbe, probeShape } from '../project/quantities.js';
import type { Session } from '../session.js';
import { type Arrival, arrivalOf } from './status.js';

interface Steps {
  /** Default 1. */
  readonly count?: number | undefined;
  /** Stops early once this much time has gone, though never before the first tick. */
  readonly maxMilliseconds?: number | undefined;
}

interface CsvRequest {
  readonly path?: string | undefined;
  /** Ticks between rows. Default 1. */
  readonly every?: number | undefined;
  /** Default: the project's. */
  readonly probes?: readonly Probe[] | undefined;
}

interface Progress {
  readonly tick: number;
  readonly ticksRun: number;
}

export interface Time {
  tick(args: Steps & { csv?: CsvRequest }): Promise<Progress & { csv?: FileResult }>;
  stepForward(args: Steps): Promise<Progress>;
  seekTick(args: { tick: number; sequence?: number }): Promise<Arrival>;
  returnToHead(): Promise<Arrival>;
}

const MAX_TICKS = 1_000_000;
const MAX_CSV_CELLS = 2 ** 24;
/** How long a run keeps the thread before it lets sockets and timers have a turn. */
const TURN_MILLISECONDS = 50;

const stepsShape = (): Shape<Steps> => ({
  count: z.optional(whole(0, MAX_TICKS)),
  maxMilliseconds: z.optional(amount()),
});

async function repeat(
  project: Project,
  steps: Steps,
  step: (done: number) => Promise<void>,
): Promise<Progress> {
  const { count = 1, maxMilliseconds = Infinity } = steps;
  const start = performance.now();
  let ticksRun = 0;
  for (let turn = start; ticksRun < count; ) {
    await step(++ticksRun);
    const now = performance.now();
    if (now - start >= maxMilliseconds || ticksRun === count) break;
    if (now - turn < TURN_MILLISECONDS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    turn = performance.now();
  }
  return { tick: project.simulation.tickCount, ticksRun };
}

async function tickToCsv(session: Session, steps: Steps, csv: CsvRequest): ReturnType<Time['tick']> {
  const { project } = session;
  const { simulation } = project;
  const { path, every = 1 } = csv;
  const probes = csv.probes?.map((probe) => pinProbe(project, session.tools, probe)) ?? project.probes.all;
  if (probes.length === 0) refuse('csv has no probes to write. Give csv.probes, or use addProbe first');
  if (((steps.count ?? 1) / every) * (probes.length + 2) > MAX_CSV_CELLS)
    refuse(`the table would have more than ${MAX_CSV_CELLS} cells. Raise csv.every`, 'limit-exceeded');
  // The unit also keeps a name such as "1-2" or "007" from being read as a date or a number.
  const rows = [
    formatCsvRow(['tick', 'time (s)', ...probes.map(({ probe, unit }) => `${probe.name} (${unit})`)]),
  ];
  const addRow = (): number => {
    const { tickCount, info } = simulation;
    return rows.push(
      formatCsvRow([tickCount, tickCount / info.tickRate, ...probes.map(({ read }) => read())]),
    );
  };
  const write = (): Promise<FileResult> => session.deliver(encodeCsv(rows), path);
  addRow();
  // A path that cannot be written should fail before the run, and a run that fails should keep its rows.
  await write();
  const progress = await repeat(project, steps, async (done) => {
    await project.tick();
    if (done % every === 0) addRow();
  }).catch(async (error) => {
    await write();
    throw error;
  });
  return { ...progress, csv: await write() };
}

export const time = (tools: Tools): OperationTable<Time, Session> => ({
  tick: {
    description: 'Runs up to a million ticks, and can write probes to CSV as it goes.',
    input: () => ({
      ...stepsShape(),
      csv: z.optional(
        z.strictObject({
          path: filePath(),
          every: z.optional(whole(1)),
          probes: z.optional(z.array(z.strictObject(probeShape(tools)))),
        }),
      ),
    }),
    run({ csv, ...steps }, session) {
      const { project } = session;
      project.requireAtHead();
      return csv ? tickToCsv(session, steps, csv) : repeat(project, steps, () => project.tick());
    },
  },
  stepForward: {
    description: 'Plays on through the recorded history, and at its head runs new ticks.',
    input: stepsShape,
    run: (steps, { project }) =>
      repeat(project, steps, async () => {
        const { timeline } = project.parts;
        const next = project.simulation.tickCount + 1;
        if (timeline && !timeline.isAtHead) {
          await timeline.seek({ tickCount: Math.min(next, timeline.head.tickCount) });
          project.probes.sample();
        }
        if (project.simulation.tickCount < next) await project.tick();
      }),
  },
  seekTick: {
    description: "Goes to a tick of this branch: after all that tick's edits, or after `sequence` commands.",
    input: () => ({ tick: whole(0), sequence: z.optional(whole(0)) }),
    async run({ tick, sequence }, { project }) {
      await project.timeline.seek({ tickCount: tick, sequence });
      return arrivalOf(project);
    },
  },
  returnToHead: {
    description: 'Goes to the end of this branch.',
    input: () => ({}),
    async run(_, { project }) {
      await project.timeline.seek(project.timeline.head);
      return arrivalOf(project);
    },
  },
});
