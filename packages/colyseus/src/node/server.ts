import { Console } from 'node:console';
import { setTimeout as sleep } from 'node:timers/promises';
import { LocalDriver, LocalPresence, Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Room, type Simulation } from '@orrery/lockstep';
import { readSettings } from '@orrery/lockstep/internal';
import { listen, urlOf } from '@orrery/lockstep/node/internal';
import {
  invalidArgument,
  OrreryError,
  requireArray,
  requireName,
  requireOptions,
} from '@orrery/runtime/engine';
import { Redis } from 'ioredis';
import { DEFAULT_ROOM_NAME } from '../wire.js';
import { Gateway, type GatewayOptions } from './gateway.js';
import { Metrics } from './metrics.js';
import { createRedisStore } from './redis-store.js';
import { createRoomClass } from './room-class.js';
import { type RoomClassOptions, readHostSettings, roomClassOptionNames } from './room-options.js';

const operation = 'startServer';
/** What Colyseus adds to a message, and more. */
const ENVELOPE_BYTES = 64;
/** If the store is away for longer, the matches go on from what it had, as after a crash. */
const DRAIN_MILLISECONDS = 20_000;

export interface ServerOptions<World extends Simulation = Simulation>
  extends RoomClassOptions<World>,
    GatewayOptions {
  /** Default 0, which takes a free one. */
  readonly port?: number | undefined;
  /** Default `127.0.0.1`. */
  readonly host?: string | undefined;
  /** A `redis://` address. Processes that share it are one cluster, and it is their `store` unless that is given. */
  readonly redis?: string | undefined;
  /** How clients reach this very process, such as `play.example.com/a`. Default, with Redis: where it listens. */
  readonly publicAddress?: string | undefined;
  /** Colyseus's: clients are matched only if these of their options are the same. */
  readonly filterBy?: readonly string[] | undefined;
}

export interface GameServer {
  /** Such as `ws://127.0.0.1:2567`. `/health` and `/metrics` are on the same port. */
  readonly url: string;
  /** The matches in this process, by id. */
  readonly rooms: ReadonlyMap<string, Room>;
  /** Hands every match to the store, for another process to go on with, and stops. With no store, they end. */
  close(): Promise<void>;
}

async function connectToRedis(url: string): Promise<Redis> {
  if (!/^rediss?:\/\//.test(requireName(operation, 'redis', url)) || !URL.canParse(url))
    throw invalidArgument(operation, 'redis must be an address such as "redis://127.0.0.1:6379".');
  // Commands wait while Redis is away. Colyseus does not expect them to fail.
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => 250 });
  let problem: Error | undefined;
  let hasConnected = false;
  redis.on('error', (error) => {
    if (hasConnected && !problem)
      console.error(`Orrery: Redis is away (${error.message}). Matches pause if it stays so.`);
    problem = error;
  });
  redis.on('ready', () => {
    [hasConnected, problem] = [true, undefined];
  });
  await redis.connect().catch((cause: Error) => {
    redis.disconnect();
    // Only the host, since the address may hold a password.
    const text = `cannot reach Redis at ${new URL(url).host}: ${(problem ?? cause).message}.`;
    throw new OrreryError('unreachable', operation, text, { cause });
  });
  return redis;
}

/** Serves one game on Colyseus, as `orrery serve` does. Colyseus allows one server at a time in a process. */
export async function startServer<World extends Simulation>(
  given: ServerOptions<World>,
): Promise<GameServer> {
  const ownNames = [
    'port',
    'host',
    'redis',
    'publicAddress',
    'filterBy',
    'origins',
    'trustedProxies',
    'maxPerAddress',
  ] as const;
  const options = requireOptions(operation, given as unknown as ServerOptions, [
    ...roomClassOptionNames,
    ...ownNames,
  ]);
  const {
    port,
    host,
    redis: redisUrl,
    publicAddress,
    filterBy = [],
    origins,
    trustedProxies,
    maxPerAddress,
    ...own
  } = options;
  const { lockstep } = readHostSettings(operation, own);
  requireArray(operation, 'filterBy', filterBy);
  if (publicAddress !== undefined && !/^[^/\s]+(\/[\w.~-]+)*$/.test(publicAddress))
    throw invalidArgument(
      operation,
      'publicAddress must be like "play.example.com/a", with no ws:// before it.',
    );
  if (redisUrl !== undefined && publicAddress === undefined && ['0.0.0.0', '::'].includes(host ?? ''))
    throw invalidArgument(operation, `no client can reach ${host}. Give the public address of this process.`);
  // A game that cannot start is found now, and not by its first player, unless it may need a room's own options.
  if (!own.configureRoom) new Room(lockstep).dispose();

  const metrics = new Metrics();
  const gateway = new Gateway(operation, { origins, trustedProxies, maxPerAddress }, metrics);
  const redis = redisUrl === undefined ? undefined : await connectToRedis(redisUrl);
  await listen(operation, gateway.server, { port, host }).catch((error) => {
    redis?.disconnect();
    throw error;
  });
  const url = urlOf(gateway.server);
  const maxPayload = readSettings(operation, lockstep).limits.maxMessageBytes + ENVELOPE_BYTES;
  const colyseus = new Server({
    transport: new WebSocketTransport({ noServer: true, maxPayload, pingInterval: 5000 }).attachToServer(
      gateway.inner,
    ),
    presence: redis ? new RedisPresence(redis.duplicate({ lazyConnect: false })) : new LocalPresence(),
    driver: redis ? new RedisDriver(redis) : new LocalDriver(),
    publicAddress: publicAddress ?? (redis && new URL(url).host),
    gracefullyShutdown: false,
    greet: false,
    logger: new Console(process.stderr),
  });
  const roomClass = createRoomClass({
    ...own,
    store: own.store ?? (redis && createRedisStore(redis)),
    onRoomOpen(room, matchId, matchRoom) {
      metrics.add(room, matchId, matchRoom);
      own.onRoomOpen?.(room, matchId, matchRoom);
    },
    onRoomClose(room, matchId, error) {
      metrics.remove(room, matchId);
      if (own.onRoomClose) own.onRoomClose(room, matchId, error);
      else if (error !== undefined) console.error(`Orrery: match ${matchId} has ended on an error.`, error);
    },
  });
  colyseus.define(DEFAULT_ROOM_NAME, roomClass).filterBy([...filterBy] as never[]);
  await colyseus.serverless();
  gateway.status = 'ok';

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    gateway.status = 'draining';
    await Promise.race([
      colyseus.gracefullyShutdown(false),
      sleep(DRAIN_MILLISECONDS, undefined, { ref: false }),
    ]);
    redis?.disconnect();
    gateway.inner.emit('close');
    gateway.server.close();
    gateway.server.closeAllConnections();
  }
  return { url, rooms: metrics.rooms, close: () => (closing ??= close()) };
}
