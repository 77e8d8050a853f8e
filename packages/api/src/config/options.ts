import type { GasOptions } from './gas-registry.js';
import type { SolverSettingsEntry } from './solver-settings.js';

/** A straight line through two points, never below zero. */
export interface LineOptions {
  readonly from: readonly [x: number, y: number];
  readonly to: readonly [x: number, y: number];
  /** Before `from`. Default `'zero'`. */
  readonly below?: 'zero' | 'hold' | 'extrapolate' | undefined;
  /** After `to`. Default `'hold'`. */
  readonly above?: 'zero' | 'hold' | 'extrapolate' | undefined;
}

/** A rate in mol/(m³·s). Concentrations are in mol/m³. */
export type RateOptions =
  | {
      /** `factor · exp(-activationEnergy / RT) · Π concentration^order`. */
      readonly type: 'arrhenius';
      readonly factor: number;
      /** J/mol. */
      readonly activationEnergy: number;
      /** By gas. Default: 1 for each input. */
      readonly orders?: Readonly<Record<string, number>> | undefined;
    }
  | {
      /** A line over temperature, times a line over the concentration of each gas in `gases`. */
      readonly type: 'linear';
      readonly temperature: LineOptions;
      readonly gases?: Readonly<Record<string, LineOptions>> | undefined;
    };

export interface ReactionOptions {
  readonly name: string;
  /** Moles of each gas that a mole of reaction uses. */
  readonly inputs: Readonly<Record<string, number>>;
  readonly outputs?: Readonly<Record<string, number>> | undefined;
  /** Joules that a mole of reaction releases; negative absorbs. Default 0. */
  readonly heat?: number | undefined;
  /** K. Nothing reacts below it, which lets a cold mixture sleep. Default 0. */
  readonly minTemperature?: number | undefined;
  readonly rate: RateOptions;
}

export interface AtmosConfigOptions {
  /** Default: none. */
  readonly gases?: readonly GasOptions[] | undefined;
  readonly reactions?: readonly ReactionOptions[] | undefined;
  /** m³. Default 1. */
  readonly voxelVolume?: number | undefined;
  /** Flow steps a tick, from 1 to 256: more makes rooms vent faster, and costs as much more. Default 4. */
  readonly substeps?: number | undefined;
  /** False keeps every chunk awake, which changes the cost and never the gas. Default true. */
  readonly sleep?: boolean | undefined;
  /** J/(mol·K), for gases that state none. Default 5R/2, an ideal diatomic gas. */
  readonly defaultMolarHeatCapacity?: number | undefined;
  readonly solverSettings?: readonly SolverSettingsEntry[] | undefined;
}
