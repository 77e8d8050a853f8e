import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Simulation } from '@orrery/runtime';
import {
  invalidArgument,
  requireFunction,
  requireInteger,
  requireName,
  requireOptions,
  show,
} from '@orrery/runtime/engine';
import { WebSocketServer } from 'ws';
import { Rejection } from '../protocol/messages.js';
import { type RoomOptions, readSettings, roomOptionNames } from '../room/options.js';
import { Room } from '../room/room.js';
import { AddressLimits, createAddressReader } from './addresses.js';
import { createOriginCheck, refuseUpgrade, roomNameOf } from './handshake.js';
import { listen, urlOf } from './listen.js';
import { Lobby, type RelayContext, type RoomConfiguration } from './lobby.js';
import { connectionOf, serve } from './sockets.js';
import { takeUpgrades } from './upgrades.js';

const UPKEEP_MILLISECONDS = 100;

/** Its own, and those of the rooms that it opens. */
export interface RelayOptions extends Omit<RoomOptions<Simulation, RelayContext>, 'token'> {
  /** Default 0, which takes a free one. */
  readonly port?: number | undefined;
  /** Default `127.0.0.1`. */
  readonly host?: string | undefined;
  /** A server of your own, whose WebSocket requests the relay takes in place of listening itself. */
  readonly server?: Server | undefined;
  /** Such as `/rooms`. The relay then takes only the requests below it, and leaves the rest to the server's other endpoints. */
  readonly path?: string | undefined;
  /** The proxies whose `X-Forwarded-For` is believed: addresses, ranges or `loopback`. Default: none. */
  readonly trustedProxies?: readonly string[] | undefined;
  /**
   * The origins of the pages that may connect. `self` is the address by which the relay was reached, and `*` is any.
   * Default: `loopback`, and with `server`, `self` too.
   */
  readonly origins?: readonly string[] | undefined;
  /** With it, a room needs the token from `createRoomToken`. Without it, a room's first player sets the token. */
  readonly secret?: string | undefined;
  /** Default 256. */
  readonly maxRooms?: number | undefined;
  /** Default 4,096. */
  readonly maxConnections?: number | undefined;
  /** The connections that one address may have, and the rooms that it may open. Default 32. */
  readonly maxPerAddress?: number | undefined;
  /** The options of a room that is about to open, such as its map or a save. They win over the relay's. */
  configureRoom?(name: string): RoomConfiguration | Promise<RoomConfiguration>;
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
  'path',
  'trustedProxies',
  'configureRoom',
  'origins',
  'secret',
  'maxRooms',
  'maxConnections',
  'maxPerAddress',
  'onRoomOpen',
  'onRoomClose',
] as const;

function createOwnServer(): Server {
  return createServer((_request, response) => {
    response.writeHead(426, { 'Content-Type': 'text/plain', Upgrade: 'websocket', Connection: 'close' });
    response.end('This is an Orrery relay. Connect to a room with a WebSocket.\n');
  });
}

/** Without a slash at its end. */
function readPath(path: string = ''): string {
  if (typeof path === 'string' && /^(\/[\w.~-]+)*\/?$/.test(path)) return path.replace(/\/$/, '');
  throw invalidArgument(operation, `path must be like "/rooms", but is ${show(path)}.`);
}

/** Serves rooms over WebSocket. The path of a request is the name of its room, which opens on first use. */
export async function startRelay(options: RelayOptions = {}): Promise<Relay> {
  const roomNames = roomOptionNames.filter((name) => name !== 'token');
  const { secret, authenticate, configureRoom, onRoomOpen, onRoomClose } = requireOptions(
    operation,
    options,
    [...ownNames, ...roomNames],
  );
  const roomOptions: RoomOptions = Object.fromEntries(roomNames.map((name) => [name, options[name]]));
  const { limits } = readSettings(operation, roomOptions);
  const isAllowed = createOriginCheck(
    operation,
    options.origins ?? (options.server ? ['loopback', 'self'] : ['loopback']),
  );
  const addressOf = createAddressReader(operation, options.trustedProxies);
  const path = readPath(options.path);
  const maxConnections = requireInteger(operation, 'maxConnections', options.maxConnections ?? 4096, 1);
  const maxPerAddress = requireInteger(operation, 'maxPerAddress', options.maxPerAddress ?? 32, 1);
  const addresses = new AddressLimits(maxPerAddress);
  for (const name of ['configureRoom', 'onRoomOpen', 'onRoomClose'] as const)
    if (options[name] !== undefined) requireFunction(operation, name, options[name]);
  const lobby = new Lobby({
    room: roomOptions,
    secret: secret === undefined ? undefined : requireName(operation, 'secret', secret),
    maxRooms: requireInteger(operation, 'maxRooms', options.maxRooms ?? 256, 1),
    addresses,
    authenticate,
    configureRoom,
    onRoomOpen,
    onRoomClose,
  });
  // A game that cannot start is found now, and not by its first player, unless it may need a room's own options.
  if (!configureRoom) new Room(roomOptions).dispose();
  const server = options.server ?? (await listen(operation, createOwnServer(), options));

  const sockets = new WebSocketServer({ noServer: true, maxPayload: limits.maxMessageBytes });
  const upgrade = (request: IncomingMessage, stream: Duplex, head: Buffer): void => {
    const name = roomNameOf((request.url ?? '').slice(path.length));
    const address = addressOf(request);
    if (!isAllowed(request)) return void refuseUpgrade(stream, '403 Forbidden');
    const release = sockets.clients.size < maxConnections && addresses.take('connection', address);
    if (!release) return void refuseUpgrade(stream, '429 Too Many Requests');
    stream.once('close', release);
    sockets.handleUpgrade(request, stream, head, (socket) => {
      serve(socket, (connection, first) => {
        if (name !== undefined)
          return lobby.enter({ room: name, address, headers: request.headers }, connection, first);
        const reason = 'the address must end in the name of a room: up to 64 letters, digits, "-" and "_".';
        throw new Rejection('unknown-room', reason);
      });
    });
  };
  const giveBackUpgrades = takeUpgrades(server, path, upgrade);

  const timer = setInterval(() => {
    addresses.update(UPKEEP_MILLISECONDS / 1000);
    lobby.closeEmptyRooms();
  }, UPKEEP_MILLISECONDS);

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    clearInterval(timer);
    giveBackUpgrades();
    lobby.close();
    for (const socket of sockets.clients) connectionOf(socket).close();
    await new Promise((resolve) => sockets.close(resolve));
    if (options.server) return;
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }

  return {
    get url() {
      return urlOf(server) + path;
    },
    rooms: lobby.rooms,
    close: () => (closing ??= close()),
  };
}
