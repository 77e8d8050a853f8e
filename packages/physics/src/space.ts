// Inside the engine everything is 3D, and the 2D plane is X/Z. This is where values cross that border.

import { Fixed64 } from '@orrery/fixed-point';
import type { Quat, Vec2, Vec3 } from '@orrery/maths';
import {
  invalidArgument,
  requireChoice,
  requireNumber,
  requireObject,
  wrongValue,
} from '@orrery/runtime/engine';
import { DOMAIN } from './state/codes.js';

export type Dimension = '2d' | '3d';
/** In 2D, `x` is world X and `y` is world Z. Read-only, because writing to a returned one would change nothing. */
export type Vector<D extends Dimension> = D extends '2d' ? Readonly<Vec2> : Readonly<Vec3>;
/** In 2D, radians from `x` towards `y`. */
export type Rotation<D extends Dimension> = D extends '2d' ? number : Readonly<Quat>;
/** An angular velocity or a torque. */
export type Angular<D extends Dimension> = D extends '2d' ? number : Readonly<Vec3>;

/** Checks a number, and snaps it to the grid. */
export function parseScalar(
  operation: string,
  name: string,
  value: unknown,
  min: number = -DOMAIN,
  max: number = DOMAIN,
): number {
  if (typeof value === 'number' && value >= min && value <= max) return Fixed64.snap(value);
  const hint = typeof value === 'bigint' ? ' (convert a Fixed64 with toNumber)' : '';
  // A limit on the grid would print as 0.00009999988358467818.
  const least = Number.isInteger(min) ? min : Number(min.toPrecision(5));
  throw wrongValue(operation, name, `a number from ${least} to ${max}${hint}`, value);
}

function parseComponent(
  operation: string,
  name: string,
  axis: string,
  value: unknown,
  limit: number,
): number {
  // The name is only put together for a refusal.
  if (typeof value === 'number' && Math.abs(value) <= limit) return Fixed64.snap(value);
  return parseScalar(operation, `${name}.${axis}`, value, -limit, limit);
}

/** A rotation as the engine holds it. In 2D, `x` is the angle and the rest is 0. */
export type Turn = Quat;

export interface Space<D extends Dimension = Dimension> {
  readonly dimension: D;
  readonly isPlanar: boolean;
  readonly noTurn: Turn;
  parseVector(operation: string, name: string, value: unknown, limit?: number): Vec3;
  parseAngular(operation: string, name: string, value: unknown, limit?: number): Vec3;
  parseRotation(operation: string, name: string, value: unknown): Turn;
  toVector(x: number, y: number, z: number, out?: Vector<D>): Vector<D>;
  toAngular(value: Vec3): Angular<D>;
  toRotation(turn: Turn): Rotation<D>;
}

/** Leaves one that is already a unit quaternion on the grid as it is, so that reading and writing changes nothing. */
function parseQuat(operation: string, name: string, value: unknown): Quat {
  const given = requireObject(operation, name, value, 'a quaternion { x, y, z, w }');
  let parts = ['x', 'y', 'z', 'w'].map((axis) => requireNumber(operation, `${name}.${axis}`, given[axis]));
  const squaredLength = (): number => parts.reduce((sum, part) => sum + part * part, 0);
  if (Math.abs(squaredLength() - 1) > 2 ** -31) {
    const largest = Math.max(...parts.map(Math.abs));
    parts = largest === 0 ? [0, 0, 0, 1] : parts.map((part) => part / largest);
    const length = Math.sqrt(squaredLength());
    parts = parts.map((part) => part / length);
  }
  const [x, y, z, w] = parts.map(Fixed64.snap) as [number, number, number, number];
  return { x, y, z, w };
}

export const space3D: Space<'3d'> = {
  dimension: '3d',
  isPlanar: false,
  noTurn: { x: 0, y: 0, z: 0, w: 1 },
  parseVector(operation, name, value, limit = DOMAIN) {
    const { x, y, z } = requireObject(operation, name, value, 'a vector { x, y, z }');
    return {
      x: parseComponent(operation, name, 'x', x, limit),
      y: parseComponent(operation, name, 'y', y, limit),
      z: parseComponent(operation, name, 'z', z, limit),
    };
  },
  parseAngular: (operation, name, value, limit) => space3D.parseVector(operation, name, value, limit),
  parseRotation: parseQuat,
  toVector(x, y, z, out?: Vec3) {
    if (!out) return { x, y, z };
    out.x = x;
    out.y = y;
    out.z = z;
    return out;
  },
  toAngular: (value) => value,
  toRotation: (turn) => turn,
};

/** `Fixed64.PI`, which lies just below the true one. */
const HALF_TURN = 13493037704 / 2 ** 32;

/** As the kernel's `wrapAngle`. */
export function wrapAngle(angle: number): number {
  const wrapped = Fixed64.snap(angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI)));
  return wrapped >= HALF_TURN || wrapped < -HALF_TURN ? -HALF_TURN : wrapped;
}

export const space2D: Space<'2d'> = {
  dimension: '2d',
  isPlanar: true,
  noTurn: { x: 0, y: 0, z: 0, w: 0 },
  parseVector(operation, name, value, limit = DOMAIN) {
    const { x, y, z } = requireObject(operation, name, value, 'a vector { x, y }');
    if (z !== undefined && z !== 0)
      throw invalidArgument(operation, 'has a z, but a 2D vector is { x, y }.', name);
    return {
      x: parseComponent(operation, name, 'x', x, limit),
      y: 0,
      z: parseComponent(operation, name, 'y', y, limit),
    };
  },
  // Turning X towards Z is a negative turn about Y.
  parseAngular: (operation, name, value, limit = DOMAIN) => ({
    x: 0,
    y: 0 - parseScalar(operation, name, value, -limit, limit),
    z: 0,
  }),
  parseRotation: (operation, name, value) => ({
    x: wrapAngle(parseScalar(operation, name, value)),
    y: 0,
    z: 0,
    w: 0,
  }),
  toVector(x, _, z, out?: Vec2) {
    if (!out) return { x, y: z };
    out.x = x;
    out.y = z;
    return out;
  },
  toAngular: (value) => 0 - value.y,
  toRotation: (turn) => turn.x,
};

export function spaceOf(isPlanar: boolean): Space {
  return (isPlanar ? space2D : space3D) as Space;
}

export function parseSpace(operation: string, dimension: unknown): Space {
  return spaceOf(requireChoice(operation, 'dimension', dimension, ['2d', '3d']) === '2d');
}

export function snapVector({ x, y, z }: Vec3): Vec3 {
  return { x: Fixed64.snap(x), y: Fixed64.snap(y), z: Fixed64.snap(z) };
}

export function isWithin({ x, y, z }: Vec3, limit: number): boolean {
  return Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= limit;
}

export function present<D extends Dimension>(space: Space<D>, { x, y, z }: Vec3): Vector<D> {
  return space.toVector(x, y, z);
}

/** A mask of 32 layers. Signed or unsigned, so that `~(1 << 3)` works. */
export function parseLayerMask(operation: string, name: string, value: unknown): number {
  if (Number.isInteger(value) && (value as number) >= -(2 ** 31) && (value as number) < 2 ** 32)
    return (value as number) | 0;
  throw wrongValue(operation, name, 'a 32-bit mask such as 1 << layer', value);
}

export function isUnit({ x, y, z, w }: Quat): boolean {
  return Math.abs(x * x + y * y + z * z + w * w - 1) < 1e-6;
}

/** Each component within ±`limit`, on the grid. */
export function clampVector({ x, y, z }: Vec3, limit: number): Vec3 {
  const clamp = (value: number): number => Fixed64.snap(Math.max(-limit, Math.min(limit, value))) + 0;
  return { x: clamp(x), y: clamp(y), z: clamp(z) };
}
