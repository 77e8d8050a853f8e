import type { Vec3 } from '@orrery/maths';
import { invalidArgument, requireArray, requireBoolean, requireOptions } from '@orrery/runtime/engine';
import { type Dimension, parseScalar, type Space, type Vector } from '../space.js';
import { MAX_LOAD } from '../state/codes.js';

export interface WheelOptions<D extends Dimension = '3d'> {
  /** Of its hub when the suspension is fully pressed in, along the body's axes. */
  readonly position: Vector<D>;
  /** Metres. Default 0.35. */
  readonly radius?: number | undefined;
  /** Default: in 3D, whether it is ahead of the body's origin. The handbrake acts on the wheels behind it. */
  readonly steers?: boolean | undefined;
  /** Default true. */
  readonly drives?: boolean | undefined;
}

export interface VehicleProperties {
  /** Metres that a wheel hangs below its `position` when it bears nothing. Default 0.35. */
  readonly suspensionTravel?: number | undefined;
  /** Bounces a second. At rest, the springs sink g / (2π·frequency)² metres, whatever the mass. Default 1.5. */
  readonly suspensionFrequency?: number | undefined;
  /** 1 just stops it from bouncing. Default 0.5. */
  readonly suspensionDamping?: number | undefined;
  /** Newtons at full throttle, shared by the wheels that drive. Default: 5 for each kilogram. */
  readonly engineForce?: number | undefined;
  /** Newtons at full brake, shared by all wheels as they share the weight. Default: 8 for each kilogram. */
  readonly brakeForce?: number | undefined;
  /** Metres a second. The engine's force fades over the last tenth. Default 40. */
  readonly topSpeed?: number | undefined;
  /** Radians at full steering. Default 0.6. */
  readonly maxSteering?: number | undefined;
  /** Grip is the geometric mean of this and the ground's friction, so 1 on default ground. Default 2. */
  readonly tireFriction?: number | undefined;
  /** The share of its load with which a rolling wheel holds back. Default 0.015. */
  readonly rollingResistance?: number | undefined;
}

/** Each stays as it is until it is set again. Values beyond their range are clamped. */
export interface VehicleControls {
  /** From -1 for reverse to 1. */
  readonly throttle?: number | undefined;
  /** From -1 for left to 1 for right. */
  readonly steering?: number | undefined;
  /** From 0 to 1. */
  readonly brake?: number | undefined;
  /** Locks the rear wheels. */
  readonly handbrake?: boolean | undefined;
}

export type Tuning = { readonly [Key in keyof VehicleProperties]-?: number };
export type Controls = { readonly [Key in keyof VehicleControls]-?: NonNullable<VehicleControls[Key]> };

/** In the engine's own axes. */
export interface Wheel {
  readonly position: Vec3;
  readonly radius: number;
  readonly steers: boolean;
  readonly drives: boolean;
}

export const TUNING_NAMES = [
  'suspensionTravel',
  'suspensionFrequency',
  'suspensionDamping',
  'engineForce',
  'brakeForce',
  'topSpeed',
  'maxSteering',
  'tireFriction',
  'rollingResistance',
] as const;
export const CONTROL_NAMES = ['throttle', 'steering', 'brake', 'handbrake'] as const;
export const RELEASED: Controls = { throttle: 0, steering: 0, brake: 0, handbrake: false };
const MAX_WHEELS = 64;

export function parseTuning(
  operation: string,
  changes: VehicleProperties,
  mass: number,
  base?: Tuning,
): Tuning {
  const read = (name: keyof Tuning, standard: number, min: number, max?: number): number =>
    parseScalar(operation, name, changes[name] ?? base?.[name] ?? standard, min, max);
  return {
    suspensionTravel: read('suspensionTravel', 0.35, 0),
    suspensionFrequency: read('suspensionFrequency', 1.5, 2 ** -7, 1000),
    suspensionDamping: read('suspensionDamping', 0.5, 0, 100),
    engineForce: read('engineForce', Math.min(5 * mass, MAX_LOAD), 0, MAX_LOAD),
    brakeForce: read('brakeForce', Math.min(8 * mass, MAX_LOAD), 0, MAX_LOAD),
    topSpeed: read('topSpeed', 40, 2 ** -7),
    maxSteering: read('maxSteering', 0.6, 0, 1.5),
    tireFriction: read('tireFriction', 2, 0, 1000),
    rollingResistance: read('rollingResistance', 0.015, 0, 1),
  };
}

export function parseControls(operation: string, changes: VehicleControls, base: Controls): Controls {
  const read = (name: 'throttle' | 'steering' | 'brake', min: number): number =>
    Math.max(min, Math.min(1, parseScalar(operation, name, changes[name] ?? base[name])));
  return {
    throttle: read('throttle', -1),
    steering: read('steering', -1),
    brake: read('brake', 0),
    handbrake: requireBoolean(operation, 'handbrake', changes.handbrake ?? base.handbrake),
  };
}

export function parseWheels(operation: string, space: Space, value: unknown): Wheel[] {
  const list = requireArray(operation, 'wheels', value) as readonly WheelOptions[];
  if (list.length < 1 || list.length > MAX_WHEELS)
    throw invalidArgument(operation, `a vehicle has from 1 to ${MAX_WHEELS} wheels, not ${list.length}.`);
  return Array.from(list, (wheel, i) => {
    const name = `wheels[${i}]`;
    const {
      radius = 0.35,
      drives = true,
      steers,
    } = requireOptions(operation, wheel, ['position', 'radius', 'steers', 'drives'], name);
    const position = space.parseVector(operation, `${name}.position`, wheel.position);
    if (space.isPlanar && steers) throw invalidArgument(operation, `${name} cannot steer in 2D.`);
    return {
      position,
      radius: parseScalar(operation, `${name}.radius`, radius, 2 ** -10),
      steers: requireBoolean(operation, `${name}.steers`, steers ?? (!space.isPlanar && position.z > 0)),
      drives: requireBoolean(operation, `${name}.drives`, drives),
    };
  });
}

/** Under the corners of a body with these bounds, with their hubs a little above its floor. */
export function cornerWheels({ isPlanar }: Space, centre: Vec3, half: Vec3): object[] {
  if (isPlanar)
    return [1, -1].map((end) => ({
      position: { x: centre.x + 0.65 * end * half.x, y: centre.z - half.z + 0.2 },
    }));
  return [1, -1].flatMap((end) =>
    [1, -1].map((side) => ({
      position: {
        x: centre.x + side * half.x,
        y: centre.y - half.y + 0.2,
        z: centre.z + 0.65 * end * half.z,
      },
      steers: end > 0,
    })),
  );
}
