import { defineGridTransform } from '@orrery/couplings';
import { defineFireAir } from '@orrery/couplings/atmos-fire';
import { defineWalls, defineWindDrag } from '@orrery/couplings/atmos-physics';
import { definePixelBodies, defineSandTerrain } from '@orrery/couplings/physics-sand';
import type { SystemDefinition } from '@orrery/runtime';
import { inField, type MemberKind, type Plugin } from '@orrery/toolkit';
import { name, passedOn } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';

type TransformOptions = Parameters<typeof defineGridTransform>[0];

const transformShape = (): z.ZodMiniType<TransformOptions> =>
  z.optional(passedOn('Options of defineGridTransform: origin, cellSize and axes.'));
const transformOf = (field: string, options: TransformOptions) =>
  inField(field, () => defineGridTransform(options));
/** Checked, but left as options, so that the coupling takes its cell size from the gas. */
const gasTransformOf = (field: string, options: TransformOptions): TransformOptions =>
  transformOf(field, options) && options;

interface CouplingSpec {
  /** Default: the coupling's own key. */
  readonly name?: string | undefined;
}

/** The coupling checks the options that it is passed. */
function couplingKind<Spec>(
  description: string,
  input: MemberKind<Spec>['input'],
  define: (options: Omit<Spec, 'name'> & { key: string | undefined }) => SystemDefinition,
): MemberKind<Spec & CouplingSpec> {
  return {
    description,
    input: () => ({ name: z.optional(name()), ...input() }) as never,
    passesOn: true,
    plan({ name: key, ...options }) {
      const system = define({ ...options, key } as never);
      return { options: [], build: (_, { members }) => void members.push(system) };
    },
  };
}

function placedKind(
  description: string,
  define: (options: never) => SystemDefinition,
  place: typeof transformOf | typeof gasTransformOf = gasTransformOf,
): MemberKind<{ transform?: TransformOptions } & CouplingSpec> {
  return couplingKind<{ transform?: TransformOptions }>(
    description,
    () => ({ transform: transformShape() }),
    (options) => define({ ...options, transform: place('transform', options.transform) } as never),
  );
}

export const couplingKinds: Plugin['memberKinds'] = {
  walls: placedKind('Makes solid gas voxels walls for bodies, with the options of defineWalls.', defineWalls),
  'wind-drag': placedKind('Lets wind drag bodies, with the options of defineWindDrag.', defineWindDrag),
  'sand-terrain': placedKind(
    'Lets bodies stand on sand, with the options of defineSandTerrain.',
    defineSandTerrain,
    transformOf,
  ),
  'pixel-bodies': placedKind(
    'Makes 2D bodies of loose pieces of sand, with the options of definePixelBodies.',
    definePixelBodies,
    (field, options) => transformOf(field, { axes: ['+x', '-z', '+y'], ...options }),
  ),
  'fire-air': couplingKind<{ transforms?: { atmos?: TransformOptions; fire?: TransformOptions } }>(
    'Lets fire breathe and heat the air, with the options of defineFireAir.',
    () => ({ transforms: z.optional(z.strictObject({ atmos: transformShape(), fire: transformShape() })) }),
    ({ transforms: { atmos, fire } = {}, ...options }) =>
      defineFireAir({
        ...options,
        transforms: {
          atmos: gasTransformOf('transforms.atmos', atmos),
          fire: transformOf('transforms.fire', fire),
        },
      }),
  ),
};
