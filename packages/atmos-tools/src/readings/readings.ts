import type {
  AtmosConfigOptions,
  AtmosLink,
  AtmosSimulation,
  Gas,
  GasContainer,
  LinkSet,
  StageInfo,
  VoxelSnapshot,
} from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import {
  type Cells,
  cellsShape,
  findMember,
  listCells,
  type OperationTable,
  type Workspace,
} from '@orrery/toolkit';
import { type MemberTarget, memberTarget, type Reference, reference } from '@orrery/toolkit/shapes';
import { atmosOf, type GasTarget, gasTarget, simulationOf } from '../targets.js';
import { timingsOf } from './timings.js';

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

export interface ContainerSummary
  extends Pick<GasContainer, 'volume' | 'pressure' | 'temperature' | 'totalMoles'> {
  readonly id: number;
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
  /** `pace` is what the configuration comes to, at this tick rate. */
  getConfig(args: MemberTarget): {
    config: AtmosConfigOptions;
    pace: { speedOfSound: number; substeps: number };
  };
  /** `milliseconds` is a running average, once the stage has run. */
  listSolvers(args: MemberTarget): { solvers: (StageInfo & { milliseconds: number | undefined })[] };
  listLinkSets(args: MemberTarget): { linkSets: LinkSetSummary[] };
  listContainers(args: MemberTarget): { containers: ContainerSummary[] };
}

function summarize(simulation: AtmosSimulation, selected: AtmosSimulation): SimulationSummary {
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

export function summarizeLinkSet({ id, status, openFraction, links }: LinkSet): LinkSetSummary {
  return { id, status, openFraction, links };
}

export const gasSelection: OperationTable<GasSelection, Workspace> = {
  selectSimulation: {
    description: 'Chooses the gas grid that operations use when they name none.',
    input: () => ({ ...memberTarget(), simulation: reference() }),
    run(target, { project }) {
      const { id } = simulationOf(project, target);
      project.selected = { member: findMember(project, 'atmos', target.member).name, id };
    },
  },
};

export const gasReading: OperationTable<GasReading, Workspace> = {
  listSimulations: {
    description: 'Lists the grids of the gas world.',
    input: memberTarget,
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
    input: memberTarget,
    run: (target, { project }) => ({ gases: [...atmosOf(project, target).config.gases] }),
  },
  getConfig: {
    description: "Gives the gas world's configuration.",
    input: memberTarget,
    run(target, { project }) {
      const { config, speedOfSound, substeps } = atmosOf(project, target);
      return { config: config.toJSON(), pace: { speedOfSound, substeps } };
    },
  },
  listSolvers: {
    description: 'Lists the stages of the gas pipeline, with their timings.',
    input: memberTarget,
    run(target, { project }) {
      const world = atmosOf(project, target);
      const milliseconds = timingsOf(world);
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
    input: memberTarget,
    run: (target, { project }) => ({ linkSets: atmosOf(project, target).linkSets.map(summarizeLinkSet) }),
  },
  listContainers: {
    description: 'Lists the canisters.',
    input: memberTarget,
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
