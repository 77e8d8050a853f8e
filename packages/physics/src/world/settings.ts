import type { Vec2, Vec3 } from '@orrery/maths';
import {
  invalidArgument,
  requireBoolean,
  requireChoice,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import type { ContinuousCollision } from '../bodies/options.js';
import { MIN_HALF_THICKNESS, SWEEP_FLAGS } from '../bodies/properties.js';
import { SETTINGS } from '../kernel-records.js';
import { parseLayerMask, parseScalar, present, space2D, space3D } from '../space.js';
import { DOMAIN } from '../state/codes.js';
import type { Kernel } from '../state/kernel.js';
import { writeRecord } from '../state/layout.js';

export interface Settings {
  /**
   * Which bodies are simulated. With `'both'`, the default, 2D and 3D share one clock and never touch; with `'mixed'`,
   * they do. `'2d'` and `'3d'` pause the other dimension, and refuse new colliders there.
   */
  readonly mode: '3d' | '2d' | 'both' | 'mixed';
  /** Where 2D lies among the three axes of agents, debug drawing and renderers. Mixed mode needs `'xz'`, the default. */
  readonly plane2D: 'xz' | 'xy';
  /** Metres. In mixed mode, how far a 2D collider reaches above and below its elevation. Default 0.5. */
  readonly halfThickness: number;
  /** For bodies that inherit it. With `'scenery'`, the default, fast dynamic bodies sweep against what is not dynamic. */
  readonly continuousCollision: ContinuousCollision | 'scenery';
  /**
   * Solver steps in a tick, from 1 to 64. Their cost grows in proportion, and the stiffness of contacts with their
   * square. Default 4. An island of bodies under about 70 cm takes up to eight times as many, unless it has joints.
   */
  readonly substeps: number;
  /** Whether islands that are at rest go to sleep. Default true. */
  readonly sleep: boolean;
  /** Metres a second. A body is at rest while no part of it moves faster, or in a heap, on average. Default 0.04. */
  readonly sleepSpeed: number;
  /** How long a whole island must be at rest before it sleeps. Default 0.5. */
  readonly sleepSeconds: number;
  /** Metres a second. Slower impacts do not bounce. Default 0.25. */
  readonly restitutionThreshold: number;
  /** Bit `1 << layer` lets that layer count as ground. Default: all. */
  readonly groundLayerMask: number;
}

export interface Environment {
  /** Metres a second squared. Default: 9.8 along -y. */
  readonly gravity: Readonly<Vec3>;
  /** The same for 2D bodies. Default: 9.8 along -y. */
  readonly gravity2D: Readonly<Vec2>;
  /** Metres a second. Faster bodies are slowed to it, and reported to `onLimit`. Default 500. */
  readonly maxSpeed: number;
  /** The same in radians a second. Default 200. */
  readonly maxAngularSpeed: number;
  /** Kilograms a cubic metre, for bodies that have a `dragArea`. Default 1.225. */
  readonly airDensity: number;
}

/** Any of the properties of `T`. */
export type Changes<T> = { readonly [Key in keyof T]?: T[Key] | undefined };

/** What the host has chosen for the whole context. All of it is state. */
export interface Configuration {
  readonly tickRate: number;
  readonly settings: Settings;
  readonly environment: Environment;
  /** For each layer, the mask of those that pass through it. */
  readonly separatedLayers: readonly number[];
}

export function parseTickRate(operation: string, value: unknown): number {
  return requireNumber(operation, 'tickRate', value, 1, 10_000);
}

export function parseSettings(operation: string, changes: Changes<Settings>, base?: Settings): Settings {
  const given = <Name extends keyof Settings>(
    name: Name,
    standard: Settings[Name],
  ): [string, Name, unknown] => [operation, name, changes?.[name] ?? base?.[name] ?? standard];
  const settings = {
    mode: requireChoice(...given('mode', 'both'), ['3d', '2d', 'both', 'mixed']),
    plane2D: requireChoice(...given('plane2D', 'xz'), ['xz', 'xy']),
    halfThickness: parseScalar(...given('halfThickness', 0.5), MIN_HALF_THICKNESS),
    continuousCollision: requireChoice(...given('continuousCollision', 'scenery'), [
      'scenery',
      'discrete',
      'continuous',
      'auto',
    ]),
    substeps: requireInteger(...given('substeps', 4), 1, 64),
    sleep: requireBoolean(...given('sleep', true)),
    sleepSpeed: parseScalar(...given('sleepSpeed', 0.04), 0),
    sleepSeconds: parseScalar(...given('sleepSeconds', 0.5), 0),
    restitutionThreshold: parseScalar(...given('restitutionThreshold', 0.25), 0),
    groundLayerMask: parseLayerMask(...given('groundLayerMask', -1)),
  };
  requireOptions(operation, changes, Object.keys(settings) as (keyof Settings)[]);
  if (settings.mode === 'mixed' && settings.plane2D !== 'xz')
    throw invalidArgument(
      operation,
      "in mixed mode, 2D colliders lie in X/Z. Set plane2D to 'xz', or use another mode.",
    );
  return Object.freeze(settings);
}

export function parseEnvironment(
  operation: string,
  changes: Changes<Environment>,
  base?: Environment,
): Environment {
  requireOptions(operation, changes, ['gravity', 'gravity2D', 'maxSpeed', 'maxAngularSpeed', 'airDensity']);
  const gravity = changes.gravity ?? base?.gravity ?? { x: 0, y: -9.8, z: 0 };
  const gravity2D = changes.gravity2D ?? base?.gravity2D ?? { x: 0, y: -9.8 };
  const limit = (name: keyof Environment, standard: number): number =>
    parseScalar(operation, name, changes[name] ?? base?.[name] ?? standard, 0, DOMAIN);
  return Object.freeze({
    gravity: Object.freeze(space3D.parseVector(operation, 'gravity', gravity)),
    gravity2D: Object.freeze(present(space2D, space2D.parseVector(operation, 'gravity2D', gravity2D))),
    maxSpeed: limit('maxSpeed', 500),
    maxAngularSpeed: limit('maxAngularSpeed', 200),
    airDensity: limit('airDensity', 1.225),
  });
}

export function writeSettings(
  { calls, heap }: Kernel,
  { tickRate, settings, environment, separatedLayers }: Configuration,
): void {
  const { mode, continuousCollision, groundLayerMask: _, plane2D: __, ...sameNamed } = settings;
  const { gravity, gravity2D, ...limits } = environment;
  writeRecord(heap, calls.settingsAddress(), SETTINGS, {
    ...sameNamed,
    ...limits,
    deltaSeconds: 1 / tickRate,
    runs3D: mode !== '2d',
    runs2D: mode !== '3d',
    mixes: mode === 'mixed',
    sweepMode: continuousCollision === 'scenery' ? 0 : SWEEP_FLAGS[continuousCollision],
    gravity3D: gravity,
    gravity2D: [gravity2D.x, 0, gravity2D.y],
    separatedLayers,
  });
}
