import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startRelay } from '@orrery/lockstep/node';
import { game } from '../rules/game.js';

interface SiteOptions {
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
  readonly seed: number;
  /** The built page. */
  readonly folder: URL;
}

const FILES = [
  ['/', 'index.html', 'text/html'],
  ['/main.js', 'main.js', 'text/javascript'],
  ['/style.css', 'style.css', 'text/css'],
] as const;

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:";
const MAX_PLAYERS = 4;

/** Serves the page and the game's relay on one port, and returns the page's address. */
export async function startSite({ host, port, seed, folder }: SiteOptions): Promise<string> {
  const files = new Map<string, { type: string; body: Buffer }>();
  for (const [path, name, type] of FILES)
    files.set(path, { type, body: await readFile(new URL(name, folder)) });
  const server = createServer((request, response) => {
    const file = files.get(request.url?.split('?')[0] ?? '');
    response.writeHead(file ? 200 : 404, {
      'Content-Type': `${file?.type ?? 'text/plain'}; charset=utf-8`,
      'Content-Security-Policy': POLICY,
      'Cache-Control': 'no-cache',
    });
    response.end(file?.body ?? 'Not found');
  });
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, host, resolve));
  const { origin } = new URL(
    `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
  );
  // The relay lets in pages from loopback by itself. Any other page must come from this very address.
  const origins = ['127.0.0.1', 'localhost', '::1'].includes(host) ? undefined : [origin];
  await startRelay({ game, server, seed, maxPlayers: MAX_PLAYERS, reconnectSeconds: 20, origins });
  return `${origin}/`;
}
