import { invalidArgument } from './invalid-argument.js';
import { rotateLeft, scramble } from './scramble.js';

/** A generator's whole state. It is plain data: keep it in a system's state and it rewinds with the world. */
export type Random = { a: number; b: number; c: number; counter: number };

const WORD_RANGE = 2 ** 32;
const GOLDEN = 0x9e3779b9 | 0;

function requireSeed(operation: string, seed: number): void {
  if (!Number.isSafeInteger(seed))
    throw invalidArgument(operation, `the seed ${seed} must be a whole number.`);
}

/** Seeded random numbers (the sfc32 generator), and counter-based ones that need no state. */
export const Random = {
  /** Generators with one seed and different `stream`s are independent. Both are whole numbers. */
  create(seed: number, stream: number = 0): Random {
    requireSeed('Random.create', seed);
    requireSeed('Random.create', stream);
    const random = {
      a: scramble(seed | 0),
      b: scramble(Math.floor(seed / WORD_RANGE) ^ GOLDEN),
      c: scramble(stream | 0),
      counter: Math.floor(stream / WORD_RANGE) + 1,
    };
    for (let i = 0; i < 12; i++) Random.uint32(random);
    return random;
  },

  uint32(random: Random): number {
    const result = (random.a + random.b + random.counter) | 0;
    random.counter = (random.counter + 1) | 0;
    random.a = random.b ^ (random.b >>> 9);
    random.b = (random.c + (random.c << 3)) | 0;
    random.c = (rotateLeft(random.c, 21) + result) | 0;
    return result >>> 0;
  },

  /** Uniform from `min` up to but excluding `max`, with 53 random bits. */
  float(random: Random, min: number = 0, max: number = 1): number {
    const unit = ((Random.uint32(random) >>> 11) * WORD_RANGE + Random.uint32(random)) / 2 ** 53;
    return min + unit * (max - min);
  },

  /** A whole number from `min` up to but excluding `max`, without bias. The range holds at most 2^32 values. */
  int(random: Random, min: number, max: number): number {
    const range = max - min;
    if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max) || range < 1 || range > WORD_RANGE) {
      throw invalidArgument('Random.int', `${min} to ${max} must be whole numbers from 1 to 2^32 apart.`);
    }
    const fairLimit = WORD_RANGE - (WORD_RANGE % range);
    let word = Random.uint32(random);
    while (word >= fairLimit) word = Random.uint32(random);
    return min + (word % range);
  },

  chance(random: Random, probability: number): boolean {
    return Random.float(random) < probability;
  },

  /** Shuffles in place, and returns `items`. */
  shuffle<T>(random: Random, items: T[]): T[] {
    for (let last = items.length - 1; last > 0; last--) {
      const other = Random.int(random, 0, last + 1);
      [items[last], items[other]] = [items[other]!, items[last]!];
    }
    return items;
  },

  /**
   * The random word that belongs to a seed and up to four counters, such as a tick and a cell, whatever order
   * they are asked for in. Each argument counts by its low 32 bits.
   */
  uint32At(seed: number, a: number, b: number = 0, c: number = 0, d: number = 0): number {
    let word = scramble((seed + GOLDEN) | 0);
    word = scramble(((word ^ a) + GOLDEN) | 0);
    word = scramble(((word ^ b) + GOLDEN) | 0);
    word = scramble(((word ^ c) + GOLDEN) | 0);
    return scramble(((word ^ d) + GOLDEN) | 0) >>> 0;
  },

  /** `uint32At` as a fraction from 0 up to but excluding 1. */
  floatAt(seed: number, a: number, b: number = 0, c: number = 0, d: number = 0): number {
    return Random.uint32At(seed, a, b, c, d) / WORD_RANGE;
  },
};
