import { OrreryError, requireObject, requireSchema, show, showChoices } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { wholeNumber } from './validate.js';

/** The tuning of the rules. All numbers are whole; a "level" is one step of a packed field, and rates are for a tick. */
export interface FireParameters {
  /** The heat at which dry fuel of flammability 0 burns. Each level of flammability takes one off. */
  readonly ignitionPoint: number;
  /** Added to the ignition point for each level of water. */
  readonly waterPenalty: number;
  /** 256ths of a flame's heat that a face neighbour gains. An edge neighbour gains half, a corner a third. */
  readonly spread: number;
  /** Per cent less spread upwind, for each metre a second. Downwind gains three times that, and the flanks lose half. */
  readonly windEffect: number;
  /** Per cent more spread upwards. Downwards, spread is divided by the same factor. */
  readonly slopeEffect: number;
  /** Levels of heat that hot air loses for each cell that it rises. */
  readonly plumeLoss: number;
  /** 256ths of a level that every cell cools by. */
  readonly cooling: number;
  /** 256ths more for each level of the cell's `heatLoss`. */
  readonly heatLossCooling: number;
  /** 256ths more for each level of its heat. */
  readonly heatCooling: number;
  /** Levels of heat that each level of water takes. */
  readonly waterCooling: number;
  /** The chance in 256, for each level of heat, that a level of water boils off. */
  readonly evaporation: number;
  /** Levels of heat that a flame adds to its own cell, on top of its flammability. */
  readonly burnHeat: number;
  /** The chance in 256 that a flame uses a unit of fuel. */
  readonly burnChance: number;
  /** Added to that chance for each level of heat, and twice for each level of flammability. */
  readonly burnPressure: number;
  /** The chance in 4,096, for each metre a second of wind, that a flame throws an ember. */
  readonly emberChance: number;
  /** Metres a second below which no ember flies. */
  readonly emberMinWind: number;
  /** Cells that an ember can fly at 15 m/s, beyond the two that all do. */
  readonly emberRange: number;
  /** Levels of heat that an ember brings. */
  readonly emberHeat: number;
  /** Levels of smoke that a flame gives off. */
  readonly smokeYield: number;
  /** 256ths of a cell's smoke that rise. */
  readonly smokeRise: number;
  /** The chance in 256 that a cell loses a level of smoke. At 0, smoke is conserved. */
  readonly smokeFade: number;
  /** Levels of steam from a level of water. */
  readonly steamYield: number;
  readonly steamRise: number;
  readonly steamFade: number;
  /** 256ths of a cell's smoke and steam that move sideways in still air. */
  readonly gasDiffusion: number;
  /** 256ths more downwind for each metre a second. */
  readonly gasDrift: number;
  /** Whether smoke and steam leave through the top of the grid. */
  readonly openSky: boolean;
  /** The fire channel of a flame without heat, from 0 to 255. Like all `visual…` weights, it affects no rule. */
  readonly visualFireBase: number;
  /** Added to the fire channel at full heat. */
  readonly visualFireHeat: number;
  /** The smoke channel of a full cell. */
  readonly visualSmoke: number;
  readonly visualSteam: number;
  readonly visualAsh: number;
  /** The visibility channel at full heat. The greatest of these three and the fire channel counts. */
  readonly visualHeatVisibility: number;
  /** The same for a cell full of smoke or steam. */
  readonly visualSmokeVisibility: number;
  readonly visualAshVisibility: number;
}

export type FirePreset =
  'default' | 'slow-reactable' | 'harsh' | 'wildfire' | 'conservative' | 'high-threshold-high-bonus';

/** A preset's name, or some parameters, with the preset that supplies the others. */
export type FireTuning = FirePreset | (Partial<FireParameters> & { readonly preset?: FirePreset });

type Range = readonly [usual: number, min: number, max: number];

// The limits keep the shader's 32-bit arithmetic from overflowing, and make every cell cool in the end.
const ranges: Record<Exclude<keyof FireParameters, 'openSky'>, Range> = {
  ignitionPoint: [10, 1, 18],
  waterPenalty: [2, 0, 15],
  spread: [32, 0, 256],
  windEffect: [15, 0, 100],
  slopeEffect: [250, 0, 1000],
  plumeLoss: [5, 1, 15],
  cooling: [32, 1, 4096],
  heatLossCooling: [32, 0, 512],
  heatCooling: [16, 0, 256],
  waterCooling: [3, 0, 15],
  evaporation: [12, 0, 256],
  burnHeat: [3, 0, 15],
  burnChance: [24, 1, 256],
  burnPressure: [3, 0, 256],
  emberChance: [6, 0, 4096],
  emberMinWind: [5, 1, 16],
  emberRange: [12, 0, 64],
  emberHeat: [11, 0, 15],
  smokeYield: [2, 0, 7],
  smokeRise: [144, 0, 256],
  smokeFade: [32, 0, 256],
  steamYield: [4, 0, 7],
  steamRise: [192, 0, 256],
  steamFade: [96, 0, 256],
  gasDiffusion: [40, 0, 128],
  gasDrift: [16, 0, 256],
  visualFireBase: [115, 0, 255],
  visualFireHeat: [140, 0, 255],
  visualSmoke: [224, 0, 255],
  visualSteam: [160, 0, 255],
  visualAsh: [255, 0, 255],
  visualHeatVisibility: [140, 0, 255],
  visualSmokeVisibility: [230, 0, 255],
  visualAshVisibility: [204, 0, 255],
};

/** Every parameter, in a fixed order. */
export const parameterNames: readonly (keyof FireParameters)[] = /* @__PURE__ */ (() =>
  [...Object.keys(ranges), 'openSky'] as (keyof FireParameters)[])();

function preset(changes: Partial<FireParameters>): FireParameters {
  const usual = Object.fromEntries(Object.entries(ranges).map(([name, [value]]) => [name, value]));
  return Object.freeze({ ...usual, openSky: true, ...changes }) as FireParameters;
}

export const firePresets: Readonly<Record<FirePreset, FireParameters>> = /* @__PURE__ */ (() =>
  Object.freeze({
    default: preset({}),
    'slow-reactable': preset({
      spread: 7,
      cooling: 4,
      heatLossCooling: 6,
      heatCooling: 4,
      burnChance: 4,
      burnPressure: 1,
      emberChance: 1,
      evaporation: 3,
    }),
    harsh: preset({
      spread: 48,
      waterPenalty: 1,
      waterCooling: 2,
      evaporation: 20,
      burnChance: 64,
      smokeYield: 3,
      visualFireBase: 160,
      visualFireHeat: 95,
    }),
    wildfire: preset({
      ignitionPoint: 9,
      spread: 40,
      waterPenalty: 1,
      windEffect: 20,
      emberChance: 16,
      emberRange: 20,
      smokeYield: 3,
      smokeFade: 24,
      visualSmoke: 255,
    }),
    conservative: preset({
      ignitionPoint: 13,
      waterPenalty: 3,
      emberChance: 0,
      visualFireBase: 80,
      visualSmoke: 160,
    }),
    'high-threshold-high-bonus': preset({ ignitionPoint: 14, spread: 56, burnHeat: 8, burnChance: 96 }),
  }))();

/** Checks a tuning from outside. What it leaves out comes from its preset, or else from `base`. */
export function resolveTuning(operation: string, tuning: FireTuning, base: FireParameters): FireParameters {
  if (typeof tuning !== 'string')
    requireObject(operation, 'parameters', tuning, "a preset's name or an object");
  const { preset: name, ...given } = typeof tuning === 'string' ? { preset: tuning } : tuning;
  if (name !== undefined && !Object.hasOwn(firePresets, name)) {
    const problem = `there is no preset ${show(name)}. The presets are ${showChoices(Object.keys(firePresets))}.`;
    throw new OrreryError('unknown-preset', operation, problem);
  }
  const numbers = Object.entries(ranges).map(([key, [, min, max]]) => [key, wholeNumber(min, max)]);
  const shape = z.strictObject({ ...Object.fromEntries(numbers), openSky: z.boolean() });
  const defined = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const merged = { ...(name === undefined ? base : firePresets[name]), ...defined };
  return Object.freeze(requireSchema(operation, 'parameters', merged, shape)) as unknown as FireParameters;
}
