import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { type RelayOptions, startRelay } from '@orrery/lockstep/node';
import sirv from 'sirv';
import { game } from '../rules/game.js';

interface SiteOptions extends Pick<RelayOptions, 'seed' | 'reconnectSeconds' | 'configureRoom'> {
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
  /** The built page. */
  readonly folder: URL;
}

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:";
const MAX_PLAYERS = 4;

/** Serves the page and the game's relay on one port. The relay lets that page in, by whatever name it was reached. */
export async function startSite({
  host,
  port,
  folder,
  ...options
}: SiteOptions): Promise<{ readonly url: string; close(): Promise<void> }> {
  const setHeaders = (response: ServerResponse): unknown =>
    response.setHeader('Content-Security-Policy', POLICY);
  const server = createServer(sirv(fileURLToPath(folder), { etag: true, maxAge: 0, setHeaders }));
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, host, resolve));
  const relay = await startRelay({ ...options, game, server, maxPlayers: MAX_PLAYERS, maxRecordingBytes: 0 });
  // An address that stands for all of this machine's is none that a browser can open.
  const name = ['0.0.0.0', '::'].includes(host) ? 'localhost' : host.includes(':') ? `[${host}]` : host;
  return {
    url: new URL(`http://${name}:${(server.address() as AddressInfo).port}`).href,
    async close() {
      await relay.close();
      server.close().closeAllConnections();
    },
  };
}
