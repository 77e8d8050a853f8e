import type { IncomingMessage, Server } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { refuseUpgrade } from './handshake.js';

type Upgrade = (request: IncomingMessage, stream: Duplex, head: Buffer) => void;

// Node gives each WebSocket request to every listener, and two that both answer break the socket, or throw.

/** Takes the requests below `path`, and hides them from other endpoints, which may refuse what is not theirs. */
function takeBelow(server: Server, path: string, upgrade: Upgrade): () => void {
  const { emit } = server;
  let isActive = true;
  const refuseUnwanted: Upgrade = (_request, stream) => {
    if (server.listenerCount('upgrade') === 1) refuseUpgrade(stream, '404 Not Found');
  };
  server.emit = function (this: Server, type: string, ...args: unknown[]): boolean {
    const isOwn = isActive && type === 'upgrade' && (args[0] as IncomingMessage).url?.startsWith(`${path}/`);
    if (isOwn) upgrade(...(args as Parameters<Upgrade>));
    return isOwn || Reflect.apply(emit, this, [type, ...args]);
  } as Server['emit'];
  server.on('upgrade', refuseUnwanted);
  return () => {
    isActive = false;
    server.off('upgrade', refuseUnwanted);
  };
}

/** With no path, the requests that no other endpoint answers at once. */
function takeRest(server: Server, upgrade: Upgrade): () => void {
  let hasWarned = false;
  const listener: Upgrade = (request, stream, head) => {
    if (server.listenerCount('upgrade') === 1) return void upgrade(request, stream, head);
    if (!hasWarned)
      console.warn('startRelay: this server has another WebSocket endpoint. Give the relay a path.');
    hasWarned = true;
    const written = (stream as Socket).bytesWritten;
    stream.on('error', () => stream.destroy());
    setImmediate(() => {
      const isTaken =
        !stream.writable || (stream as Socket).bytesWritten > written || stream.listenerCount('data') > 0;
      if (!isTaken) upgrade(request, stream, head);
    });
  };
  server.prependListener('upgrade', listener);
  return () => server.off('upgrade', listener);
}

/** Returns the function that gives them back. */
export function takeUpgrades(server: Server, path: string, upgrade: Upgrade): () => void {
  return path === '' ? takeRest(server, upgrade) : takeBelow(server, path, upgrade);
}
