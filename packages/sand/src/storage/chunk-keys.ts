import type { SandPoint } from '../cells/rect.js';

/** Unique for chunk coordinates within ±2^24. Near the origin it is a small integer, which maps look up faster. */
export function keyOf(x: number, y: number): number {
  const isNear = x >= -16384 && x < 16384 && y >= -16384 && y < 16384;
  return isNear ? ((y + 16384) << 15) | (x + 16384) : -1 - ((y + 2 ** 24) * 2 ** 25 + x + 2 ** 24);
}

/** A chunk's key in checkpoints and stores. */
export const blockKeyOf = ({ x, y }: SandPoint): string => `chunk ${x},${y}`;

/** The chunk that a block's key names, if it names one. */
export function chunkOfKey(key: string): SandPoint | undefined {
  const match = /^chunk (0|-?[1-9]\d{0,7}),(0|-?[1-9]\d{0,7})$/.exec(key);
  return match ? { x: Number(match[1]), y: Number(match[2]) } : undefined;
}
