import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { runQuietly } from './set-up.js';
import { root } from './workspace.js';

/** @type {string} */
export const turbo = 'node_modules/turbo/bin/turbo';
/** @type {string} */
export const changeset = 'node_modules/@changesets/cli/bin.js';

/**
 * npm moves to the root before it runs a script, but the user's paths are relative to where they typed.
 * @type {string}
 */
export const typedIn = process.env.INIT_CWD ?? process.cwd();

/**
 * Runs a Node script in view of the user. If it fails, so will this process, once it has finished.
 * @param {string} script
 * @param {string[]} args
 * @param {string} [cwd]
 * @returns {boolean} Whether it succeeded.
 */
export function run(script, args, cwd = root) {
  const { status } = spawnSync(process.execPath, [resolve(root, script), ...args], { cwd, stdio: 'inherit' });
  if (status !== 0) process.exitCode = status ?? 1;
  return status === 0;
}

/**
 * Builds a package and what it needs, or without a name every package.
 * @param {string} [name]
 * @returns {void}
 */
export function buildQuietly(name) {
  const filter = name ? [`--filter=${name}`] : [];
  runQuietly(process.execPath, [turbo, 'run', 'build', ...filter, '--output-logs=errors-only']);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
