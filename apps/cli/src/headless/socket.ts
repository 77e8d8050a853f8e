import { once } from 'node:events';
import { lstat, rm } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { resolve } from 'node:path';
import { fileError, InputError } from '../failure.js';
import { converse, type Runner } from './protocol.js';

const MAX_CLIENTS = 64;
/** Some systems cut a longer path short, and would listen somewhere else. */
const MAX_PATH_BYTES = 103;

/** A killed server leaves its socket behind. Anything else at the path is left alone. */
async function clearStaleSocket(path: string): Promise<void> {
  const found = await lstat(path).catch(() => undefined);
  if (!found) return;
  if (!found.isSocket()) throw new InputError(`${path} exists and is not a socket. Choose another path.`);
  const probe = connect({ path });
  const code = await once(probe, 'connect').then(
    () => void probe.destroy(),
    (error: NodeJS.ErrnoException) => error.code,
  );
  if (code !== 'ECONNREFUSED') throw new InputError(`${path} is in use. Choose another path.`);
  await rm(path);
}

async function listen(server: Server, given: string): Promise<void> {
  // A bare number would be taken for a port.
  const path = /^\s*\d+\s*$/.test(given) ? resolve(given) : given;
  if (process.platform !== 'win32') {
    if (Buffer.byteLength(path) > MAX_PATH_BYTES)
      throw new InputError(`a socket's path may have at most ${MAX_PATH_BYTES} bytes.`);
    await clearStaleSocket(path);
  }
  // Clients read and write files as this user, so only this user may connect.
  const mask = process.umask(0o177);
  server.listen({ path });
  process.umask(mask);
  await once(server, 'listening').catch((error) => {
    throw fileError('listen at', given, error);
  });
}

/** Serves one project to any number of clients, until one says `exit` or the process is asked to stop. */
export async function serveSocket(runner: Runner, path: string): Promise<void> {
  const clients = new Set<Socket>();
  const stop = (): void => {
    server.close();
    for (const client of clients) client.destroy();
  };
  // Half open, so that a client may send a script, close its side, and still get the replies.
  const server = createServer({ allowHalfOpen: true }, async (client) => {
    clients.add(client);
    client.on('error', () => client.destroy());
    const input = client.iterator({ destroyOnReturn: false });
    const outcome = await converse(runner, input, client).catch(() => undefined);
    clients.delete(client);
    client.end(() => client.destroy());
    if (outcome?.hasExited) stop();
  });
  server.maxConnections = MAX_CLIENTS;
  await listen(server, path);
  console.error(`Listening at ${path}`);
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => {
      stop();
      process.exit();
    });
  }
  await once(server, 'close');
}
