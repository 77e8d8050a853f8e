import { Client, type Room as ColyseusRoom, ErrorCode } from '@colyseus/sdk';
import type { Connection, Message, Receiver, Transport } from '@orrery/lockstep';
import { encodeRejection, matchGone, Rejection, readGreeting } from '@orrery/lockstep/internal';
import { invalidArgument, requireChoice, requireName, requireOptions, show } from '@orrery/runtime/engine';
import { DEFAULT_ROOM_NAME, PIECE, PLACE, type Place, TEXT, type Ticket } from './wire.js';

const operation = 'createColyseusTransport';
const methods = ['joinOrCreate', 'join', 'create'] as const;

export interface ColyseusTransportOptions {
  /** The name under which the server has defined the room. Default `game`, which is that of `orrery serve`. */
  readonly name?: string | undefined;
  /** Colyseus's way of finding a room. Default `joinOrCreate`. */
  readonly method?: (typeof methods)[number] | undefined;
  /** Colyseus's options, for `filterBy`, `onAuth` and `configureRoom`. */
  readonly options?: Readonly<Record<string, unknown>> | undefined;
  /** Joins this match, wherever it runs, in place of matchmaking. It is a client's `matchId`. */
  readonly matchId?: string | undefined;
  /** Joins this room of a Colyseus room list, in place of matchmaking. */
  readonly roomId?: string | undefined;
}

/** A `Client` of `@colyseus/sdk`, whose own declarations not every compiler setting accepts. */
export interface ColyseusClient {
  joinById(roomId: string, options?: unknown): Promise<unknown>;
}

interface Visit {
  readonly room: ColyseusRoom;
  readonly place: Place;
}

/** Waits for a room's first message. */
async function visit(joining: Promise<ColyseusRoom>): Promise<Visit> {
  const room = await joining;
  // The lockstep client reconnects by itself, and not always to this process.
  room.reconnection.enabled = false;
  const place = await new Promise<Place>((resolve, reject) => {
    room.onMessage(PLACE, resolve);
    room.onLeave(() => reject(new Error('the connection ended')));
  });
  if (place.is !== 'here') room.connection.close();
  return { room, place };
}

function rejectionOf(error: unknown): Rejection {
  if (error instanceof Rejection) return error;
  const { code, message = 'the connection failed' } = (error ?? {}) as { code?: unknown; message?: string };
  const reason = `${message.replace(/\.$/, '')}.`;
  if (code === ErrorCode.AUTH_FAILED || code === 401) return new Rejection('unauthorized', reason);
  const missing: unknown[] = [
    ErrorCode.MATCHMAKE_NO_HANDLER,
    ErrorCode.MATCHMAKE_INVALID_CRITERIA,
    ErrorCode.MATCHMAKE_INVALID_ROOM_ID,
  ];
  return missing.includes(code)
    ? new Rejection('unknown-room', reason)
    : new Rejection('disconnected', reason, false);
}

/** Finds a match by Colyseus's matchmaking once, and from then on follows it from process to process. */
class MatchFinder {
  readonly #options: ColyseusTransportOptions;
  #matchId: string | undefined;
  #roomId: string | undefined;

  constructor(options: ColyseusTransportOptions) {
    this.#options = options;
    this.#matchId = options.matchId;
    this.#roomId = options.roomId;
  }

  async find(client: Client, ticket: Ticket): Promise<ColyseusRoom> {
    const { name = DEFAULT_ROOM_NAME, method = 'joinOrCreate', options } = this.#options;
    const [matchId, roomId] = [this.#matchId, this.#roomId];
    const direct = { ...options, orrery: { ...ticket, isDirect: true, matchId } };
    const joinById = (id: string): Promise<Visit> => visit(client.joinById(id, direct));
    let found: Visit | undefined;
    if (matchId === undefined) {
      found = await (roomId === undefined
        ? visit(client[method](name, { ...options, orrery: ticket }))
        : joinById(roomId));
    } else {
      // If its room does not answer, a new one resumes the match from the store, or says who has done so.
      found = roomId === undefined ? undefined : await joinById(roomId).catch(() => undefined);
      found ??= await visit(client.create(name, direct));
      const { place } = found;
      this.#roomId = place.is === 'elsewhere' ? place.roomId : undefined;
      if (this.#roomId !== undefined && this.#roomId !== roomId)
        found = await joinById(this.#roomId).catch(() => undefined);
    }
    if (found?.place.is === 'gone') throw matchGone();
    if (found?.place.is !== 'here') throw new Error('the match is moving to another server');
    [this.#matchId, this.#roomId] = [found.place.matchId, found.room.roomId];
    return found.room;
  }
}

function connect(receiver: Receiver, find: (greeting: Message) => Promise<ColyseusRoom>): Connection {
  let room: ColyseusRoom | undefined;
  let isClosed = false;
  const unsent: Message[] = [];
  const open = (found: ColyseusRoom): void => {
    room = found;
    found.onMessage(TEXT, (text: string) => receiver.receive(text));
    found.onMessage(PIECE, (piece: Uint8Array) => receiver.receive(piece));
    found.onLeave(() => receiver.close());
    // A client that has given up meanwhile may have a newer connection, whose seat this greeting would take.
    if (!isClosed || unsent.length > 1) for (const message of unsent) found.send(TEXT, message);
    if (isClosed) found.connection.close();
  };
  const fail = (error: unknown): void => {
    receiver.receive(encodeRejection(rejectionOf(error)));
    receiver.close();
  };
  return {
    send(message) {
      if (room) room.send(TEXT, message);
      else if (unsent.push(message) === 1) find(message).then(open, fail);
    },
    close() {
      isClosed = true;
      room?.connection.close();
    },
  };
}

function requireAddress(url: unknown): string {
  if (typeof url === 'string' && /^(ws|http)s?:\/\//i.test(url) && URL.canParse(url)) return url;
  throw invalidArgument(
    operation,
    `${show(url)} is not the address of a server, such as "ws://localhost:2567".`,
  );
}

/**
 * One client's way to a match on Colyseus. `server` is an address, several that are tried in turn, or a `Client` of
 * Colyseus's SDK. With an address, the lockstep client's `token` is also Colyseus's.
 */
export function createColyseusTransport(
  server: string | readonly string[] | ColyseusClient,
  options: ColyseusTransportOptions = {},
): Transport {
  requireOptions(operation, options, ['name', 'method', 'options', 'matchId', 'roomId']);
  if (options.method !== undefined) requireChoice(operation, 'method', options.method, methods);
  for (const key of ['name', 'matchId', 'roomId'] as const)
    if (options[key] !== undefined) requireName(operation, key, options[key]);
  const own = typeof (server as Client)?.joinById === 'function' ? (server as Client) : undefined;
  const urls = own ? [] : [server].flat().map(requireAddress);
  if (!own && urls.length === 0) throw invalidArgument(operation, 'give at least one address.');
  const finder = new MatchFinder(options);
  let attempts = 0;
  return {
    connect: (receiver) =>
      connect(receiver, async (greeting) => {
        const { seatKey, isSpectator, token } = readGreeting(greeting)[2];
        const client = own ?? new Client(urls[attempts++ % urls.length]);
        if (!own && token !== undefined) client.http.authToken = token;
        return finder.find(client, { seatKey, isSpectator });
      }),
  };
}
