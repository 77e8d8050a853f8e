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
  /** One for each `step` ticks from `fromTick`. NaN where it has no reading. */
  readonly values: Float64Array;
}

export interface ProbeChanges {
  addProbe(args: Probe): void;
  removeProbe(args: { name: string }): void;
}

export interface ProbeReading {
  readProbes(args: { fromTick?: number; toTick?: number; maxValues?: number }): {
    fromTick: number;
    /** 1, unless `maxValues` calls for more. */
    step: number;
    probes: ProbeReadings[];
  };
}

const DEFAULT_SPAN = 2000;
const MAX_SPAN = 100_000;

/** Of each stretch of ticks, the reading that lies farthest from the one before, so that no spike is lost. */
function thinOut(
  readings: ReadonlyMap<number, number | undefined>,
  from: number,
  to: number,
  step: number,
): Float64Array {
  const count = Math.floor((to - from) / step) + 1;
  const lows = new Float64Array(count).fill(Infinity);
  const highs = new Float64Array(count).fill(-Infinity);
  for (const [tick, value] of readings) {
    if (value === undefined || tick < from || tick > to) continue;
    const at = Math.floor((tick - from) / step);
    lows[at] = Math.min(lows[at]!, value);
    highs[at] = Math.max(highs[at]!, value);
  }
  let last = Number.NaN;
  return lows.map((low, at) => {
    const high = highs[at]!;
    last = low > high ? Number.NaN : Math.abs(low - last) > Math.abs(high - last) ? low : high;
    return last;
  });
}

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
      "Gives each probe's value, and its readings on this branch: the last 2,000 ticks, or with maxValues all, thinned out.",
    input: () => ({
      fromTick: z.optional(whole(0)),
      toTick: z.optional(whole(0)),
      maxValues: z.optional(whole(1, MAX_SPAN)),
    }),
    run(args, { project }) {
      const { timeline } = project.parts;
      const { toTick = timeline?.head.tickCount ?? project.simulation.tickCount } = args;
      const { maxValues } = args;
      const { fromTick = Math.max(timeline?.start.tickCount ?? 0, maxValues ? 0 : toTick - DEFAULT_SPAN) } =
        args;
      if (toTick < fromTick || (!maxValues && toTick - fromTick > MAX_SPAN))
        refuse(`toTick must lie from 0 to ${MAX_SPAN} ticks after fromTick`);
      const step = maxValues ? Math.ceil((toTick - fromTick + 1) / maxValues) : 1;
      // A host ticks its world without telling.
      project.probes.sample();
      const probes = project.probes.all.map(({ probe, unit, read }) => {
        const values = thinOut(project.probes.readingsOf(probe.name), fromTick, toTick, step);
        return { ...probe, unit, value: read(), values };
      });
      return { fromTick, step, probes };
    },
  },
};
