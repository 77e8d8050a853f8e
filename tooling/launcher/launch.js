import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pack, prepareCommand, release } from './distribute.js';
import { buildQuietly, changeset, fail, run, turbo, typedIn } from './run.js';
import { installDependencies } from './set-up.js';
import { packageFolders, root, testReportOf } from './workspace.js';

const biome = 'node_modules/@biomejs/biome/bin/biome';
const knip = 'node_modules/knip/bin/knip.js';
const vitest = 'tooling/vitest/src/run-tests.js';
const vitepress = 'tooling/site/node_modules/vitepress/bin/vitepress.js';
const cli = 'apps/cli/dist/bin.js';

/** @param {string[]} args */
function runCli(args) {
  run(cli, args, typedIn);
}

/** What `npm run update` rewrites, and the script that does it. */
const generated = {
  api: ['tooling/api/src/main.js', 'update'],
  sizes: ['tooling/release/src/update-sizes.js'],
  hashes: ['tooling/engines/src/update.js'],
};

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
  'test:engines': (args) => run(vitest, args, join(root, 'tooling/engines')),
  'test:cluster': (args) => run(vitest, args, join(root, 'tooling/cluster')),
  'test:release'(args) {
    buildQuietly();
    run(vitest, args, join(root, 'tooling/release'));
  },
  check() {
    run(biome, ['ci', '--error-on-warnings', '.']);
    run(turbo, ['run', 'typecheck', '--continue=dependencies-successful', '--output-logs=errors-only']);
    run(knip, ['--no-progress', '--no-config-hints']);
    run('tooling/checks/src/main.js', []);
    run('tooling/engines/src/check.js', []);
    run('tooling/api/src/main.js', ['check']);
  },
  update([name, ...args]) {
    const scripts = Object.entries(generated).filter(([key]) => name === undefined || key === name);
    if (scripts.length === 0)
      fail(`There is no "${name}" to update. Name ${Object.keys(generated).join(', ')} or nothing.`);
    buildQuietly();
    for (const [, [script = '', ...flags]] of scripts) run(script, [...flags, ...args]);
    // The table of sizes must pass the formatter's check.
    run(biome, ['format', '--write', 'docs/installing.md']);
  },
  reference() {
    buildQuietly();
    run('tooling/api/src/main.js', ['reference']);
  },
  docs([flag, ...args]) {
    if (flag === '--serve') return void run(vitepress, ['preview', 'tooling/site', ...args]);
    buildQuietly();
    if (run('tooling/api/src/main.js', ['reference'])) run('tooling/site/src/build.js', []);
  },
  format: (args) => run(biome, ['check', '--write', ...args]),
  bench(args) {
    buildQuietly('@orrery/benchmarks');
    run('tooling/benchmarks/dist/main.js', args);
  },
  changeset: (args) =>
    args.join() === 'version' ? run('tooling/release/src/version.js', []) : run(changeset, args),
  pack,
  release,
  prepare: prepareCommand,
};

const [name = '', ...args] = process.argv.slice(2);
const task = tasks[name];
if (!task) throw new Error(`Unknown task "${name}". The tasks are ${Object.keys(tasks).join(', ')}.`);
// pnpm runs `prepare` after each install, this script's own too. Only npm needs it, to install from git.
if (name !== 'prepare' || process.env.npm_config_user_agent?.startsWith('pnpm/') !== true) {
  installDependencies();
  task(args);
}
