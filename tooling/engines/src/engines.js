import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { runInChromium } from '@orrery/chromium';
import { build } from 'esbuild';
import { ensureArm64SpiderMonkey } from './arm64.js';
import { ensureBun, ensureSpiderMonkey } from './programs.js';

/** @param {string} path */
const near = (path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * @param {string} program
 * @param {string[]} args
 */
async function readHashes(program, args) {
  return JSON.parse((await promisify(execFile)(program, args)).stdout);
}

/**
 * @param {string} name Keeps its bundle apart from that of a shell that runs at the same time.
 * @param {string[]} command
 * @param {string} only
 */
async function runInShell(name, [program = '', ...args], only) {
  const outfile = near(`../.cache/${name}.js`);
  await build({ entryPoints: [near('print.js')], inject: [near('shell-gaps.js')], bundle: true, outfile });
  return readHashes(program, [...args, outfile, only]);
}

export const EMULATED_ARM64 = 'emulated arm64';

/**
 * How each engine computes the hashes of the cases whose names hold `only`. Node and Bun load the built packages
 * as they are; the others cannot resolve package names, and get a bundle of them.
 * @type {Record<string, (only: string) => Promise<unknown>>}
 */
export const engines = {
  SpiderMonkey: async (only) => runInShell('native', [await ensureSpiderMonkey()], only),
  [EMULATED_ARM64]: async (only) => runInShell('arm64', await ensureArm64SpiderMonkey(), only),
  Chromium: (only) => runInChromium(near('cases/index.js'), only),
  Bun: (only) => readHashes(ensureBun(), ['--no-install', near('print.js'), only]),
  Node: (only) => readHashes(process.execPath, [near('print.js'), only]),
};
