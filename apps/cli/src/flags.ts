import type { Int3 } from '@orrery/maths';
import type { OptionDefinition, OptionTable } from '@orrery/toolkit';
import { type Command, InvalidArgumentError, Option } from 'commander';

export interface CommonFlags {
  readonly game?: string;
  readonly json?: boolean;
}

export const GAME_HELP = 'a module that exports the result of defineGame, plugins, or both';

export function addCommonFlags(command: Command): Command {
  return command.option('--game <file>', GAME_HELP).option('--json', 'print one JSON object');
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

function parsePoint(text: string): Int3 {
  const match = /^(-?\d+),(-?\d+)(?:,(-?\d+))?$/.exec(text.replaceAll(' ', ''));
  if (!match) throw new InvalidArgumentError('Give x,y or x,y,z, such as 94,59.');
  return { x: Number(match[1]), y: Number(match[2]), z: Number(match[3] ?? 0) };
}

function parseSize(text: string): Int3 {
  const match = /^([1-9]\d*)[x×]([1-9]\d*)(?:[x×]([1-9]\d*))?$/i.exec(text.trim());
  if (!match) throw new InvalidArgumentError('Give WxHxD, each at least 1, such as 16x16x1.');
  return { x: Number(match[1]), y: Number(match[2]), z: Number(match[3] ?? 1) };
}

function addPoint(text: string, earlier: Int3[] = []): Int3[] {
  return [...earlier, parsePoint(text)];
}

export function addMapping(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.lastIndexOf('=');
  if (at < 1) throw new InvalidArgumentError('Give name=role, such as Hedges=wall.');
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

function anyNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number.');
}

const parsers: Readonly<
  Record<OptionDefinition['type'], ((text: string, earlier: never) => unknown) | undefined>
> = {
  switch: undefined,
  text: undefined,
  whole: wholeNumber(Number.MIN_SAFE_INTEGER),
  number: anyNumber,
  size: parseSize,
  cells: addPoint,
};

/** Adds a plug-in's options as flags. Returns what reads them, by their keys, once the line has been parsed. */
export function addOptions(command: Command, table: OptionTable): () => Record<string, unknown> {
  const attributes = Object.entries(table).map(([key, { type, flag, description }]) => {
    const option = new Option(flag, description);
    const parse = parsers[type];
    command.addOption(parse ? option.argParser(parse as never) : option);
    return [key, option.attributeName()] as const;
  });
  return () =>
    Object.fromEntries(attributes.map(([key, attribute]) => [key, command.getOptionValue(attribute)]));
}
