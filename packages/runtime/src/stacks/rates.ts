import { invalidArgument } from '../checks/arguments.js';
import { show } from '../errors.js';

/** The lowest rate that every given rate divides, for whole rates; otherwise the highest of them. */
export function commonRate(rates: readonly number[]): number {
  if (!rates.every(Number.isInteger)) return Math.max(...rates);
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  return rates.reduce((common, rate) => (common * rate) / divisor(common, rate), 1);
}

/** How many of the stack's ticks pass for each of a member's. */
export function ticksBetween(stackRate: number, name: string, memberRate: number): number {
  const interval = Math.round(stackRate / memberRate);
  if (interval >= 1 && Math.abs(interval * memberRate - stackRate) < 1e-9) return interval;
  throw invalidArgument(
    'Stack',
    `member ${show(name)} ticks ${memberRate} times a second, which is not a whole fraction of the stack's ${stackRate}. Change either rate.`,
  );
}
