import { formatHash } from '@orrery/maths';
import type { Block, Checkpoint, Data, SimulationInfo } from '@orrery/runtime';
import { coreOf, type EngineCore } from '@orrery/runtime/engine';
import { choose, type OperationTable } from '@orrery/toolkit';
import { kindOf } from '@orrery/toolkit/host';
import { member, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import type { LogEntry } from '../log.js';
import type { Session } from '../session.js';
import { type Status, statusOf } from './status.js';

export interface SceneSummary {
  readonly name: string;
  readonly description: string;
  readonly ticks: number;
  readonly needsGpu: boolean;
}

export interface ProjectDescription {
  readonly name: string;
  readonly description: string | undefined;
  /** How long a run of its scene lasts. */
  readonly ticks: number | undefined;
  /** Engines and systems, in the order in which they tick. A system's kind is `system <key>`. */
  readonly members: readonly (SimulationInfo & { readonly name: string; readonly commands: string[] })[];
  readonly labels: Readonly<Record<string, number>>;
}

/** An engine's kind, and the figures that its plug-in gives. */
export type Observation = { readonly kind: string } & Readonly<Record<string, unknown>>;

export interface Overview {
  status(): Status;
  getLog(args: { after?: number }): { entries: LogEntry[] };
  listScenes(): { scenes: SceneSummary[] };
  describeProject(): ProjectDescription;
  observe(): { tick: number; hash: string; members: Record<string, Observation>; anomalies: string[] };
  getState(args: { member?: string; block?: string }): {
    header: Data;
    blocks: string[];
    fields?: Block['fields'];
  };
}

function membersOf(core: EngineCore | undefined): ProjectDescription['members'] {
  if (!core) return [];
  const inner = [...core.members.values()].flatMap(membersOf);
  if (core.path === '' && core.info.kind === 'stack') return inner;
  return [{ name: core.path || core.info.kind, ...core.info, commands: core.commandTypes }, ...inner];
}

function stateOf(whole: Checkpoint, member: string | undefined): Checkpoint {
  if (member === undefined || member === whole.info.kind) return whole;
  return member
    .split(':')
    .reduce(
      ({ members }, name) =>
        choose(Object.fromEntries(members.map((each) => [each.name, each.checkpoint])), name, 'member'),
      whole,
    );
}

export const overview: OperationTable<Overview, Session> = {
  status: {
    description: 'Gives the tick, the timeline and any fault, cheaply.',
    input: () => ({}),
    run: (_, session) => statusOf(session),
  },
  getLog: {
    description: 'Gives the last 10,000 entries of the log, or those `after` a sequence number.',
    input: () => ({ after: z.optional(whole(0)) }),
    run: ({ after = 0 }, { log }) => ({ entries: log.after(after) }),
  },
  listScenes: {
    description: 'Lists what `openScene` takes.',
    input: () => ({}),
    run: (_, { means }) => ({
      scenes: means.scenes.map(({ name, description, ticks, options }) => ({
        name,
        description,
        ticks,
        needsGpu: options.includes('device' as never),
      })),
    }),
  },
  describeProject: {
    description: 'Lists the members, with the commands that `apply` takes for each.',
    input: () => ({}),
    run(_, { project }) {
      const { name, description, ticks } = project.parts;
      return {
        name,
        description,
        ticks,
        members: membersOf(coreOf(project.simulation)),
        labels: { ...project.labels },
      };
    },
  },
  observe: {
    description: "Gives the state hash, each engine's totals and ranges, and whatever looks wrong.",
    input: () => ({}),
    run(_, { project: { simulation, engines, fault }, tools }) {
      const anomalies = fault ? [`a tick threw part-way: ${fault}`] : [];
      const members = engines.map(({ name, simulation: engine }) => [
        name,
        {
          kind: engine.info.kind,
          ...kindOf(tools, engine.info).observe?.(engine, (anomaly) => anomalies.push(`${name}: ${anomaly}`)),
        },
      ]);
      const hash = formatHash(simulation.computeStateHash());
      return { tick: simulation.tickCount, hash, members: Object.fromEntries(members), anomalies };
    },
  },
  getState: {
    description: "Gives a member's saved state, such as a system's, and the arrays of one of its blocks.",
    input: () => ({ member: member(), block: z.optional(z.string()) }),
    run({ member, block }, { project }) {
      const { header, blocks } = stateOf(project.simulation.captureCheckpoint(), member);
      const byKey = Object.fromEntries(blocks.map(({ key, fields }) => [key, fields]));
      // Checkpoints share their arrays, so a caller must not get the originals.
      return structuredClone({
        header,
        blocks: Object.keys(byKey),
        fields: block === undefined ? undefined : choose(byKey, block, 'block'),
      });
    },
  },
};
