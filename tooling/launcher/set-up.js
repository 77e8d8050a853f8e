import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { packageFolders, root } from './workspace.js';

const pinnedPnpm = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).packageManager;
const pnpmFolder = join(root, '.cache', pinnedPnpm);
const pnpmScript = join(pnpmFolder, 'node_modules/pnpm/bin/pnpm.cjs');

// Turborepo looks for pnpm on the PATH.
process.env.PATH = `${join(pnpmFolder, 'node_modules/.bin')}${delimiter}${process.env.PATH}`;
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

function installPnpm() {
  if (existsSync(pnpmScript)) return;
  console.error(`Fetching ${pinnedPnpm}…`);
  mkdirSync(pnpmFolder, { recursive: true });
  writeFileSync(join(pnpmFolder, 'package.json'), '{ "private": true }\n');
  // On Windows npm is a batch file, which only a shell can start.
  runQuietly('npm', ['install', '--prefix=.', '--no-audit', '--no-fund', pinnedPnpm], {
    cwd: pnpmFolder,
    shell: process.platform === 'win32',
  });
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
  installPnpm();
  const stamp = join(root, 'node_modules/.orrery-installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === dependencyFingerprint()) return;
  console.error('Installing dependencies…');
  runQuietly(process.execPath, [pnpmScript, 'install', '--config.confirmModulesPurge=false']);
  writeFileSync(stamp, dependencyFingerprint());
}
