import type { Vec2, Vec3 } from '@orrery/maths';
import { requireBoolean, requireInteger, requireNumber, requireOptions } from '@orrery/runtime/engine';
import type { ContinuousCollision } from '../bodies/options.js';
import { MIN_HALF_THICKNESS, SWEEP_FLAGS } from '../bodies/properties.js';
import { DOMAIN, parseChoice, parseLayerMask, parseScalar, present, space2D, space3D } from '../space.js';
import type { Kernel } from '../state/kernel.js';

export interface Settings {
  /** Which bodies are simulated. With `'both'`, the default, 2D and 3D share one clock and never touch; with `'mixed'`, they do. */
  readonly mode: '3d' | '2d' | 'both' | 'mixed';
  /** Metres. In mixed mode, how far a 2D collider reaches above and below its elevation. Default 0.5. */
  readonly halfThickness: number;
  /** For bodies that inherit it. Default `'discrete'`. */
  readonly continuousCollision: ContinuousCollision;
  /** Solver steps in a tick, from 1 to 64. More make contacts stiffer, at a cost in proportion. Default 4. */
  readonly substeps: number;
  /** Whether islands that are at rest go to sleep. Default true. */
  readonly sleep: boolean;
  /** Metres a second. A body is at rest while no part of it moves faster. Default 0.04. */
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
  requireOptions(operation, changes, [
    'mode',
    'halfThickness',
    'continuousCollision',
    'substeps',
    'sleep',
    'sleepSpeed',
    'sleepSeconds',
    'restitutionThreshold',
    'groundLayerMask',
  ]);
  const amount = (name: keyof Settings, standard: number): number =>
    parseScalar(operation, name, changes[name] ?? base?.[name] ?? standard, 0);
  return Object.freeze({
    mode: parseChoice(operation, 'mode', changes.mode ?? base?.mode ?? 'both', ['3d', '2d', 'both', 'mixed']),
    halfThickness: parseScalar(
      operation,
      'halfThickness',
      changes.halfThickness ?? base?.halfThickness ?? 0.5,
      MIN_HALF_THICKNESS,
    ),
    continuousCollision: parseChoice(
      operation,
      'continuousCollision',
      changes.continuousCollision ?? base?.continuousCollision ?? 'discrete',
      ['discrete', 'continuous', 'auto'],
    ),
    substeps: requireInteger(operation, 'substeps', changes.substeps ?? base?.substeps ?? 4, 1, 64),
    sleep: requireBoolean(operation, 'sleep', changes.sleep ?? base?.sleep ?? true),
    sleepSpeed: amount('sleepSpeed', 0.04),
    sleepSeconds: amount('sleepSeconds', 0.5),
    restitutionThreshold: amount('restitutionThreshold', 0.25),
    groundLayerMask: parseLayerMask(
      operation,
      'groundLayerMask',
      changes.groundLayerMask ?? base?.groundLayerMask ?? -1,
    ),
  });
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

/** Where the kernel's `Settings` has `reportsStays`, in doubles. */
const REPORTS_STAYS = 10;

/** As the kernel's `Settings`. */
export function writeSettings({ calls, heap }: Kernel, configuration: Configuration): void {
  const { substeps, sleep, sleepSpeed, sleepSeconds, restitutionThreshold, mode } = configuration.settings;
  const { maxSpeed, maxAngularSpeed, gravity, gravity2D, airDensity } = configuration.environment;
  const { halfThickness, continuousCollision } = configuration.settings;
  const values = [
    [1 / configuration.tickRate, substeps, maxSpeed, maxAngularSpeed],
    [Number(sleep), sleepSpeed, sleepSeconds, restitutionThreshold],
    [Number(mode !== '2d'), Number(mode !== '3d'), 0],
    [Number(mode === 'mixed'), halfThickness, SWEEP_FLAGS[continuousCollision], airDensity],
    [gravity.x, gravity.y, gravity.z, gravity2D.x, 0, gravity2D.y],
  ].flat();
  heap.f64.set(values, calls.settingsAddress() >> 3);
  heap.i32.set(configuration.separatedLayers, (calls.settingsAddress() >> 2) + 2 * values.length);
}

/** This affects only which events are listed, never the state. */
export function setReportsStays({ calls, heap }: Kernel, isWanted: boolean): void {
  heap.f64[(calls.settingsAddress() >> 3) + REPORTS_STAYS] = Number(isWanted);
}
