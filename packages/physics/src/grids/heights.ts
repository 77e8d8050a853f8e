// A height field's samples, as the kernel's `height-field.ts` reads them.

import { invalidArgument, requireNumber, show } from '@orrery/runtime/engine';
import { HEIGHT_STEPS } from '../state/codes.js';

/** Metres: what fits into 31 bits. */
const MAX_HEIGHT = 16000;

/** Whole metres between which all heights lie. Edits only ever widen it. */
export type HeightRange = readonly [low: number, high: number];

export const samplesOf = (cells: Uint8Array): Int32Array => new Int32Array(cells.buffer);
export const heightOf = (sample: number): number => (sample >> 1) / HEIGHT_STEPS;

/** As samples without holes. */
export function parseHeights(operation: string, value: unknown, count: number): Int32Array {
  const list = value as ArrayLike<number>;
  if (typeof value !== 'object' || list?.length !== count) {
    throw invalidArgument(
      operation,
      `heights must be an array of ${count} numbers, but is ${show(value)} of length ${list?.length}.`,
    );
  }
  const samples = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const height = list[i]!;
    if (typeof height !== 'number' || !(Math.abs(height) <= MAX_HEIGHT))
      requireNumber(operation, `heights[${i}]`, height, -MAX_HEIGHT, MAX_HEIGHT);
    samples[i] = 2 * Math.round(height * HEIGHT_STEPS);
  }
  return samples;
}

export function widenRange([low, high]: HeightRange, samples: Int32Array): HeightRange {
  const least = heightOf(samples.reduce((a, b) => Math.min(a, b)));
  const most = heightOf(samples.reduce((a, b) => Math.max(a, b)));
  return [Math.min(low, Math.floor(least)) + 0, Math.max(high, Math.ceil(most)) + 0];
}

export function parseRange(operation: string, value: unknown): HeightRange {
  const low = requireNumber(operation, 'heightRange[0]', (value as number[])?.[0], -MAX_HEIGHT, MAX_HEIGHT);
  return [low, requireNumber(operation, 'heightRange[1]', (value as number[])[1], low, MAX_HEIGHT)];
}
