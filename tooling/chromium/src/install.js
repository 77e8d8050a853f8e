import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { findChromium } from './find.js';
import { aptInstallers, ensureProgram } from './programs.js';

/** @typedef {import('./programs.js').Installer} Installer */

/** @returns {Installer[]} */
function usualInstallers() {
  const playwright = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
  const download = [[process.execPath, join(playwright, 'cli.js'), 'install', '--no-shell', 'chromium']];
  return [...aptInstallers('chromium'), download];
}

/**
 * Finds Chromium, and installs it if there is none.
 * @param {{ env?: NodeJS.ProcessEnv, installers?: Installer[], find?: typeof findChromium }} [options]
 * @returns {Promise<import('./find.js').Chromium>}
 */
export function ensureChromium({
  env = process.env,
  installers = usualInstallers(),
  find = findChromium,
} = {}) {
  const advice = 'The tests need Chromium with its SwiftShader. Install it, or set CHROMIUM_PATH.';
  return ensureProgram({ name: 'Chromium', find: () => find(env), installers, advice, env });
}
