import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { describeFailure, InputError } from '../failure.js';
import type { Site } from './site.js';

export const DEFAULT_PORT = 5180;

const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy':
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; img-src 'self' data:; frame-ancestors 'none'",
  // These two give the page shared memory, for threaded worlds, and a finer clock.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

const listenProblems: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is in use. Choose another with --port',
  EACCES: 'permission denied. Choose a port from 1024 with --port',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'there is no such host',
};

/** Another site could point a name of its own at this machine, and so read the file through a visitor's browser. */
function isOwnName(header: string | undefined, host: string): boolean {
  const name = (header ?? '')
    .replace(/:\d+$/, '')
    .replace(/^\[(.*)\]$/, '$1')
    .toLowerCase();
  return isIP(name) !== 0 || name === 'localhost' || name === host.toLowerCase();
}

function respond(site: Site, host: string, request: IncomingMessage, response: ServerResponse): void {
  const send = (status: number, body: Uint8Array | string, type = 'text/plain; charset=utf-8'): void =>
    void response.writeHead(status, { ...HEADERS, 'Content-Type': type }).end(body);
  const resource = site.get(request.url!.replace(/\?.*/s, ''));
  try {
    if (!isOwnName(request.headers.host, host))
      send(403, 'Use the address that orrery view printed, or give this name as --host.');
    else if (request.method !== 'GET' && request.method !== 'HEAD')
      send(405, 'Only GET and HEAD are answered.');
    else if (resource) send(200, resource.read(), resource.type);
    else send(404, 'There is nothing here.');
  } catch (error) {
    send(500, describeFailure(error));
  }
}

/** Starts to serve, and returns the address. Without a `port` it takes the default, or any other if that is in use. */
export async function serve(site: Site, host: string, port: number | undefined): Promise<string> {
  const server = createServer((request, response) => respond(site, host, request, response));
  const listen = (on: number): Promise<unknown> => once(server.listen(on, host), 'listening');
  await listen(port ?? DEFAULT_PORT)
    .catch((error) => (port === undefined && error.code === 'EADDRINUSE' ? listen(0) : Promise.reject(error)))
    .catch(({ code, message }) => {
      throw new InputError(
        `cannot listen on ${host}:${port ?? DEFAULT_PORT}: ${listenProblems[code] ?? message}.`,
      );
    });
  const bound = server.address() as AddressInfo;
  const name = ['0.0.0.0', '::'].includes(host) ? 'localhost' : isIP(host) === 6 ? `[${host}]` : host;
  return `http://${name}:${bound.port}/`;
}
