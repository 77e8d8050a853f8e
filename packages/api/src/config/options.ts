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

/** Makes a reaction burn as a flame does: from voxel to voxel, and only in some mixtures. */
export interface FlameOptions {
  /** One of the reaction's inputs. */
  readonly fuel: string;
  /**
   * The least mole fraction of fuel that burns at 293.15 K, counting only what the other inputs suffice for. Warmer
   * gas needs less. Default 0.
   */
  readonly leanLimit?: number | undefined;
  /** The greatest mole fraction of fuel that burns. Default 1. */
  readonly richLimit?: number | undefined;
  /** m/s at which gas above `minTemperature` lights what lies beside it. Expansion adds to that. Default 10. */
  readonly speed?: number | undefined;
}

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
  readonly flame?: FlameOptions | undefined;
}

export interface AtmosConfigOptions {
  /** Default: none. */
  readonly gases?: readonly GasOptions[] | undefined;
  readonly reactions?: readonly ReactionOptions[] | undefined;
  /** m³. Default 1. */
  readonly voxelVolume?: number | undefined;
  /**
   * The pace of flow, in m/s. It takes a substep for each 0.45 voxels that sound crosses. At the default of 45, 250 m³
   * vent through 1 m² in 13 s, and at the real 343 in 3 s.
   */
  readonly speedOfSound?: number | undefined;
  /**
   * Flow steps a tick, from 1 to 256. Alone, it sets the pace to the fastest that so many allow. With `speedOfSound`,
   * it is the least to take. Default: what the pace needs, which `world.substeps` tells.
   */
  readonly substeps?: number | undefined;
  /** True makes gas cool as it expands and warm as it is compressed, in flow and `transferTo`. Default false. */
  readonly expansionWork?: boolean | undefined;
  /** m/s², such as `{ z: -9.81 }`, or `{ y: -9.81 }` for a flat game seen from the side. Default: none. */
  readonly gravity?:
    | { readonly x?: number | undefined; readonly y?: number | undefined; readonly z?: number | undefined }
    | undefined;
  /**
   * The gas that gravity neither lifts nor sinks, so that it rests at one pressure at every height. Default: air of
   * 0.02885 kg/mol at 293.15 K. On a planet, give the outside's.
   */
  readonly neutralAir?:
    | { readonly molarMass?: number | undefined; readonly temperature?: number | undefined }
    | undefined;
  /** False keeps every chunk awake, which changes the cost and never the gas. Default true. */
  readonly sleep?: boolean | undefined;
  /** J/(mol·K), for gases that state none. Default 5R/2, an ideal diatomic gas. */
  readonly defaultMolarHeatCapacity?: number | undefined;
  readonly solverSettings?: readonly SolverSettingsEntry[] | undefined;
}
