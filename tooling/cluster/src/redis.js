import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { aptInstallers, ensureProgram, placesOnPath } from '@orrery/chromium/programs';

/** @returns {Promise<string>} */
function ensureRedis() {
  const { env } = process;
  const places = () => [env.REDIS_SERVER_PATH ?? '', ...placesOnPath(env, ['redis-server', 'valkey-server'])];
  return ensureProgram({
    name: 'Redis',
    find: async () => places().find((path) => existsSync(path)),
    installers: aptInstallers('redis-server'),
    advice: 'The cluster test needs redis-server. Install it, or set REDIS_SERVER_PATH.',
    env,
  });
}

/** @returns {Promise<number>} */
async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/**
 * Starts a Redis of its own on loopback, which keeps nothing on disk.
 * @param {number} [wanted] Default: a free port.
 * @returns {Promise<{ url: string, port: number, kill(): Promise<unknown> }>}
 */
export async function startRedis(wanted) {
  const program = await ensureRedis();
  const port = wanted ?? (await findFreePort());
  const flags = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  const redis = spawn(program, flags, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(redis, 'exit');
  await new Promise((resolve, reject) => {
    createInterface(redis.stdout).on('line', (line) => line.includes('Ready to accept') && resolve(line));
    exited.then(() => reject(new Error(`Redis could not start on port ${port}.`)), reject);
  });
  const kill = () => {
    redis.kill('SIGKILL');
    return exited;
  };
  return { url: `redis://127.0.0.1:${port}`, port, kill };
}
