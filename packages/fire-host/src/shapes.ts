import type { CellAddress, Footprint, Int3 } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import { type ZodType, z } from 'zod';

// The shapes that several services' options and commands share.

function int3Shape(min: number): ZodType<Int3> {
  return z.object({ x: wholeNumber(min), y: wholeNumber(min), z: wholeNumber(min) });
}

export function sizeShape(): ZodType<Int3> {
  return int3Shape(1);
}

export function footprintShape(): ZodType<Footprint> {
  return z.strictObject({ origin: int3Shape(Number.MIN_SAFE_INTEGER), size: sizeShape().optional() });
}

export function cellShape(): ZodType<CellAddress> {
  return z.union([wholeNumber(0), int3Shape(0)], 'expected an index or { x, y, z } in whole numbers from 0');
}

export function keyShape(): ZodType<string> {
  return z
    .string()
    .min(1)
    .refine((key) => key !== '__proto__', 'this name is reserved');
}

export function amountsShape(): ZodType<Record<string, number>> {
  return z.record(keyShape(), z.number().min(0).max(1e12));
}

export function callbackShape<Callback>(): ZodType<Callback> {
  return z.custom<Callback>((value) => typeof value === 'function', 'expected a function');
}

/** For a catalogue, a service or an adapter, which is passed on as it is. */
export function objectWith<T>(methods: readonly string[], description: string): ZodType<T> {
  const hasMethods = (value: unknown): boolean =>
    methods.every((method) => typeof (value as Record<string, unknown>)?.[method] === 'function');
  return z.custom<T>(hasMethods, `expected ${description}`);
}
