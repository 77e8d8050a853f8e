// Turns seconds and metres into the steps of one tick, so that tick rate and voxel size change only accuracy and cost.
import { pow } from '@orrery/maths';
import { KELVIN_SCALE } from './model.js';
import type { GasRules } from './rules.js';
import { quantaPerJoule } from './units.js';

/** m/s. */
const DEFAULT_SPEED_OF_SOUND = 45;
/** Voxels that sound may cross in a substep: the Courant number. */
const MAX_COURANT = 0.45;
/** Real air leaves through a hole at about this share of the speed of sound. */
const CHOKED_MACH = 0.55;
/** Gas that cools as it vents leaves this much more slowly, on average. */
const COOLING_SLOWDOWN = 0.82;
/** m. Drag takes 63% of a wind in the time that sound takes to go this far. */
const DRAG_LENGTH = 200;
/** m. Likewise for the brake at its strongest. */
const BRAKE_LENGTH = 7;
/** m²/s for a gas's `diffusion` of 1. */
const DIFFUSIVITY = 80;
/** m²/s. Like diffusion, it stands for the stirring that voxels are too coarse to show. */
const THERMAL_DIFFUSIVITY = 1.6;
/** The most of a difference that may cross a face in a step of diffusion or conduction. */
const MAX_MIXING = 0.1;
/** 1/s². Gas mixes freely while its squared buoyancy frequency is below this. */
const CRITICAL_LAYERING = 0.01;
/** The most of a voxel's pressure that its weight may be worth. */
const MAX_WEIGHT = 0.1;

/** What the rules come to for each step. Velocities are in voxels a substep. */
export interface Pace {
  /** m. */
  readonly voxelSize: number;
  /** m/s. */
  readonly speedOfSound: number;
  readonly substeps: number;
  /** The Courant number, squared. */
  readonly gain: number;
  readonly topSpeed: number;
  /** The share of a velocity that drag leaves. */
  readonly kept: number;
  /** The most of a velocity that the brake takes. */
  readonly braking: number;
  /** Quanta, of gas and of energy. It is enough that a flow moves some gas, even after the limiter. */
  readonly smallestFlow: number;
  /** By axis: the share of its pressure that a voxel of heaviness 1 weighs on one face. */
  readonly weights: readonly number[];
  /** Times gravity in m/s² and a difference in heaviness, it is 1 at the critical layering. */
  readonly layeringScale: number;
  readonly diffusionSteps: number;
  /** By gas: the share of a difference in mole fraction that crosses a face. */
  readonly diffusions: readonly number[];
  readonly conductionSteps: number;
  /** Energy quanta for each kelvin and unit of heat capacity. */
  readonly conduction: number;
  /** Energy quanta for each kelvin and W/(m²·K) of a barrier. */
  readonly barrierScale: number;
}

/** The margin keeps a rounding error from costing a whole step. */
export function stepsFor(wanted: number, most: number): number {
  return Math.max(1, Math.ceil(wanted / most - 1e-9));
}

/** Up to the default, gas leaves a hole at the full speed of sound, which halves the substeps for a venting time. */
function exitSpeedOf(sound: number, { expansionWork }: GasRules): number {
  const speed = CHOKED_MACH * sound + (1 - CHOKED_MACH) * Math.min(sound, DEFAULT_SPEED_OF_SOUND);
  return speed * (expansionWork ? COOLING_SLOWDOWN : 1);
}

export function paceOf(rules: GasRules, deltaSeconds: number): Pace {
  const { gases, gravity } = rules;
  const voxelSize = pow(rules.voxelVolume, 1 / 3);
  const sound =
    rules.speedOfSound ??
    (rules.substeps ? (MAX_COURANT * voxelSize * rules.substeps) / deltaSeconds : DEFAULT_SPEED_OF_SOUND);
  const substeps = Math.max(rules.substeps ?? 1, stepsFor((sound * deltaSeconds) / voxelSize, MAX_COURANT));
  const seconds = deltaSeconds / substeps;
  const courant = (sound * seconds) / voxelSize;
  const mixing = deltaSeconds / (voxelSize * voxelSize);
  const fastest = Math.max(0, ...gases.map(({ diffusion }) => diffusion));
  const diffusionSteps = stepsFor(DIFFUSIVITY * fastest * mixing, MAX_MIXING);
  const conductionSteps = stepsFor(THERMAL_DIFFUSIVITY * mixing, MAX_MIXING);
  return {
    voxelSize,
    speedOfSound: sound,
    substeps,
    gain: courant * courant,
    topSpeed: (exitSpeedOf(sound, rules) * seconds) / voxelSize,
    kept: 1 / (1 + (sound * seconds) / DRAG_LENGTH),
    braking: 1 / (1 + BRAKE_LENGTH / (sound * seconds)),
    smallestFlow: Math.max(32, 4 * gases.length),
    weights: [gravity.x, gravity.y, gravity.z].map(
      (pull) => Math.max(-MAX_WEIGHT, Math.min(MAX_WEIGHT, (pull * voxelSize) / (sound * sound))) / 2,
    ),
    layeringScale: 1 / (voxelSize * CRITICAL_LAYERING),
    diffusionSteps,
    diffusions: gases.map(({ diffusion }) => (DIFFUSIVITY * diffusion * mixing) / diffusionSteps),
    conductionSteps,
    conduction: (THERMAL_DIFFUSIVITY * mixing) / conductionSteps / KELVIN_SCALE,
    barrierScale: (voxelSize * voxelSize * deltaSeconds * quantaPerJoule) / conductionSteps,
  };
}
