import { fork } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitEnv } from './copy.js';
import { sh, strangersEnv } from './shell.js';

/**
 * Starts Verdaccio on loopback. Other people's packages reach it from the registry that npm is set to use.
 * @param {string} folder
 * @returns {Promise<{ url: string, env: NodeJS.ProcessEnv, stop(): void }>} With `env`, npm and pnpm know this
 *   registry alone, and none of the user's credentials.
 */
export async function startRegistry(folder) {
  mkdirSync(folder, { recursive: true });
  const usual = strangersEnv();
  const upstream = (await sh({ cwd: folder, env: usual }, 'npm config get registry')).trim();
  const server = fork(new URL('verdaccio.js', import.meta.url), [folder, upstream], {
    env: usual,
    execArgv: [],
  });
  const port = await new Promise((resolve, reject) => {
    server.once('message', resolve).once('exit', () => reject(new Error('Verdaccio did not start.')));
  });

  const url = `http://127.0.0.1:${port}/`;
  const [user, global] = [join(folder, 'user.npmrc'), join(folder, 'global.npmrc')];
  const settings = [
    `registry=${url}`,
    `@orrery:registry=${url}`,
    // npm publishes only with a token, although this registry asks for none.
    `//127.0.0.1:${port}/:_authToken=anonymous`,
    `cache=${join(folder, 'npm-cache')}`,
    'noproxy=127.0.0.1',
    'audit=false',
    'fund=false',
    'update-notifier=false',
  ];
  writeFileSync(user, settings.join('\n'));
  writeFileSync(global, '');
  const kept = Object.entries(usual).filter(
    ([name]) => !/^(npm_|NODE_AUTH_TOKEN|ACTIONS_ID_TOKEN)/i.test(name),
  );
  const env = {
    ...Object.fromEntries(kept),
    ...gitEnv,
    npm_config_userconfig: user,
    npm_config_globalconfig: global,
    // The environment outranks any .npmrc of a project.
    npm_config_registry: url,
  };
  return { url, env, stop: () => void server.kill() };
}
