import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { startRelay } from '@orrery/lockstep/node';
import sirv from 'sirv';
import { game } from '../rules/game.js';

interface SiteOptions {
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
  readonly seed: number;
  /** The built page. */
  readonly folder: URL;
}

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:";
const MAX_PLAYERS = 4;

/** Serves the page and the game's relay on one port, and returns the page's address. */
export async function startSite({ host, port, seed, folder }: SiteOptions): Promise<string> {
  const setHeaders = (response: ServerResponse): unknown =>
    response.setHeader('Content-Security-Policy', POLICY);
  const server = createServer(sirv(fileURLToPath(folder), { etag: true, maxAge: 0, setHeaders }));
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, host, resolve));
  const { origin } = new URL(
    `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
  );
  // The relay lets in pages from loopback by itself. Any other page must come from this very address.
  const origins = ['127.0.0.1', 'localhost', '::1'].includes(host) ? undefined : [origin];
  await startRelay({ game, server, seed, maxPlayers: MAX_PLAYERS, reconnectSeconds: 20, origins });
  return `${origin}/`;
}
