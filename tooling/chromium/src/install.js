import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import lockfile from 'proper-lockfile';
import { findChromium } from './find.js';

/** @typedef {readonly (readonly string[])[]} Installer Commands to run in order. */

/** @returns {Installer[]} */
function usualInstallers() {
  const playwright = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
  const download = [[process.execPath, join(playwright, 'cli.js'), 'install', '--no-shell', 'chromium']];
  const apt = ['apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=300'];
  const debian = [
    [...apt, 'update'],
    [...apt, 'install', '-y', '--no-install-recommends', 'chromium'],
  ];
  return process.getuid?.() === 0 && existsSync('/etc/debian_version') ? [debian, download] : [download];
}

/**
 * Not synchronous, because the lock must be refreshed meanwhile.
 * @param {readonly string[]} command
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<string>} What went wrong, if anything.
 */
function run([program = '', ...args], env) {
  return new Promise((resolve) => {
    const child = spawn(program, args, {
      env: { ...env, DEBIAN_FRONTEND: 'noninteractive' },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let errors = '';
    child.stderr.on('data', (text) => {
      errors += text;
    });
    child.on('error', (error) => resolve(`${program}: ${error.message}\n`));
    child.on('close', (status) =>
      resolve(status === 0 ? '' : `${program} ${args.join(' ')} failed:\n${errors}\n`),
    );
  });
}

/**
 * Finds Chromium, and installs it if there is none. Processes that ask at once take turns, so only one installs.
 * @param {{ env?: NodeJS.ProcessEnv, installers?: Installer[], find?: typeof findChromium }} [options]
 * @returns {Promise<import('./find.js').Chromium>}
 */
export async function ensureChromium({ env = process.env, installers, find = findChromium } = {}) {
  let found = await find(env);
  if (found) return found;
  const release = await lockfile.lock(join(tmpdir(), `orrery-chromium-${userInfo().uid}`), {
    realpath: false,
    stale: 60_000,
    retries: { retries: 4000, factor: 1, minTimeout: 250 },
  });
  let failures = '';
  try {
    found = await find(env);
    for (const installer of installers ?? usualInstallers()) {
      if (found) break;
      console.error('Installing Chromium…');
      // A failed step is not the end: apt can often install although one of its sources did not update.
      for (const command of installer) failures += await run(command, env);
      found = await find(env);
    }
  } finally {
    await release();
  }
  if (found) return found;
  throw new Error(
    `The tests need Chromium with its SwiftShader. Install it, or set CHROMIUM_PATH.\n${failures}`,
  );
}
