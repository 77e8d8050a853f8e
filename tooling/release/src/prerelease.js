import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { publishedPackages, readJson } from '@orrery/launcher/workspace';
import { sh } from './shell.js';

/** @typedef {import('./shell.js').Place} Place */

/**
 * Throws unless everything that could direct a publication points at `url`.
 * @param {Place} copy
 * @param {string} url
 * @returns {Promise<void>}
 */
export async function requireOnlyRegistry(copy, url) {
  for (const { name, folder, manifest } of publishedPackages(copy.cwd)) {
    const hasOwn = Object.keys(manifest.publishConfig ?? {}).some((key) => key.endsWith('registry'));
    if (hasOwn || existsSync(join(folder, '.npmrc')))
      throw new Error(`${name} may name a registry of its own.`);
  }
  for (const key of ['registry', '@orrery:registry']) {
    const value = (await sh(copy, `npm config get ${key}`)).trim();
    if (value !== url) throw new Error(`npm's ${key} is ${value}, not the test's ${url}.`);
  }
}

/**
 * @param {Place} copy
 * @returns {Promise<void>}
 */
export async function enterPreMode(copy) {
  const state = join(copy.cwd, '.changeset/pre.json');
  if (existsSync(state) && readJson(state).mode === 'pre') await sh(copy, 'npm run changeset -- pre exit');
  await sh(copy, 'npm run changeset -- pre enter next');
}

/**
 * Adds a changeset, then versions and publishes with the commands of `docs/releasing.md`.
 * @param {Place} copy
 * @param {string} url The only registry that it may reach.
 * @param {{ id: string, names: string[] }} change
 * @returns {Promise<void>}
 */
export async function publishChange(copy, url, { id, names }) {
  const bumps = names.map((name) => `'${name}': patch\n`).join('');
  writeFileSync(join(copy.cwd, `.changeset/${id}.md`), `---\n${bumps}---\n\nThe change called ${id}.\n`);
  await sh(copy, 'npm run changeset -- version && git add . && git commit --quiet --message=Version');
  await requireOnlyRegistry(copy, url);
  const workflow = { GITHUB_SERVER_URL: 'https://example.com', GITHUB_REPOSITORY: 'example/orrery' };
  await sh({ ...copy, env: { ...copy.env, ...workflow } }, 'npm run release');
}

/**
 * What a registry says of each package's `next` version.
 * @param {string} url
 * @returns {Promise<Record<string, any>>} Manifests by name, each with the package's `tags`.
 */
export async function fetchNext(url) {
  const entries = publishedPackages().map(async ({ name }) => {
    const { versions = {}, 'dist-tags': tags = {} } = /** @type {any} */ (
      await (await fetch(url + name)).json()
    );
    return [name, { ...versions[tags.next], tags }];
  });
  return Object.fromEntries(await Promise.all(entries));
}
