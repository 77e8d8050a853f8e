import { formatHash, Hasher } from '@orrery/maths';
import { invalidArgument, OrreryError, requireArray, requireSchema } from '@orrery/runtime/engine';
import { findJsonExcess } from '@orrery/runtime/text';
import * as z from 'zod/mini';
import { readJson, wholeNumber } from '../validate.js';
import { type ColumnName, columnNames, columnTypeOf } from './columns.js';
import { FireField, requireFireField } from './field.js';

const FORMAT = 'orrery-fire-fixture';
const MAX_TEXT_LENGTH = 64 * 2 ** 20;

function toRuns(values: Uint16Array | Uint32Array): [number, number][] {
  const runs: [number, number][] = [];
  for (const value of values) {
    const last = runs[runs.length - 1];
    if (last?.[1] === value) last[0]++;
    else runs.push([1, value]);
  }
  return runs;
}

function fillFromRuns(field: FireField, name: ColumnName, given: unknown): void {
  const maxWord = -1 >>> (32 - 8 * columnTypeOf(name).BYTES_PER_ELEMENT);
  const run = z.tuple([wholeNumber(1), wholeNumber(0, maxWord)]);
  const runs = requireArray('FireFixture.parse', `fixture.${name}`, given) as [number, number][];
  // One at a time, because zod would copy millions of runs, or describe millions of mistakes.
  for (const [index, each] of runs.entries())
    requireSchema('FireFixture.parse', `fixture.${name}[${index}]`, each, run);
  const total = runs.reduce((sum, [count]) => sum + count, 0);
  if (total !== field[name].length) {
    const problem = `describes ${total} cells, but the grid has ${field[name].length}.`;
    throw invalidArgument('FireFixture.parse', problem, `fixture.${name}`);
  }
  let start = 0;
  for (const [count, word] of runs) {
    field[name].fill(word, start, start + count);
    start += count;
  }
}

/** A field as JSON text, for tests and bug reports. Each column is a list of `[count, word]` runs. */
export const FireFixture = {
  /** 16 hexadecimal digits that depend on every word of the field. */
  hash(field: FireField): string {
    const { size } = requireFireField('FireFixture.hash', field);
    const hasher = new Hasher().number(size.x).number(size.y).number(size.z);
    for (const name of columnNames) hasher.array(field[name]);
    return formatHash(hasher.digest());
  },

  stringify(field: FireField): string {
    const { size } = requireFireField('FireFixture.stringify', field);
    const entries = [
      ...Object.entries({ format: FORMAT, version: 1, size, hash: FireFixture.hash(field) }),
      ...columnNames.map((name) => [name, toRuns(field[name])]),
    ];
    const text = `{\n${entries.map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`).join(',\n')}\n}\n`;
    if (text.length <= MAX_TEXT_LENGTH && !findJsonExcess(text)) return text;
    const problem = 'the field has too many runs to be read back as JSON. Save a checkpoint of it.';
    throw new OrreryError('limit-exceeded', 'FireFixture.stringify', problem);
  },

  /** Takes the text, a file's bytes or parsed data. The hash is checked if there is one. */
  parse(source: unknown): FireField {
    const operation = 'FireFixture.parse';
    const shape = z.looseObject({
      format: z.literal(FORMAT),
      version: z.literal(1, 'this release reads version 1'),
      size: z.strictObject({ x: z.int(), y: z.int(), z: z.int() }),
      hash: z.optional(z.string()),
    });
    const fixture = requireSchema(operation, 'fixture', readJson(operation, source, MAX_TEXT_LENGTH), shape);
    const field = FireField.create(fixture.size);
    for (const name of columnNames) fillFromRuns(field, name, fixture[name]);
    if (fixture.hash === undefined || fixture.hash === FireFixture.hash(field)) return field;
    const problem = 'the cells do not match the hash. If you edited the fixture, remove its "hash".';
    throw invalidArgument(operation, problem);
  },
};
