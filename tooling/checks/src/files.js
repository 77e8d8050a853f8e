import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// Paths here are relative to the workspace root and use forward slashes on every system.
const root = fileURLToPath(new URL('../../..', import.meta.url));

/**
 * @param {string} folder
 * @param {boolean} recursive
 * @returns {string[]}
 */
function list(folder, recursive) {
  if (!existsSync(join(root, folder))) return [];
  const names = readdirSync(join(root, folder), { recursive, encoding: 'utf8' });
  return names.map((name) => `${folder}/${name.replaceAll('\\', '/')}`);
}

/** @returns {string[]} */
export function productFolders() {
  return [...list('packages', false), ...list('apps', false)].filter((folder) =>
    existsSync(join(root, folder, 'package.json')),
  );
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
export function sourcesOf(folder) {
  return [...list(`${folder}/src`, true), ...list(`${folder}/kernel`, true)].filter((file) =>
    /\.[jt]sx?$/.test(file),
  );
}

/**
 * @param {string} file
 * @returns {string}
 */
export function readText(file) {
  return readFileSync(join(root, file), 'utf8');
}
