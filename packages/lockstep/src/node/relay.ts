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
} from '@orrery/runtime/internal';
import { type WebSocket, WebSocketServer } from 'ws';
import { encode } from '../protocol/codec.js';
import { Rejection } from '../protocol/messages.js';
import { type RoomOptions, readSettings, roomOptionNames } from '../room/options.js';
import { GREETING_SECONDS, Room } from '../room/room.js';
import type { Connection, Receiver } from '../transports/transport.js';
import { createOriginCheck, roomNameOf } from './door.js';
import { Lobby } from './lobby.js';

const UPDATE_MILLISECONDS = 4;
/** A socket that has not answered one ping by the next is dead. Browsers answer even in hidden tabs. */
const HEARTBEAT_MILLISECONDS = 15_000;
/** How long a client has to take its last messages. */
const FAREWELL_MILLISECONDS = 2000;
/** No client has a reason to send more WebSocket pings and pongs between two heartbeats. */
const MAX_CONTROL_FRAMES = 100;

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

function connectionOf(socket: WebSocket): Connection {
  return {
    send: (message) => socket.send(message),
    close() {
      socket.close();
      setTimeout(() => socket.terminate(), FAREWELL_MILLISECONDS).unref();
    },
    get bufferedBytes() {
      return socket.bufferedAmount;
    },
  };
}

/** Passes a socket's messages to the room that its first one gets it into, and ends it if it goes silent. */
function serve(
  socket: WebSocket,
  enter: (connection: Connection, first: string | Uint8Array) => Receiver,
): void {
  const connection = connectionOf(socket);
  let receiver: Receiver | undefined;
  let isAlive = true;
  let controlFrames = 0;
  const greeting = setTimeout(() => socket.terminate(), GREETING_SECONDS * 1000);
  const heartbeat = setInterval(() => {
    if (isAlive) socket.ping();
    else socket.terminate();
    isAlive = false;
    controlFrames = 0;
  }, HEARTBEAT_MILLISECONDS);
  for (const type of ['ping', 'pong']) {
    socket.on(type, () => {
      isAlive = true;
      if (++controlFrames > MAX_CONTROL_FRAMES) socket.terminate();
    });
  }
  socket.on('message', (data: Buffer, isBinary) => {
    if (socket.readyState !== socket.OPEN) return;
    const message = isBinary ? data : data.toString();
    isAlive = true;
    if (receiver) return receiver.receive(message);
    clearTimeout(greeting);
    try {
      receiver = enter(connection, message);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      connection.send(encode(['close', error.code, error.message, error.isFinal]));
      connection.close();
    }
  });
  // Such as a message over the limit, which `ws` refuses before it has read it.
  socket.on('error', () => connection.close());
  socket.on('close', () => {
    clearTimeout(greeting);
    clearInterval(heartbeat);
    receiver?.close();
  });
}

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
  for (const name of ['onRoomOpen', 'onRoomClose'] as const)
    if (options[name] !== undefined) requireFunction(operation, name, options[name]);
  const lobby = new Lobby({
    room: roomOptions,
    secret: secret === undefined ? undefined : requireName(operation, 'secret', secret),
    maxRooms: requireInteger(operation, 'maxRooms', options.maxRooms ?? 256, 1),
    maxRoomsPerAddress: maxPerAddress,
    onRoomOpen,
    onRoomClose,
  });
  // A game that cannot start is found now, and not by its first player.
  new Room(roomOptions).dispose();
  const port = requireInteger(operation, 'port', options.port ?? 0, 0, 65535);
  const server =
    options.server ?? (await listen(port, requireName(operation, 'host', options.host ?? '127.0.0.1')));

  const sockets = new WebSocketServer({ noServer: true, maxPayload: limits.maxMessageBytes });
  const counts = new Map<string, number>();
  const upgrade = (request: IncomingMessage, stream: Duplex, head: Buffer): void => {
    const name = roomNameOf(request);
    const address = request.socket.remoteAddress ?? '';
    const refuse = (status: string): void => {
      stream.on('error', () => stream.destroy());
      stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
    };
    const count = counts.get(address) ?? 0;
    if (!isAllowed(request.headers.origin)) refuse('403 Forbidden');
    else if (count >= maxPerAddress || sockets.clients.size >= maxConnections)
      refuse('429 Too Many Requests');
    else {
      sockets.handleUpgrade(request, stream, head, (socket) => {
        counts.set(address, count + 1);
        socket.on('close', () => {
          const left = counts.get(address)! - 1;
          if (left > 0) counts.set(address, left);
          else counts.delete(address);
        });
        serve(socket, (connection, first) => {
          if (name !== undefined) return lobby.enter(name, address, connection, first);
          const reason = 'the address must end in the name of a room: up to 64 letters, digits, "-" and "_".';
          throw new Rejection('unknown-room', reason);
        });
      });
    }
  };
  server.on('upgrade', upgrade);

  let updatedAt = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    lobby.update((now - updatedAt) / 1000);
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
