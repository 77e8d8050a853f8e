import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @type {string} */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/**
 * @param {string} path
 * @returns {any}
 */
export function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}

/**
 * The absolute path of every workspace package.
 * @param {string} [workspace]
 * @returns {string[]}
 */
export function packageFolders(workspace = root) {
  return ['packages', 'apps', 'tooling']
    .map((group) => join(workspace, group))
    .filter((group) => existsSync(group))
    .flatMap((group) => readdirSync(group).map((name) => join(group, name)))
    .filter((folder) => existsSync(join(folder, 'package.json')));
}

/**
 * @param {string} folder
 * @returns {string}
 */
export function testReportOf(folder) {
  return join(folder, '.cache/test-report.json');
}

/**
 * @typedef {object} EntryPoint
 * @property {string} specifier Such as `@orrery/serialization/fs`.
 * @property {string} code The absolute path of its module.
 * @property {string} types The absolute path of its declarations.
 * @property {boolean} isInternal It serves sibling packages, and promises nothing to users.
 * @property {boolean} isNodeOnly
 */

/**
 * @typedef {object} PublishedPackage
 * @property {string} name Such as `@orrery/maths`.
 * @property {string} shortName Such as `maths`.
 * @property {string} folder
 * @property {Record<string, any>} manifest
 * @property {EntryPoint[]} entryPoints
 */

/**
 * Every package that a release publishes.
 * @param {string} [workspace]
 * @returns {PublishedPackage[]}
 */
export function publishedPackages(workspace = root) {
  return packageFolders(workspace).flatMap((folder) => {
    const manifest = readJson(join(folder, 'package.json'));
    if (manifest.private) return [];
    const entryPoints = Object.entries(manifest.exports ?? {})
      .filter(([, target]) => target.types)
      .map(([subpath, target]) => ({
        specifier: `${manifest.name}${subpath.slice(1)}`,
        code: join(folder, target.default),
        types: join(folder, target.types),
        isInternal: subpath.endsWith('/internal'),
        isNodeOnly: /^\.\/dist\/(fs|node)\b/.test(target.default),
      }));
    return [{ name: manifest.name, shortName: basename(folder), folder, manifest, entryPoints }];
  });
}
