import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @type {string} */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/**
 * The absolute path of every workspace package.
 * @returns {string[]}
 */
export function packageFolders() {
  return ['packages', 'apps', 'tooling']
    .map((group) => join(root, group))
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
