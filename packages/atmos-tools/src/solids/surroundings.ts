import { type SolidMaterial, solidMaterials } from '@orrery/api';
import { type Box, box, cornersOf, type OperationTable, type World } from '@orrery/toolkit';
import { amount } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { type Contents, contents, toBoxEdit } from '../edits/voxels.js';
import { type GasTarget, gasTarget, simulationOf } from '../targets.js';

type MaterialName = keyof typeof solidMaterials;

export interface SurroundingEdits {
  fillSolids(args: GasTarget & Box & { material: MaterialName | SolidMaterial; temperature?: number }): {
    voxelCount: number;
  };
  clearSolids(args: GasTarget & Box): void;
  fillOutside(args: GasTarget & Box & Pick<Contents, 'air' | 'gases' | 'temperature'>): {
    voxelCount: number;
  };
  clearOutside(args: GasTarget & Box): void;
}

const region = () => ({ ...gasTarget(), ...box() });

const material = (): z.ZodMiniType<MaterialName | SolidMaterial> =>
  z.union(
    [
      z.enum(Object.keys(solidMaterials) as MaterialName[]),
      z.strictObject({ heatCapacity: amount(), conductivity: amount(), emissivity: z.optional(amount()) }),
    ],
    `expected ${Object.keys(solidMaterials).join(', ')} or { heatCapacity, conductivity, emissivity }`,
  );

export const surroundingEdits: OperationTable<SurroundingEdits, World> = {
  fillSolids: {
    description: 'Gives the solid voxels of a box a material, so that they hold and conduct heat.',
    input: () => ({ ...region(), material: material(), temperature: z.optional(amount()) }),
    run: ({ material, temperature, ...args }, world) =>
      simulationOf(world, args).solids.fill({
        ...cornersOf(args),
        material: typeof material === 'string' ? solidMaterials[material] : material,
        temperature,
      }),
  },
  clearSolids: {
    description: 'Makes the solid voxels of a box perfect insulators again.',
    input: region,
    run: (args, world) => simulationOf(world, args).solids.clear(cornersOf(args)),
  },
  fillOutside: {
    description: 'Makes the open voxels of a box hold a fixed atmosphere.',
    input() {
      const { air, gases, temperature } = contents();
      return { ...region(), air, gases, temperature };
    },
    run(args, world) {
      const simulation = simulationOf(world, args);
      const { min, max, air, gases, temperature } = toBoxEdit(simulation, args);
      return simulation.outside.fill({ min, max, air, gases, temperature });
    },
  },
  clearOutside: {
    description: 'Makes the outside voxels of a box ordinary ones.',
    input: region,
    run: (args, world) => simulationOf(world, args).outside.clear(cornersOf(args)),
  },
};
