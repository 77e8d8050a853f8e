import { availableParallelism, cpus } from 'node:os';
import { Argument, Command } from 'commander';
import type { Row } from './measure.js';
import { suites } from './suites/index.js';

const figure = (value: number | string): string =>
  typeof value === 'number' ? String(Number(value.toPrecision(3))) : value;

function describe({ name, unit, ours, baseline, baselineName, target, details = {} }: Row): string {
  const ratio = ours / baseline;
  const verdict = target === undefined ? '' : ` (target ${target}: ${ratio <= target ? 'met' : 'MISSED'})`;
  return [
    `${name}: ${figure(ours)} ${unit} against ${figure(baseline)} for ${baselineName}, ratio ${figure(ratio)}${verdict}`,
    ...Object.entries(details).map(([label, value]) => `    ${label}: ${figure(value)}`),
  ].join('\n');
}

const program = new Command('npm run bench --')
  .addArgument(new Argument('<suite>').choices(Object.keys(suites)))
  .argument('[rows...]', 'only these rows')
  .option('--json', 'print one JSON object')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();
const [suiteName, wanted] = program.processedArgs as [string, string[]];
const { json } = program.opts<{ json?: boolean }>();

const { suite } = await suites[suiteName]!();
const unknown = wanted.find((name) => !Object.hasOwn(suite, name));
if (unknown) program.error(`There is no row "${unknown}". The rows are ${Object.keys(suite).join(', ')}.`);

const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}`;
if (!json) console.log(machine);
const rows: Row[] = [];
for (const name of wanted.length > 0 ? wanted : Object.keys(suite)) {
  const row = { name, ...(await suite[name]!()) };
  rows.push(row);
  if (!json) console.log(describe(row));
}
if (json) console.log(JSON.stringify({ suite: suiteName, machine, rows }));
