import type { CellAddress, Footprint, Int3 } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import * as z from 'zod/mini';

// The shapes that several services' options and commands share.

function int3Shape(min: number): z.ZodMiniType<Int3> {
  return z.object({ x: wholeNumber(min), y: wholeNumber(min), z: wholeNumber(min) });
}

export function sizeShape(): z.ZodMiniType<Int3> {
  return int3Shape(1);
}

export function footprintShape(): z.ZodMiniType<Footprint> {
  return z.strictObject({ origin: int3Shape(Number.MIN_SAFE_INTEGER), size: z.optional(sizeShape()) });
}

export function cellShape(): z.ZodMiniType<CellAddress> {
  return z.union([wholeNumber(0), int3Shape(0)], 'expected an index or { x, y, z } in whole numbers from 0');
}

export function keyShape(): z.ZodMiniType<string> {
  return z.string().check(
    z.minLength(1),
    z.refine((key) => key !== '__proto__', 'this name is reserved'),
  );
}

export function amountsShape(): z.ZodMiniType<Record<string, number>> {
  return z.record(keyShape(), z.number().check(z.gte(0), z.lte(1e12)));
}

export function callbackShape<Callback>(): z.ZodMiniType<Callback> {
  return z.custom<Callback>((value) => typeof value === 'function', 'expected a function');
}

/** For a catalogue, a service or an adapter, which is passed on as it is. */
export function objectWith<T>(methods: readonly string[], description: string): z.ZodMiniType<T> {
  const hasMethods = (value: unknown): boolean =>
    methods.every((method) => typeof (value as Record<string, unknown>)?.[method] === 'function');
  return z.custom<T>(hasMethods, `expected ${description}`);
}
