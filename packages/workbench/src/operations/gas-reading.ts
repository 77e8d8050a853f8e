import type {
  AtmosConfigOptions,
  AtmosLink,
  AtmosSimulation,
  Gas,
  LinkSet,
  StageInfo,
  VoxelPosition,
  VoxelSnapshot,
} from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import {
  atmosOf,
  type Box,
  box,
  cellsIn,
  findMember,
  type GasTarget,
  gasTarget,
  type MemberTarget,
  type OperationTable,
  type Reference,
  refuse,
  type Shape,
  shapes,
  simulationOf,
} from '@orrery/scenes/internal';
import * as z from 'zod/mini';
import type { Session } from '../session.js';

export interface SimulationSummary {
  readonly id: number;
  readonly isSelected: boolean;
  readonly isFlat: boolean;
  readonly chunkSize: Int3;
  readonly chunkCount: number;
  readonly awakeChunkCount: number;
}

export interface LinkSetSummary extends Pick<LinkSet, 'status' | 'openFraction'> {
  readonly id: number;
  readonly links: readonly AtmosLink[];
}

export interface ContainerSummary {
  readonly id: number;
  readonly volume: number;
  readonly pressure: number;
  readonly temperature: number;
  readonly totalMoles: number;
}

/** A list of cells, or a box of them. */
export interface Cells extends Partial<Box> {
  readonly positions?: readonly VoxelPosition[] | undefined;
}

export interface GasSelection {
  selectSimulation(args: MemberTarget & { simulation: Reference }): void;
}

export interface GasReading {
  listSimulations(args: MemberTarget): { simulations: SimulationSummary[] };
  listChunks(args: GasTarget): { chunks: { position: Int3; origin: Int3; isAwake: boolean }[] };
  /** Null where there is no chunk. */
  sampleVoxels(args: GasTarget & Cells): { voxels: (VoxelSnapshot | null)[] };
  listGases(args: MemberTarget): { gases: Gas[] };
  getConfig(args: MemberTarget): { config: AtmosConfigOptions };
  /** `milliseconds` is a running average, once the stage has run. */
  listSolvers(args: MemberTarget): { solvers: (StageInfo & { milliseconds: number | undefined })[] };
  listLinkSets(args: MemberTarget): { linkSets: LinkSetSummary[] };
  listContainers(args: MemberTarget): { containers: ContainerSummary[] };
}

const MAX_SAMPLES = 65_536;

export const memberShape = (): Shape<MemberTarget> => ({ member: shapes.member() });

export const cellsShape = (): Shape<Cells> => ({
  positions: z.optional(z.array(shapes.voxel()).check(z.maxLength(MAX_SAMPLES))),
  ...box(),
  min: z.optional(shapes.voxel()),
});

export function listCells({ positions, min, max }: Cells): Int3[] {
  if (!positions === !min) refuse('give either positions, or min and max');
  return positions?.map(shapes.toInt3) ?? cellsIn({ min: min!, max }, MAX_SAMPLES);
}

export function summarize(simulation: AtmosSimulation, selected: AtmosSimulation): SimulationSummary {
  const { id, isFlat, chunkSize, chunks, awakeChunkCount } = simulation;
  return {
    id,
    isSelected: id === selected.id,
    isFlat,
    chunkSize,
    chunkCount: chunks.length,
    awakeChunkCount,
  };
}

export const gasSelection: OperationTable<GasSelection, Session> = {
  selectSimulation: {
    description: 'Chooses the gas grid that operations use when they name none.',
    input: () => ({ ...memberShape(), simulation: shapes.reference() }),
    run(target, { project }) {
      const { id } = simulationOf(project, target);
      project.selected = { member: findMember(project, 'atmos', target.member).name, simulation: id };
    },
  },
};

export const gasReading: OperationTable<GasReading, Session> = {
  listSimulations: {
    description: 'Lists the grids of the gas world.',
    input: memberShape,
    run: (target, { project }) => ({
      simulations: atmosOf(project, target).simulations.map((each) =>
        summarize(each, simulationOf(project, target)),
      ),
    }),
  },
  listChunks: {
    description: "Lists a grid's chunks.",
    input: gasTarget,
    run: (target, { project }) => ({
      chunks: simulationOf(project, target).chunks.map(({ position, origin, isAwake }) => ({
        position,
        origin,
        isAwake,
      })),
    }),
  },
  sampleVoxels: {
    description: 'Reads up to 65,536 voxels: a list of `positions`, or a box.',
    input: () => ({ ...gasTarget(), ...cellsShape() }),
    run(args, { project }) {
      const simulation = simulationOf(project, args);
      return {
        voxels: listCells(args).map((at) => (simulation.sample(at) ? simulation.getVoxelSnapshot(at) : null)),
      };
    },
  },
  listGases: {
    description: 'Lists the registered gases.',
    input: memberShape,
    run: (target, { project }) => ({ gases: [...atmosOf(project, target).config.gases] }),
  },
  getConfig: {
    description: "Gives the gas world's configuration.",
    input: memberShape,
    run: (target, { project }) => ({ config: atmosOf(project, target).config.toJSON() }),
  },
  listSolvers: {
    description: 'Lists the stages of the gas pipeline, with their timings.',
    input: memberShape,
    run(target, { project }) {
      const world = atmosOf(project, target);
      const { milliseconds } = project.timings.get(world)!;
      return {
        solvers: world.solvers.stages.map((stage) => ({
          ...stage,
          milliseconds: milliseconds.get(stage.name),
        })),
      };
    },
  },
  listLinkSets: {
    description: 'Lists the portals and docks.',
    input: memberShape,
    run: (target, { project }) => ({
      linkSets: atmosOf(project, target).linkSets.map(({ id, status, openFraction, links }) => ({
        id,
        status,
        openFraction,
        links,
      })),
    }),
  },
  listContainers: {
    description: 'Lists the canisters.',
    input: memberShape,
    run: (target, { project }) => ({
      containers: atmosOf(project, target).containers.map(
        ({ id, volume, pressure, temperature, totalMoles }) => ({
          id,
          volume,
          pressure,
          temperature,
          totalMoles,
        }),
      ),
    }),
  },
};
