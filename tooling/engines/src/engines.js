import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { runInChromium } from '@orrery/chromium';
import { build } from 'esbuild';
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
 * How each engine computes the hashes of the cases whose names hold `only`. Node and Bun load the built packages
 * as they are; the other two cannot resolve package names, and get a bundle of them.
 * @type {Record<string, (only: string) => Promise<unknown>>}
 */
export const engines = {
  async SpiderMonkey(only) {
    const outfile = near('../.cache/shell.js');
    await build({ entryPoints: [near('print.js')], inject: [near('shell-gaps.js')], bundle: true, outfile });
    return readHashes(await ensureSpiderMonkey(), [outfile, only]);
  },
  Chromium: (only) => runInChromium(near('cases/index.js'), only),
  Bun: (only) => readHashes(ensureBun(), ['--no-install', near('print.js'), only]),
  Node: (only) => readHashes(process.execPath, [near('print.js'), only]),
};
