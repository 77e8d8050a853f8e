import { type OperationTable, type Probe, refuse } from '@orrery/toolkit';
import type { Tools } from '@orrery/toolkit/host';
import { whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { pinProbe, probeShape } from '../project/quantities.js';
import type { Session } from '../session.js';

export interface ProbeReadings extends Probe {
  readonly unit: string;
  /** Undefined while what it watches does not exist. */
  readonly value: number | undefined;
  /** One for each tick from `fromTick`. NaN where it has no reading. */
  readonly values: Float64Array;
}

export interface ProbeChanges {
  addProbe(args: Probe): void;
  removeProbe(args: { name: string }): void;
}

export interface ProbeReading {
  readProbes(args: { fromTick?: number; toTick?: number }): { fromTick: number; probes: ProbeReadings[] };
}

const DEFAULT_SPAN = 2000;
const MAX_SPAN = 100_000;

export const probeChanges = (tools: Tools): OperationTable<ProbeChanges, Session> => ({
  addProbe: {
    description: 'Watches one number, at every tick from now.',
    input: () => probeShape(tools),
    run: (probe, { project }) => project.probes.add(pinProbe(project, tools, probe)),
  },
  removeProbe: {
    description: 'Forgets a probe and its readings.',
    input: () => ({ name: z.string() }),
    run: ({ name }, { project }) => project.probes.remove(name),
  },
});

export const probeReading: OperationTable<ProbeReading, Session> = {
  readProbes: {
    description:
      "Gives each probe's value, and its readings on this branch: by default the last 2,000 ticks.",
    input: () => ({ fromTick: z.optional(whole(0)), toTick: z.optional(whole(0)) }),
    run(args, { project }) {
      const { timeline } = project.parts;
      const { toTick = timeline?.head.tickCount ?? project.simulation.tickCount } = args;
      const { fromTick = Math.max(timeline?.start.tickCount ?? 0, toTick - DEFAULT_SPAN) } = args;
      if (toTick < fromTick || toTick - fromTick > MAX_SPAN)
        refuse(`toTick must lie from 0 to ${MAX_SPAN} ticks after fromTick`);
      // A host ticks its world without telling.
      project.probes.sample();
      const probes = project.probes.all.map(({ probe, unit, read }) => {
        const readings = project.probes.readingsOf(probe.name);
        const values = new Float64Array(toTick - fromTick + 1).map(
          (_, at) => readings.get(fromTick + at) ?? Number.NaN,
        );
        return { ...probe, unit, value: read(), values };
      });
      return { fromTick, probes };
    },
  },
};
