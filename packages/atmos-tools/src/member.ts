import { AtmosConfig, type AtmosConfigOptions, AtmosWorld, realGases, type VoxelPosition } from '@orrery/api';
import {
  addLabel,
  engineSpec,
  inField,
  type LevelledSpec,
  levelReference,
  type MemberKind,
  planLevel,
  refuseField,
} from '@orrery/toolkit';
import { flag, toInt3, voxel } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { gasConfig } from './edits/config.js';
import { prepareGasLevel } from './levels/gas-level.js';

export interface AtmosSpec extends LevelledSpec {
  /** Its `gases` default to `realGases`. */
  readonly config?: AtmosConfigOptions | undefined;
  readonly chunkSize?: VoxelPosition | undefined;
  readonly breaches?: readonly VoxelPosition[] | undefined;
  readonly openDoors?: boolean | undefined;
}

export const atmosKind: MemberKind<AtmosSpec> = {
  description: 'A gas world.',
  isInNewProject: true,
  input: () => ({
    ...engineSpec(),
    config: z.optional(gasConfig()),
    level: levelReference(),
    chunkSize: z.optional(voxel()),
    breaches: z.optional(z.array(voxel())),
    openDoors: flag(),
  }),
  plan({ name = 'atmos', tickRate, level, config: given, ...layout }, surroundings) {
    const config = inField('config', () => new AtmosConfig({ gases: realGases, ...given }));
    const buildLevel = planLevel(level, surroundings, prepareGasLevel);
    const stray = Object.entries(layout).find(([, value]) => value !== undefined);
    if (!level && stray) refuseField(stray[0], 'applies only to a member with a level');
    return {
      options: ['workers', 'sleep', ...(level ? (['chunkSize', 'breaches', 'openDoors'] as const) : [])],
      build({ workers, sleep = config.sleep, ...options }, assembly) {
        const world = new AtmosWorld({ tickRate, workers, config: config.with({ sleep }) });
        assembly.members.push({ name, simulation: world });
        const simulation = buildLevel?.(world, {
          chunkSize: options.chunkSize ?? (layout.chunkSize && { z: 1, ...layout.chunkSize }),
          breaches: [...(layout.breaches ?? []).map(toInt3), ...(options.breaches ?? [])],
          openDoors: options.openDoors ?? layout.openDoors,
        });
        addLabel(assembly, level?.label, simulation);
      },
    };
  },
};
