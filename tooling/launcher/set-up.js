import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { packageFolders, readJson, root } from './workspace.js';

const pinnedPnpm = readJson(join(root, 'package.json')).packageManager;

// Turborepo looks for pnpm on the PATH.
process.env.PATH = `${join(root, '.cache', pinnedPnpm, 'node_modules/.bin')}${delimiter}${process.env.PATH}`;
process.env.TURBO_TELEMETRY_DISABLED = '1';

/**
 * Runs a set-up step, and shows its output only if it fails, so that stdout holds results alone.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {void}
 */
export function runQuietly(command, args, options = {}) {
  const result = spawnSync(command, args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
  if (result.status === 0) return;
  process.stderr.write(`${result.stdout ?? ''}${result.stderr ?? ''}${result.error?.message ?? ''}\n`);
  process.exit(1);
}

/**
 * Installs one npm package into a folder of its own under `.cache`, unless `file` is there.
 * @param {string} spec Such as `pnpm@10.34.9`.
 * @param {string} file A path inside that folder's `node_modules`.
 * @returns {string} The absolute path of `file`.
 */
export function fetchTool(spec, file) {
  const folder = join(root, '.cache', spec);
  const path = join(folder, 'node_modules', file);
  if (existsSync(path)) return path;
  console.error(`Fetching ${spec}…`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }\n');
  // An `npm install --global` of this repository hands its flags down through the environment.
  const flags = ['--prefix=.', '--global=false', '--location=project', '--no-audit', '--no-fund'];
  // On Windows npm is a batch file, which only a shell can start.
  runQuietly('npm', ['install', ...flags, spec], { cwd: folder, shell: process.platform === 'win32' });
  return path;
}

/**
 * The script of the pinned pnpm.
 * @returns {string}
 */
export function fetchPnpm() {
  return fetchTool(pinnedPnpm, 'pnpm/bin/pnpm.cjs');
}

function dependencyFingerprint() {
  const hash = createHash('sha256');
  const manifests = [root, ...packageFolders()].map((folder) => join(folder, 'package.json'));
  for (const file of [join(root, 'pnpm-lock.yaml'), join(root, 'pnpm-workspace.yaml'), ...manifests]) {
    if (existsSync(file)) hash.update(readFileSync(file));
  }
  return hash.digest('hex');
}

/**
 * Installs the pinned pnpm and the workspace's dependencies, unless they are current.
 * @returns {void}
 */
export function installDependencies() {
  const pnpm = fetchPnpm();
  const stamp = join(root, 'node_modules/.orrery-installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === dependencyFingerprint()) return;
  console.error('Installing dependencies…');
  runQuietly(process.execPath, [pnpm, 'install', '--config.confirmModulesPurge=false']);
  writeFileSync(stamp, dependencyFingerprint());
}
