import {
  defineBiome,
  type SandBiome,
  type SandMaterialOptions,
  type SandReaction,
  type SandRect,
  SandWorld,
  standardMaterials,
  standardReactions,
} from '@orrery/sand';
import { type EngineSpec, engineSpec, inField, type MemberKind } from '@orrery/toolkit';
import { amount, flag, passedOn } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { type SandTuning, sandRect, sandTuning } from './edits.js';

export interface SandSpec extends EngineSpec, SandTuning {
  readonly bounds?: SandRect | undefined;
  readonly gravity?: number | undefined;
  readonly ambientTemperature?: number | undefined;
  /** Added to the standard ones. One with a standard name takes its place. */
  readonly materials?: readonly SandMaterialOptions[] | undefined;
  /** Tried before the standard ones. */
  readonly reactions?: readonly SandReaction[] | undefined;
  /** False leaves out the standard materials and reactions. */
  readonly standard?: boolean | undefined;
  readonly biome?: (Omit<SandBiome, 'name'> & { readonly name?: string }) | undefined;
}

export const sandKind: MemberKind<SandSpec> = {
  description: 'A falling-sand world, endless unless it has bounds.',
  input: () => ({
    ...engineSpec(),
    ...sandTuning(),
    bounds: z.optional(z.strictObject(sandRect())),
    gravity: z.optional(amount()),
    ambientTemperature: z.optional(z.number()),
    materials: z.optional(z.array(passedOn('SandMaterialOptions: name, kind, palette and so on.'))),
    reactions: z.optional(z.array(passedOn('A SandReaction: material, touching, becomes and so on.'))),
    standard: flag(),
    biome: z.optional(passedOn('Its lighting: sky, ambient, and light with its color and direction.')),
  }),
  plan({
    name = 'sand',
    materials: added = [],
    reactions: first = [],
    standard = true,
    biome: given,
    ...rest
  }) {
    const isKept = (material: SandMaterialOptions): boolean =>
      !added.some((own) => own.name === material.name);
    const materials = [...(standard ? standardMaterials.filter(isKept) : []), ...added];
    const reactions = [...first, ...(standard ? standardReactions : [])];
    const biome = given && inField('biome', () => defineBiome({ name: 'custom', ...given }));
    return {
      options: ['workers'],
      build({ seed, workers }, { members }) {
        const biomeAt = biome && (() => biome);
        members.push({
          name,
          simulation: new SandWorld({ ...rest, materials, reactions, seed, workers, biomeAt }),
        });
      },
    };
  },
};
