import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFolders, readJson } from '@orrery/launcher/workspace';
import { commitsOf, git } from './git.js';

/** @typedef {Record<string, string>} Table The hash of each case. */

/** @type {string} */
export const tablePath = 'tooling/engines/hashes.json';

/**
 * @param {string} workspace
 * @returns {Table}
 */
export function readTable(workspace) {
  const path = join(workspace, tablePath);
  return existsSync(path) ? readJson(path) : {};
}

/**
 * Every version of the table that git remembers, the newest first.
 * @param {string} workspace
 * @returns {Table[]}
 */
function committedTables(workspace) {
  return commitsOf(workspace, tablePath).map((commit) =>
    JSON.parse(git(workspace, 'show', `${commit}:${tablePath}`) ?? '{}'),
  );
}

/**
 * The changesets, and the entries of the changelogs that released ones have become.
 * @param {string} workspace
 * @returns {string[]}
 */
function releaseNotes(workspace) {
  const changesets = readdirSync(join(workspace, '.changeset'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => readFileSync(join(workspace, '.changeset', name), 'utf8'))
    // One that names no package reaches no changelog.
    .filter((text) => /^['"]?@orrery\/.*: *(patch|minor|major)\s*$/m.test(text));
  const entries = packageFolders(workspace)
    .map((folder) => join(folder, 'CHANGELOG.md'))
    .filter((path) => existsSync(path))
    .flatMap((path) => readFileSync(path, 'utf8').split(/^- /m));
  return [...changesets, ...entries];
}

/**
 * The rows of `table` that once had another hash, and whose present one no release note announces. A note must
 * quote the hash, so that the note of an earlier change cannot stand for this one.
 * @param {string} workspace
 * @param {Table} table
 * @returns {[name: string, hash: string][]}
 */
export function findUnannounced(workspace, table) {
  const history = committedTables(workspace);
  const notes = releaseNotes(workspace).filter((note) => /results change/i.test(note));
  return Object.entries(table).filter(
    ([name, hash]) =>
      history.some((earlier) => (earlier[name] ?? hash) !== hash) &&
      !notes.some((note) => note.includes(hash)),
  );
}

/**
 * The text of a changeset that announces new hashes. Before 1.0, `minor` is the step that `^` does not cross.
 * @param {{ packages: string[], reason: string, rows: [name: string, hash: string][] }} change
 * @returns {string}
 */
export function draftChangeset({ packages, reason, rows }) {
  const bumps = packages.map((name) => `'${name}': minor\n`).join('');
  const hashes = rows.map(([name, hash]) => `\`${name}\` ${hash}`).join(', ');
  return `---\n${bumps}---\n\nResults change. ${reason}\n\nNew hashes: ${hashes}.\n`;
}
