import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installDependencies, runQuietly } from './set-up.js';
import { packageFolders, root, testReportOf } from './workspace.js';

const turbo = 'node_modules/turbo/bin/turbo';
const biome = 'node_modules/@biomejs/biome/bin/biome';
const cli = 'apps/cli/dist/bin.js';

/**
 * @param {string} script
 * @param {string[]} args
 * @param {string} [cwd]
 */
function run(script, args, cwd = root) {
  const { status } = spawnSync(process.execPath, [join(root, script), ...args], { cwd, stdio: 'inherit' });
  if (status !== 0) process.exitCode = status ?? 1;
}

/** @param {string} name */
function buildQuietly(name) {
  runQuietly(process.execPath, [turbo, 'run', 'build', `--filter=${name}`, '--output-logs=errors-only']);
}

/** @param {string[]} args */
function runCli(args) {
  // npm moves to the root before it runs a script, but the user's paths are relative to where they typed.
  run(cli, args, process.env.INIT_CWD ?? process.cwd());
}

/** @type {Record<string, (args: string[]) => void>} */
const tasks = {
  start(args) {
    console.error('Building…');
    buildQuietly('@orrery/cli');
    runCli(['run', 'station-breach', '--watch', ...args]);
  },
  viewer(args) {
    console.error('Building…');
    buildQuietly('@orrery/cli');
    runCli(['view', ...args]);
  },
  breach(args) {
    console.error('Building…');
    buildQuietly('@orrery/breach');
    run('apps/breach/dist/serve.js', args);
  },
  orrery(args) {
    if (!existsSync(join(root, cli))) buildQuietly('@orrery/cli');
    runCli(args);
  },
  build: (args) => run(turbo, ['run', 'build', '--output-logs=errors-only', ...args]),
  test(args) {
    for (const folder of packageFolders()) rmSync(testReportOf(folder), { force: true });
    run(turbo, ['run', 'test', '--continue=dependencies-successful', '--concurrency=2', ...args]);
  },
  check() {
    run(biome, ['ci', '--error-on-warnings', '.']);
    run(turbo, ['run', 'typecheck', '--continue=dependencies-successful', '--output-logs=errors-only']);
    run('tooling/checks/src/main.js', []);
  },
  format: (args) => run(biome, ['check', '--write', ...args]),
  bench(args) {
    buildQuietly('@orrery/benchmarks');
    run('tooling/benchmarks/dist/main.js', args);
  },
  changeset: (args) => run('node_modules/@changesets/cli/bin.js', args),
};

const [name = '', ...args] = process.argv.slice(2);
const task = tasks[name];
if (!task) throw new Error(`Unknown task "${name}". The tasks are ${Object.keys(tasks).join(', ')}.`);
installDependencies();
task(args);
