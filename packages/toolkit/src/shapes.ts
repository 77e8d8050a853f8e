// Schemas for the arguments that operations have in common. Each is a function, so that importing builds none.

import type { Int3 } from '@orrery/maths';
import * as z from 'zod/mini';

type Optional<T> = z.ZodMiniType<T | undefined>;

/** An id, or the `label` of the earlier operation that returned it. */
export type Reference = number | string;

/** In metres. A 2D body's has no `z`. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z?: number | undefined;
}

/** Whole coordinates in a grid. `z` defaults to 0. */
export interface CellPosition {
  readonly x: number;
  readonly y: number;
  readonly z?: number | undefined;
}

export interface MemberTarget {
  /** Default: the first member of the kind that the operation needs. */
  readonly member?: string | undefined;
}

export const name = (): z.ZodMiniType<string> => z.string().check(z.minLength(1), z.maxLength(256));
export const whole = (min: number, max: number = Number.MAX_SAFE_INTEGER): z.ZodMiniType<number> =>
  z.int().check(z.gte(min), z.lte(max));
export const amount = (): z.ZodMiniType<number> => z.number().check(z.gte(0));
export const flag = (): Optional<boolean> => z.optional(z.boolean());
export const member = (): Optional<string> => z.optional(z.string());
export const memberTarget = (): { member: Optional<string> } => ({ member: member() });
export const filePath = (): Optional<string> => z.optional(z.string().check(z.minLength(1)));
export const reference = (): z.ZodMiniType<Reference> =>
  z.union([z.int(), name()], 'expected an id or a label');
export const voxel = (): z.ZodMiniType<CellPosition> =>
  z.strictObject({ x: z.int(), y: z.int(), z: z.optional(z.int()) });
export const point = (): z.ZodMiniType<Point> =>
  z.strictObject({ x: z.number(), y: z.number(), z: z.optional(z.number()) });

/** An object that an engine checks itself. `what` tells an editor where to look. */
export function passedOn(what: string): z.ZodMiniType<never> {
  return z.looseObject({}).check(z.describe(what)) as never;
}

export const toInt3 = ({ x, y, z = 0 }: CellPosition): Int3 => ({ x, y, z });
