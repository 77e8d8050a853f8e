import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@orrery/launcher/workspace';
import { sh, strangersEnv } from './shell.js';

/**
 * A git that needs no identity or key from the user, and runs none of their hooks.
 * @type {NodeJS.ProcessEnv}
 */
export const gitEnv = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'Orrery',
  GIT_AUTHOR_EMAIL: '',
  GIT_COMMITTER_NAME: 'Orrery',
  GIT_COMMITTER_EMAIL: '',
};

/**
 * Makes a repository, with no remote, whose one commit is the working tree as it stands.
 * @param {string} folder
 * @returns {Promise<void>}
 */
export async function copyRepository(folder) {
  const env = strangersEnv();
  const listing = await sh({ cwd: root, env }, 'git ls-files -z --cached --others --exclude-standard');
  for (const file of listing.split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(folder, file));
  }
  await sh(
    { cwd: folder, env: { ...env, ...gitEnv } },
    'git init --initial-branch=main && git add . && git commit --quiet --message=Copy',
  );
}
