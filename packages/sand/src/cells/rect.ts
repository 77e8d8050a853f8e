import { OrreryError, requireInteger, requireObject } from '@orrery/runtime/engine';
import { CHUNK_SHIFT } from './bits.js';

/** In cells. x grows to the right and y downwards. */
export interface SandPoint {
  readonly x: number;
  readonly y: number;
}

/** Whole cells, from its top left corner. */
export interface SandRect extends SandPoint {
  readonly width: number;
  readonly height: number;
}

export type SandLayer = 'foreground' | 'background';

/** Coordinates stay within ±2^29, so that sums of two fit 32 bits. */
const COORDINATE_LIMIT = 536_870_912;
/** The most cells that one edit or read may cover. */
const AREA_LIMIT = 16_777_216;
export const RECT_KEYS = ['x', 'y', 'width', 'height'] as const;
export const WHOLE_WORLD: SandRect = {
  x: -COORDINATE_LIMIT,
  y: -COORDINATE_LIMIT,
  width: 2 * COORDINATE_LIMIT,
  height: 2 * COORDINATE_LIMIT,
};

export function requireCoordinate(operation: string, name: string, value: unknown): number {
  return requireInteger(operation, name, value, -COORDINATE_LIMIT, COORDINATE_LIMIT);
}

/** A checked copy of the rectangle's four keys. */
export function requireRect(operation: string, rect: SandRect, maxArea: number = AREA_LIMIT): SandRect {
  requireObject(operation, 'a rectangle', rect);
  const x = requireCoordinate(operation, 'x', rect.x);
  const y = requireCoordinate(operation, 'y', rect.y);
  const width = requireInteger(operation, 'width', rect.width, 0, COORDINATE_LIMIT - x);
  const height = requireInteger(operation, 'height', rect.height, 0, COORDINATE_LIMIT - y);
  // A sliver counts as a chunk thick, since that is what it loads.
  if (Math.max(width, 64) * Math.max(height, 64) > maxArea) {
    const problem = `${width}×${height} cells is over the limit of ${maxArea}, with each side counted as at least 64. Do it in parts.`;
    throw new OrreryError('limit-exceeded', operation, problem);
  }
  return { x, y, width, height };
}

export function intersect(a: SandRect, b: SandRect): SandRect {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : { x, y, width: 0, height: 0 };
}

export function contains(rect: SandRect, x: number, y: number): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

/** The nearest cell of a rectangle. */
export function clampTo(rect: SandRect, x: number, y: number): SandPoint {
  return {
    x: Math.floor(Math.max(rect.x, Math.min(rect.x + rect.width - 1, x))),
    y: Math.floor(Math.max(rect.y, Math.min(rect.y + rect.height - 1, y))),
  };
}

/** The chunks that a rectangle touches, in chunk coordinates. */
export function chunksOf({ x, y, width, height }: SandRect): SandRect {
  const [left, top] = [x >> CHUNK_SHIFT, y >> CHUNK_SHIFT];
  if (width === 0 || height === 0) return { x: left, y: top, width: 0, height: 0 };
  return {
    x: left,
    y: top,
    width: ((x + width - 1) >> CHUNK_SHIFT) - left + 1,
    height: ((y + height - 1) >> CHUNK_SHIFT) - top + 1,
  };
}

/** A cell's index in its chunk. */
export function indexOf(x: number, y: number): number {
  return ((y & 63) << CHUNK_SHIFT) | (x & 63);
}

/** In reading order. */
export function forEachPoint(rect: SandRect, visit: (x: number, y: number) => void): void {
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    for (let x = rect.x; x < rect.x + rect.width; x++) visit(x, y);
  }
}
