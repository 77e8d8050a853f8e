import type { Int3 } from '@orrery/maths';
import { type Command, InvalidArgumentError } from 'commander';

export interface CommonFlags {
  readonly game?: string;
  readonly json?: boolean;
}

export function addCommonFlags(command: Command): Command {
  return command
    .option('--game <file>', 'a module that exports the result of defineGame')
    .option('--json', 'print one JSON object');
}

export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\s*[-+]?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    const range =
      min === Number.MIN_SAFE_INTEGER
        ? ''
        : max === Number.MAX_SAFE_INTEGER
          ? ` from ${min}`
          : ` from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number${range}.`);
  };
}

export function parsePoint(text: string): Int3 {
  const match = /^(-?\d+),(-?\d+)(?:,(-?\d+))?$/.exec(text.replaceAll(' ', ''));
  if (!match) throw new InvalidArgumentError('Give x,y or x,y,z, such as 94,59.');
  return { x: Number(match[1]), y: Number(match[2]), z: Number(match[3] ?? 0) };
}

export function parseSize(text: string): Int3 {
  const match = /^([1-9]\d*)[x×]([1-9]\d*)(?:[x×]([1-9]\d*))?$/i.exec(text.trim());
  if (!match) throw new InvalidArgumentError('Give WxHxD, each at least 1, such as 16x16x1.');
  return { x: Number(match[1]), y: Number(match[2]), z: Number(match[3] ?? 1) };
}
