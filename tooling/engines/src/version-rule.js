import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitsOf, git } from './git.js';
import { tablePath } from './table.js';

// A replay names the rules under which it was recorded. If results change and no version rises, an old replay
// diverges where it should say "other rules". So each pinned hash is compared with that of every release.

/** @typedef {Record<string, number>} Versions The scene's version, and each kind of member's `rulesVersion`. */

/**
 * @typedef {object} Pins
 * @property {Record<string, string>} hashes By row.
 * @property {Record<string, Versions>} versions By row, or for a package's functions by the package.
 */

/** @type {string} */
export const versionsPath = 'tooling/engines/versions.json';

/** Every version was 1 here. Each later release is a commit that writes a changelog. */
const FIRST_RELEASE = '0498561';

/** Fire needs a GPU, so its hashes stand beside the code that checks them, as `name: 'hash'` or `NAME = 'hash'`. */
export const fireSources = {
  fire: 'tooling/integration/test/fire/sameness.test.ts',
  'fire-probe': 'packages/fire-gpu/src/probe.ts',
};

/**
 * @param {string} workspace
 * @param {string} [commit] Default: the working tree.
 * @returns {Pins}
 */
export function readPins(workspace, commit) {
  /** @param {string} path */
  const read = (path) => {
    if (commit) return git(workspace, 'show', `${commit}:${path}`);
    return existsSync(join(workspace, path)) ? readFileSync(join(workspace, path), 'utf8') : undefined;
  };
  const hashes = JSON.parse(read(tablePath) ?? '{}');
  for (const [group, path] of Object.entries(fireSources)) {
    for (const [, name, hash] of (read(path) ?? '').matchAll(/([\w-]+)'?\s*[:=]\s*'([0-9a-f]{16})'/g))
      hashes[`${group}/${name}`] = hash;
  }
  return { hashes, versions: JSON.parse(read(versionsPath) ?? '{}') };
}

/**
 * @param {string} workspace
 * @returns {string[]} Empty in a copy with no history.
 */
export function findReleases(workspace) {
  const first = git(workspace, 'rev-parse', '--verify', `${FIRST_RELEASE}^{commit}`)?.trim();
  return [...commitsOf(workspace, '*/CHANGELOG.md'), ...(first ? [first] : [])];
}

/**
 * @param {Pins} pins
 * @param {string} row
 * @returns {Versions}
 */
function versionsOf({ versions }, row) {
  return versions[row] ?? versions[row.replace(/\/.*/, '')] ?? {};
}

/**
 * A line for each row whose hash differs from a release's, although none of its versions is higher than there.
 * @param {string} workspace
 * @param {Pins} pins
 * @returns {string[]}
 */
export function findUnraised(workspace, pins) {
  const releases = findReleases(workspace).map((commit) => ({ commit, ...readPins(workspace, commit) }));
  return Object.entries(pins.hashes).flatMap(([row, hash]) => {
    const now = Object.entries(versionsOf(pins, row));
    const release = releases.find((old) => {
      const then = versionsOf(old, row);
      return (
        (old.hashes[row] ?? hash) !== hash && !now.some(([kind, version]) => version > (then[kind] ?? 1))
      );
    });
    if (!release) return [];
    const choices = now.map(([kind, version]) => `${kind} ${version}`).join(', ') || 'none';
    return [
      `${row} has another hash than in release ${release.commit.slice(0, 7)}, and no version rose (pinned: ${choices}).`,
    ];
  });
}

/** @type {string} */
export const raiseAdvice =
  'Raise the rulesVersion of the engine whose results changed, or the version of the scene, and run "npm run update -- hashes". A change to maths or fixed-point raises the rulesVersion of Stack.';
