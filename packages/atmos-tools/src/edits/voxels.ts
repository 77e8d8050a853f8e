import {
  type AtmosSimulation,
  airMoles,
  type BoxEdit,
  type Classification,
  type VoxelPosition,
} from '@orrery/api';
import { type Box, box, cornersOf, type OperationTable, type Shape, type World } from '@orrery/toolkit';
import { amount, flag, name, passedOn, voxel, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { type GasTarget, gasTarget, simulationOf } from '../targets.js';

/** Applied in this order. */
export interface Contents {
  readonly classification?: Classification | undefined;
  readonly clearGas?: boolean | undefined;
  /** K, for the gas that is there. */
  readonly temperature?: number | undefined;
  /** Replaces the gas of each open voxel. */
  readonly air?: BoxEdit['air'];
  /** Moles to add to each open voxel, by name; or `'air'` for one atmosphere of it. */
  readonly gases?: Readonly<Record<string, number>> | 'air' | undefined;
  /** K, for the added gas. */
  readonly gasTemperature?: number | undefined;
}

export interface VoxelTarget extends GasTarget {
  readonly position: VoxelPosition;
}

export interface VoxelEdits {
  editRegion(args: GasTarget & Box & Contents): { voxelCount: number };
  setVoxelClassification(args: VoxelTarget & { classification: Classification }): void;
  setVoxelTemperature(args: VoxelTarget & { temperature: number }): void;
  injectGas(args: VoxelTarget & { gas: string; moles: number; temperature?: number }): void;
  igniteGas(args: VoxelTarget): { hasBurnt: boolean };
  clearVoxelGas(args: VoxelTarget): void;
}

const classification = (): z.ZodMiniType<Classification> =>
  z.union([z.enum(['open', 'solid', 'void']), whole(1)], 'expected "open", "solid", "void" or a room id');

export const contents = (): Shape<Contents> => ({
  classification: z.optional(classification()),
  clearGas: flag(),
  temperature: z.optional(amount()),
  air: z.optional(
    z.union(
      [z.boolean(), passedOn('Its pressure and temperature.')],
      'expected true, or { pressure, temperature }',
    ),
  ),
  gases: z.optional(
    z.union([z.literal('air'), z.record(z.string(), amount())], 'expected "air", or moles by gas'),
  ),
  gasTemperature: z.optional(amount()),
});

export function toBoxEdit({ config }: AtmosSimulation, edit: Box & Contents): BoxEdit {
  const { classification, clearGas, temperature, air, gasTemperature } = edit;
  const added = { volume: config.voxelVolume, temperature: gasTemperature ?? temperature };
  const gases = edit.gases === 'air' ? airMoles(added) : edit.gases;
  return { ...cornersOf(edit), classification, clearGas, temperature, air, gases, gasTemperature };
}

const voxelTarget = (): Shape<VoxelTarget> => ({ ...gasTarget(), position: voxel() });

export const voxelEdits: OperationTable<VoxelEdits, World> = {
  editRegion: {
    description: 'Changes a box of voxels, and skips those that no chunk holds.',
    input: () => ({ ...gasTarget(), ...box(), ...contents() }),
    run(args, world) {
      const simulation = simulationOf(world, args);
      return simulation.editBox(toBoxEdit(simulation, args));
    },
  },
  setVoxelClassification: {
    description: 'Makes a voxel open, solid, void or part of a room.',
    input: () => ({ ...voxelTarget(), classification: classification() }),
    run: (args, world) => simulationOf(world, args).setClassification(args.position, args.classification),
  },
  setVoxelTemperature: {
    description: "Sets the temperature of a voxel's gas, in K.",
    input: () => ({ ...voxelTarget(), temperature: amount() }),
    run: (args, world) =>
      simulationOf(world, args).getMixture(args.position).setTemperature(args.temperature),
  },
  injectGas: {
    description: 'Mixes moles of a gas into a voxel.',
    input: () => ({ ...voxelTarget(), gas: name(), moles: amount(), temperature: z.optional(amount()) }),
    run: ({ position, gas, moles, temperature, ...target }, world) =>
      simulationOf(world, target).addGas(position, { gas, moles, temperature }),
  },
  igniteGas: {
    description: 'Strikes a spark in a voxel, and says whether anything burnt.',
    input: voxelTarget,
    run: (args, world) => ({ hasBurnt: simulationOf(world, args).ignite(args.position) }),
  },
  clearVoxelGas: {
    description: 'Empties a voxel.',
    input: voxelTarget,
    run(target, world) {
      const simulation = simulationOf(world, target);
      // Unlike a box, one voxel that no chunk holds is a mistake.
      simulation.editBox({ min: simulation.getCell(target.position), clearGas: true });
    },
  },
};
