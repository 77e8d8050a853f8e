import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import {
  OrreryError,
  requireFunction,
  requireInteger,
  requireName,
  requireOptions,
} from '@orrery/runtime/engine';
import { WebSocketServer } from 'ws';
import { Rejection } from '../protocol/messages.js';
import { type RoomOptions, readSettings, roomOptionNames } from '../room/options.js';
import { GREETING_SECONDS, Room } from '../room/room.js';
import { AddressLimits } from './addresses.js';
import { createOriginCheck, roomNameOf } from './handshake.js';
import { Lobby } from './lobby.js';
import { connectionOf, serve } from './sockets.js';

const UPDATE_MILLISECONDS = 4;

/** Its own, and those of the rooms that it opens. */
export interface RelayOptions extends Omit<RoomOptions, 'token'> {
  /** Default 0, which takes a free one. */
  readonly port?: number | undefined;
  /** Default `127.0.0.1`. */
  readonly host?: string | undefined;
  /** A server of your own, whose WebSocket requests the relay takes in place of listening itself. */
  readonly server?: Server | undefined;
  /** The origins of the pages that may connect, or `*`. Default: pages from loopback. */
  readonly origins?: readonly string[] | undefined;
  /** With it, a room needs the token from `createRoomToken`. Without it, a room's first player sets the token. */
  readonly secret?: string | undefined;
  /** Default 256. */
  readonly maxRooms?: number | undefined;
  /** Default 4,096. */
  readonly maxConnections?: number | undefined;
  /** The connections that one address may have, and the rooms that it may open. Default 32. */
  readonly maxPerAddress?: number | undefined;
  /** Called before the room's first player is seated. */
  onRoomOpen?(room: Room, name: string): void;
  /** `error` is what the game threw, if that closed the room. */
  onRoomClose?(room: Room, name: string, error: unknown): void;
}

export interface Relay {
  /** Such as `ws://127.0.0.1:8787`, once the server listens. A room's address adds `/` and its name. */
  readonly url: string;
  readonly rooms: ReadonlyMap<string, Room>;
  /** Closes every room and connection, and the server unless it is yours. */
  close(): Promise<void>;
}

const operation = 'startRelay';
const ownNames = [
  'port',
  'host',
  'server',
  'origins',
  'secret',
  'maxRooms',
  'maxConnections',
  'maxPerAddress',
  'onRoomOpen',
  'onRoomClose',
] as const;

async function listen(port: number, host: string): Promise<Server> {
  const server = createServer((_request, response) => {
    response.writeHead(426, { 'Content-Type': 'text/plain', Upgrade: 'websocket', Connection: 'close' });
    response.end('This is an Orrery relay. Connect to a room with a WebSocket.\n');
  });
  server.headersTimeout = server.requestTimeout = GREETING_SECONDS * 1000;
  await once(server.listen(port, host), 'listening').catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === 'EADDRINUSE' ? 'the port is in use. Choose another' : cause.message;
    throw new OrreryError('cannot-listen', operation, `cannot listen on ${host}:${port}: ${reason}.`, {
      cause,
    });
  });
  return server;
}

/** Serves rooms over WebSocket. The path of a request is the name of its room, which opens on first use. */
export async function startRelay(options: RelayOptions = {}): Promise<Relay> {
  const roomNames = roomOptionNames.filter((name) => name !== 'token');
  const { secret, onRoomOpen, onRoomClose } = requireOptions(operation, options, [...ownNames, ...roomNames]);
  const roomOptions: RoomOptions = Object.fromEntries(roomNames.map((name) => [name, options[name]]));
  const { limits } = readSettings(operation, roomOptions);
  const isAllowed = createOriginCheck(options.origins);
  const maxConnections = requireInteger(operation, 'maxConnections', options.maxConnections ?? 4096, 1);
  const maxPerAddress = requireInteger(operation, 'maxPerAddress', options.maxPerAddress ?? 32, 1);
  const addresses = new AddressLimits(maxPerAddress);
  for (const name of ['onRoomOpen', 'onRoomClose'] as const)
    if (options[name] !== undefined) requireFunction(operation, name, options[name]);
  const lobby = new Lobby({
    room: roomOptions,
    secret: secret === undefined ? undefined : requireName(operation, 'secret', secret),
    maxRooms: requireInteger(operation, 'maxRooms', options.maxRooms ?? 256, 1),
    addresses,
    onRoomOpen,
    onRoomClose,
  });
  // A game that cannot start is found now, and not by its first player.
  new Room(roomOptions).dispose();
  const port = requireInteger(operation, 'port', options.port ?? 0, 0, 65535);
  const server =
    options.server ?? (await listen(port, requireName(operation, 'host', options.host ?? '127.0.0.1')));

  const sockets = new WebSocketServer({ noServer: true, maxPayload: limits.maxMessageBytes });
  const upgrade = (request: IncomingMessage, stream: Duplex, head: Buffer): void => {
    const name = roomNameOf(request);
    const address = request.socket.remoteAddress ?? '';
    const refuse = (status: string): void => {
      stream.on('error', () => stream.destroy());
      stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
    };
    if (!isAllowed(request.headers.origin)) return void refuse('403 Forbidden');
    const release = sockets.clients.size < maxConnections && addresses.take('connection', address);
    if (!release) return void refuse('429 Too Many Requests');
    stream.once('close', release);
    sockets.handleUpgrade(request, stream, head, (socket) => {
      serve(socket, (connection, first) => {
        if (name !== undefined) return lobby.enter(name, address, connection, first);
        const reason = 'the address must end in the name of a room: up to 64 letters, digits, "-" and "_".';
        throw new Rejection('unknown-room', reason);
      });
    });
  };
  server.on('upgrade', upgrade);

  let updatedAt = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    for (const each of [addresses, lobby]) each.update((now - updatedAt) / 1000);
    updatedAt = now;
  }, UPDATE_MILLISECONDS);

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    clearInterval(timer);
    server.off('upgrade', upgrade);
    lobby.close();
    for (const socket of sockets.clients) connectionOf(socket).close();
    await new Promise((resolve) => sockets.close(resolve));
    if (options.server) return;
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }

  return {
    get url() {
      const { address = '', family, port: bound } = (server.address() ?? {}) as Partial<AddressInfo>;
      return `ws://${family === 'IPv6' ? `[${address}]` : address}:${bound}`;
    },
    rooms: lobby.rooms,
    close: () => (closing ??= close()),
  };
}
