import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const typescriptFolder = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));

/**
 * Runs the compiler on the current folder's tsconfig, and ends the process if it reports errors.
 * @param {string[]} flags
 * @returns {void}
 */
export function runTsc(flags) {
  const { status } = spawnSync(process.execPath, [join(typescriptFolder, 'bin/tsc'), '-p', '.', ...flags], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
}
