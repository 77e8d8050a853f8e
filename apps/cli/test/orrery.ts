import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';

export const bin = fileURLToPath(new URL('../dist/bin.js', import.meta.url));
// Inside the package, so that a game written there finds Orrery's packages.
const cache = fileURLToPath(new URL('../.cache', import.meta.url));

/** A folder of files that lasts for one test, and the command run inside it. */
export function createProject(files = {}) {
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'project-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  const { FORCE_COLOR, NO_COLOR, ...plainEnv } = process.env;
  const orrery = (args, env = {}) =>
    spawnSync(process.execPath, [bin, ...(Array.isArray(args) ? args : args.split(' ').filter(Boolean))], {
      cwd: folder,
      encoding: 'utf8',
      env: { ...plainEnv, ...env },
    });
  function json(args) {
    const { status, stdout, stderr } = orrery([...(Array.isArray(args) ? args : args.split(' ')), '--json']);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return JSON.parse(stdout);
  }
  return { folder, orrery, json };
}
