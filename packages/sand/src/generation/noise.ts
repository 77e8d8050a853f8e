import { Random } from '@orrery/maths';
import { requireInteger, requireNumber, requireOptions } from '@orrery/runtime/engine';

export interface SandNoiseOptions {
  readonly seed: number;
  /** The size of the largest features, in cells. */
  readonly scale: number;
  /** Each adds detail of half the size and half the strength. Default 1. */
  readonly octaves?: number;
}

function corner(seed: number, x: number, y: number): number {
  let word = seed ^ Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return (word ^ (word >>> 16)) / 2 ** 31;
}

function valueNoise(seed: number, x: number, y: number): number {
  const left = Math.floor(x);
  const top = Math.floor(y);
  const u = (x - left) * (x - left) * (3 - 2 * (x - left));
  const v = (y - top) * (y - top) * (3 - 2 * (y - top));
  const upper = corner(seed, left, top) * (1 - u) + corner(seed, left + 1, top) * u;
  const lower = corner(seed, left, top + 1) * (1 - u) + corner(seed, left + 1, top + 1) * u;
  return upper * (1 - v) + lower * v;
}

/** Smooth noise from -1 to 1, with the same bits on every machine. */
export function createNoise(options: SandNoiseOptions): (x: number, y?: number) => number {
  requireOptions('createNoise', options, ['seed', 'scale', 'octaves']);
  const seed = requireInteger('createNoise', 'seed', options.seed);
  const scale = requireNumber('createNoise', 'scale', options.scale, 0.001);
  const length = requireInteger('createNoise', 'octaves', options.octaves ?? 1, 1, 16);
  const seeds = Int32Array.from({ length }, (_, i) => Random.uint32At(seed, Math.floor(seed / 2 ** 32), i));
  const total = 2 - 2 / (1 << length);
  return (x, y = 0) => {
    let sum = 0;
    for (let i = 0; i < length; i++) {
      const frequency = (1 << i) / scale;
      // The offset keeps the octaves' lattices from lining up.
      sum += valueNoise(seeds[i]!, x * frequency + 0.37 * i, y * frequency + 0.61 * i) / (1 << i);
    }
    return sum / total;
  };
}
