#!/usr/bin/env node
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const require = createRequire(import.meta.url);

/**
 * @param {string} script
 * @param {string[]} args
 */
function runScript(script, args) {
  const { status } = spawnSync(process.execPath, [script, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

// Tests load built packages. Turborepo has built them already; `pnpm --filter x test` has not.
if (!process.env.TURBO_HASH) {
  runScript(require.resolve('turbo/bin/turbo'), ['run', 'build', '--output-logs=errors-only']);
}
const ownConfig = resolve('vitest.config.js');
const config = existsSync(ownConfig) ? ownConfig : fileURLToPath(new URL('config.js', import.meta.url));
runScript(join(dirname(require.resolve('vitest/package.json')), 'vitest.mjs'), [
  'run',
  '--root=.',
  `--config=${config}`,
  '--configLoader=native',
  ...process.argv.slice(2),
]);
