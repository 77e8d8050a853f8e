import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { publishedPackages, root } from '@orrery/launcher/workspace';
import { build } from 'esbuild';

/**
 * @typedef {object} Footprint
 * @property {string} specifier
 * @property {number} alone Gzipped kB of the entry point's own code.
 * @property {number} whole With all that it imports.
 * @property {string} policy What a content-security policy must allow besides `'self'`, as directives.
 */

/** @type {string} */
export const sizesPage = join(root, 'docs/installing.md');
const TABLE = /^\| Entry point .*\n(\|.*\n)+/m;

/** @type {[sign: RegExp, directive: string][]} */
const NEEDS = [
  // The first bytes of a WebAssembly binary, in base 64.
  [/\bAGFzbQ/, "script-src 'wasm-unsafe-eval'"],
  [/createObjectURL\(.{0,80}text\/javascript/, 'worker-src blob:'],
  [/\btoDataURL\(|data:image\//, 'img-src data:'],
];

/**
 * Everything that an entry point exports, minified.
 * @param {string} entry
 * @param {'bundle' | 'external'} packages
 */
async function minify(entry, packages) {
  const options = { entryPoints: [entry], packages, bundle: true, minify: true, outdir: 'out' };
  const { outputFiles } = await build({ ...options, format: 'esm', write: false });
  return outputFiles.map(({ text }) => text).join('');
}

/** @param {string} code */
const kilobytes = (code) => Math.max(1, Math.round(gzipSync(code, { level: 9 }).length / 1000));

/**
 * Each public entry point that runs in a browser.
 * @returns {Promise<Footprint[]>}
 */
export function measureFootprints() {
  const entries = publishedPackages()
    .flatMap(({ entryPoints }) => entryPoints)
    .filter(({ isInternal, isNodeOnly }) => !isInternal && !isNodeOnly);
  return Promise.all(
    entries.map(async ({ specifier, code }) => {
      const whole = await minify(code, 'bundle');
      const policy = NEEDS.filter(([sign]) => sign.test(whole)).map(([, directive]) => directive);
      return {
        specifier,
        alone: kilobytes(await minify(code, 'external')),
        whole: kilobytes(whole),
        policy: policy.join('; '),
      };
    }),
  );
}

/**
 * @param {string} page
 * @returns {Footprint[]}
 */
export function readFootprints(page) {
  const rows = (TABLE.exec(page)?.[0] ?? '').trim().split('\n').slice(2);
  return rows.map((row) => {
    const [, name = '', alone, whole, policy = ''] = row
      .split('|')
      .map((cell) => cell.replaceAll('`', '').trim());
    return { specifier: `@orrery/${name}`, alone: Number(alone), whole: Number(whole), policy };
  });
}

/**
 * @param {string} page
 * @param {Footprint[]} footprints
 * @returns {string} The page with its table replaced.
 */
export function writeFootprints(page, footprints) {
  const rows = footprints.map(({ specifier, alone, whole, policy }) => {
    return `| \`${specifier.replace('@orrery/', '')}\` | ${alone} | ${whole} | ${policy && `\`${policy}\` `}|\n`;
  });
  const heading =
    '| Entry point | Own kB | With dependencies | The policy must also allow |\n| --- | --: | --: | --- |\n';
  return page.replace(TABLE, () => heading + rows.join(''));
}
