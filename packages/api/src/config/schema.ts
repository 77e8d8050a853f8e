import { gasConstant } from '@orrery/atmos-core';
import type { GasRules, ReactionSpec } from '@orrery/atmos-core/internal';
import {
  compareText,
  frozenCopy,
  OrreryError,
  requireSchema,
  show,
  showChoices,
} from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import type { GasOptions } from './gas-registry.js';
import type { AtmosConfigOptions } from './options.js';
import { AIR_MOLAR_MASS, ROOM_TEMPERATURE } from './presets.js';
import type { SolverSettingsEntry } from './solver-settings.js';

/** Checked options with their defaults, as checkpoints and commands hold them. */
export interface ConfigData extends Omit<GasRules, 'gases'> {
  /** An unstated heat capacity or molar mass stays unstated, so that it follows a later change of the default. */
  readonly gases: readonly (GasOptions & { readonly diffusion: number })[];
  readonly defaultMolarHeatCapacity: number;
  readonly solverSettings: readonly SolverSettingsEntry[];
}

const MAX_ENTRIES = 4096;
const OPERATION = 'AtmosConfig';

function createSchema() {
  const within = (min: number, max: number) => z.number().check(z.gte(min), z.lte(max));
  const list = <T extends z.ZodMiniType>(item: T) =>
    z._default(z.array(item).check(z.maxLength(MAX_ENTRIES)), []);
  const name = z.string().check(
    z.minLength(1),
    z.maxLength(256),
    z.refine((text) => text !== '__proto__', 'this name is reserved'),
  );
  const heatCapacity = within(1, 10_000);
  const molarMass = within(1e-4, 10);
  const pull = z._default(within(-1000, 1000), 0);
  const condensation = z.strictObject({ boilingPoint: within(1, 1e6), latentHeat: within(1, 1e9) });
  const point = z.tuple([z.number(), z.number().check(z.gte(0))]);
  const end = z.enum(['zero', 'hold', 'extrapolate']);
  const line = z
    .strictObject({ from: point, to: point, below: z._default(end, 'zero'), above: z._default(end, 'hold') })
    .check(z.refine(({ from, to }) => from[0] < to[0], 'expected "from" to lie before "to"'));
  const counts = z.record(name, within(0.001, 1000));
  const rate = z.discriminatedUnion('type', [
    z.strictObject({
      type: z.literal('arrhenius'),
      factor: z.number().check(z.gte(0)),
      activationEnergy: z.number().check(z.gte(0)),
      orders: z.optional(z.record(name, within(0, 10))),
    }),
    z.strictObject({
      type: z.literal('linear'),
      temperature: line,
      gases: z._default(z.record(name, line), {}),
    }),
  ]);
  return z.strictObject({
    gases: list(
      z.strictObject({
        // Accepted and ignored, so that a registry's gases can be passed back in.
        id: z.optional(z.number()),
        name,
        molarHeatCapacity: z.optional(heatCapacity),
        molarMass: z.optional(molarMass),
        diffusion: z._default(within(0, 1), 0.02),
        condensation: z.optional(condensation),
      }),
    ),
    reactions: list(
      z.strictObject({
        name,
        inputs: counts.check(
          z.refine((inputs) => Object.keys(inputs).length > 0, 'expected at least one input'),
        ),
        outputs: z._default(counts, {}),
        heat: z._default(within(-1e9, 1e9), 0),
        minTemperature: z._default(within(0, 1e9), 0),
        rate,
        flame: z.optional(
          z.strictObject({
            fuel: name,
            leanLimit: z._default(within(0, 1), 0),
            richLimit: z._default(within(0, 1), 1),
            speed: z._default(within(0.001, 1000), 10),
          }),
        ),
      }),
    ),
    voxelVolume: z._default(within(0.001, 10_000), 1),
    speedOfSound: z.optional(within(0.1, 2000)),
    substeps: z.optional(z.int().check(z.gte(1), z.lte(256))),
    expansionWork: z._default(z.boolean(), false),
    // Not in the order x, y, z: V8 would give it the shape of every vector, and then box all their numbers.
    gravity: z.prefault(z.strictObject({ z: pull, y: pull, x: pull }), {}),
    neutralAir: z.prefault(
      z.strictObject({
        molarMass: z._default(molarMass, AIR_MOLAR_MASS),
        temperature: z._default(within(1, 1e6), ROOM_TEMPERATURE),
      }),
      {},
    ),
    sleep: z._default(z.boolean(), true),
    defaultMolarHeatCapacity: z._default(heatCapacity, 2.5 * gasConstant),
    solverSettings: list(z.strictObject({ key: name, type: name, data: z.unknown() })),
  });
}

let schema: ReturnType<typeof createSchema> | undefined;

function refuse(path: string, problem: string): never {
  throw new OrreryError('invalid-config', OPERATION, `${problem}.`, { path });
}

function requireUnique(list: string, names: readonly string[]): void {
  const index = names.findIndex((name, at) => names.indexOf(name) !== at);
  if (index >= 0) refuse(`${list}[${index}]`, `repeats ${show(names[index])}`);
}

function requireKnownGases(reaction: ReactionSpec, index: number, known: readonly string[]): void {
  const { inputs, outputs, rate } = reaction;
  const used = Object.keys({ ...inputs, ...outputs, ...(rate.type === 'linear' ? rate.gases : rate.orders) });
  const unknown = used.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  refuse(
    `reactions[${index}]`,
    `uses ${show(unknown)}, which is not a registered gas. The gases are ${showChoices(known)}`,
  );
}

function requireBurnable({ flame, inputs, heat, minTemperature }: ReactionSpec, index: number): void {
  if (!flame) return;
  const path = `reactions[${index}].flame`;
  if (!Object.hasOwn(inputs, flame.fuel))
    refuse(
      `${path}.fuel`,
      `is ${show(flame.fuel)}, but must be one of the inputs ${showChoices(Object.keys(inputs))}`,
    );
  if (flame.leanLimit >= flame.richLimit) refuse(`${path}.leanLimit`, 'must be below richLimit');
  if (heat <= 0 || minTemperature === 0)
    refuse(path, 'needs a reaction with a heat and a minTemperature above 0');
}

export function parseConfig(options: AtmosConfigOptions): ConfigData {
  schema ??= createSchema();
  const data = requireSchema(OPERATION, '', options, schema, 'invalid-config');
  const gases = data.gases.map(({ id, ...gas }) => gas);
  const reactions = data.reactions.map(({ rate, ...reaction }): ReactionSpec => {
    if (rate.type === 'linear') return { ...reaction, rate };
    const firstOrder = Object.fromEntries(Object.keys(reaction.inputs).map((input) => [input, 1]));
    return { ...reaction, rate: { ...rate, orders: rate.orders ?? firstOrder } };
  });
  const { solverSettings } = data;
  const names = gases.map((gas) => gas.name);
  requireUnique('gases', names);
  requireUnique(
    'reactions',
    reactions.map((reaction) => reaction.name),
  );
  requireUnique(
    'solverSettings',
    solverSettings.map((entry) => entry.key),
  );
  for (const [index, reaction] of reactions.entries()) {
    requireKnownGases(reaction, index, names);
    requireBurnable(reaction, index);
  }
  solverSettings.sort((a, b) => compareText(a.key, b.key));
  return frozenCopy(OPERATION, 'config', { ...data, gases, reactions });
}
