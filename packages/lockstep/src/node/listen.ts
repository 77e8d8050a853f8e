import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { OrreryError, requireInteger, requireName } from '@orrery/runtime/engine';
import { GREETING_SECONDS } from '../room/room.js';

export async function listen(
  operation: string,
  server: Server,
  {
    port = 0,
    host = '127.0.0.1',
  }: { readonly port?: number | undefined; readonly host?: string | undefined },
): Promise<Server> {
  server.headersTimeout = server.requestTimeout = GREETING_SECONDS * 1000;
  server.listen(requireInteger(operation, 'port', port, 0, 65535), requireName(operation, 'host', host));
  await once(server, 'listening').catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === 'EADDRINUSE' ? 'the port is in use. Choose another' : cause.message;
    throw new OrreryError('cannot-listen', operation, `cannot listen on ${host}:${port}: ${reason}.`, {
      cause,
    });
  });
  return server;
}

export function urlOf(server: Server): string {
  const { address = '', family, port } = (server.address() ?? {}) as Partial<AddressInfo>;
  return `ws://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
}
