import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { root } from '@orrery/launcher/workspace';

/**
 * Where commands run.
 * @typedef {object} Place
 * @property {string} cwd
 * @property {NodeJS.ProcessEnv} env
 */

// What npm, pnpm, Turborepo and Vitest tell a script about the checkout in which it runs.
const INHERITED =
  /^(npm_(package_|lifecycle_|command|execpath|config_(local_prefix|loglevel|user_agent))|pnpm_|INIT_CWD|NODE_(PATH|ENV)|TURBO_HASH|VITEST|GIT_(DIR|INDEX_FILE|WORK_TREE))/i;

/**
 * The environment of a user who has npm, and neither pnpm nor this checkout.
 * @returns {NodeJS.ProcessEnv}
 */
export function strangersEnv() {
  const { PATH = '', TURBO_CACHE_DIR = join(root, '.turbo/cache') } = process.env;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    PATH: PATH.split(delimiter)
      .filter((folder) => !folder.includes('node_modules'))
      .join(delimiter),
    // Copies of the repository reuse each build whose inputs are the same.
    TURBO_CACHE_DIR,
    NO_COLOR: '1',
  };
}

/**
 * Starts a line of shell in a process group of its own, so that `stop` reaches what it starts.
 * @param {Place} place
 * @param {string} line
 * @returns {{ output: { stdout: string, stderr: string }, ended: Promise<number | null>, stop(): Promise<unknown> }}
 */
export function start({ cwd, env }, line, { isServer = true } = {}) {
  const child = spawn('sh', ['-ec', line], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: isServer,
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of /** @type {const} */ (['stdout', 'stderr'])) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const ended = once(child, 'close').then(([status]) => status);
  const stop = () => {
    if (child.pid && child.exitCode === null) process.kill(-child.pid);
    return ended;
  };
  return { output, ended, stop };
}

/**
 * Runs a line of shell as a user would type it.
 * @param {Place} place
 * @param {string} line
 * @returns {Promise<string>} Its stdout. If it fails, the error holds all that it printed.
 */
export async function sh(place, line) {
  const { output, ended } = start(place, line, { isServer: false });
  const status = await ended;
  if (status === 0) return output.stdout;
  throw new Error(`"${line}" ended with ${status} in ${place.cwd}\n${output.stdout}${output.stderr}`);
}

/**
 * One word of shell, whatever `text` holds.
 * @param {string} text
 * @returns {string}
 */
export function quote(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * An empty folder outside the checkout, where Node can find none of its packages.
 * @returns {{ folder: string, remove(): void }} `ORRERY_KEEP=1` keeps it for inspection.
 */
export function createScratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'orrery-release-')));
  const remove = () => {
    if (process.env.ORRERY_KEEP) console.error(`Kept ${folder}`);
    else rmSync(folder, { recursive: true, force: true });
  };
  return { folder, remove };
}
