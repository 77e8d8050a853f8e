import { MaterialSchema } from '@orrery/fire-core';
import {
  type CellPosition,
  engineSpec,
  inField,
  type LevelledSpec,
  levelReference,
  type MemberKind,
  planLevel,
  refuse,
  refuseField,
} from '@orrery/toolkit';
import { passedOn, toInt3, voxel } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { type Weather, weather } from './edits.js';
import { prepareFireLevel } from './level.js';
import { createFire } from './scenes/scenes.js';
import { sceneMaterials } from './scenes/sketch.js';

export interface FireSpec extends LevelledSpec, Weather {
  readonly size?: CellPosition | undefined;
  readonly ignite?: readonly CellPosition[] | undefined;
  readonly materials?: Parameters<typeof MaterialSchema.extend>[1] | undefined;
}

export const fireKind: MemberKind<FireSpec> = {
  description: 'A fire grid, of a size or from a level. It needs WebGPU.',
  input: () => ({
    ...engineSpec(),
    ...weather(),
    size: z.optional(voxel()),
    level: levelReference(),
    ignite: z.optional(z.array(voxel())),
    materials: z.optional(passedOn('Further materials for editFire, as MaterialSchema.extend takes them.')),
  }),
  plan({ name = 'fire', level, size, ignite, materials: added = {}, ...rest }, surroundings) {
    if (!level === !size) refuse('give either size or level');
    if (!level && ignite) refuseField('ignite', 'needs a level. Use the ignite operation');
    const materials = inField('materials', () => MaterialSchema.extend(sceneMaterials(), added));
    const createField = planLevel(level, surroundings, (read, mapping) =>
      prepareFireLevel(read, mapping, ignite?.map(toInt3)),
    );
    return {
      options: ['device', 'sleep'],
      build(options, { members }) {
        const start = createField ? { field: createField() } : { size: { z: 1, ...size! } };
        const simulation = createFire(surroundings.sceneName, options, { ...rest, ...start, materials });
        members.push({ name, simulation });
      },
    };
  },
};
