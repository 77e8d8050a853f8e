import { execFileSync } from 'node:child_process';

/**
 * What git prints, or undefined if it fails, as it does for a file or a commit that is not there.
 * @param {string} workspace
 * @param {string[]} args
 * @returns {string | undefined}
 */
export function git(workspace, ...args) {
  try {
    return execFileSync('git', args, { cwd: workspace, encoding: 'utf8', stdio: 'pipe' });
  } catch {
    return undefined;
  }
}

/**
 * The commits that added or changed one of these files, the newest first.
 * @param {string} workspace
 * @param {string} pathspec
 * @returns {string[]}
 */
export function commitsOf(workspace, pathspec) {
  return git(workspace, 'log', '--format=%H', '--diff-filter=AM', '--', pathspec)?.match(/\w+/g) ?? [];
}
