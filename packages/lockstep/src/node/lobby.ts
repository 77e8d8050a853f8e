import type { IncomingHttpHeaders } from 'node:http';
import { callIsolated } from '@orrery/runtime/engine';
import { ErrorReporter, reasonOf } from '../match/mistakes.js';
import { isSameSecret } from '../protocol/keys.js';
import { encodeRejection, type Greeting, Rejection, readGreeting } from '../protocol/messages.js';
import { type Authenticate, type Identity, identify } from '../room/admission.js';
import { matchGone } from '../room/founding.js';
import type { RoomOptions } from '../room/options.js';
import { Room } from '../room/room.js';
import type { Connection, Message, Receiver } from '../transports/transport.js';
import type { AddressLimits } from './addresses.js';
import { driveRoom } from './drive-room.js';
import { requireRoomToken } from './tokens.js';

/** What a relay knows of a connection. */
export interface RelayContext {
  readonly room: string;
  /** Behind a trusted proxy, that of the proxy's client. */
  readonly address: string;
  readonly headers: IncomingHttpHeaders;
}

/** What may differ between the rooms of one server. */
export type RoomConfiguration = Pick<
  RoomOptions,
  'seed' | 'gameOptions' | 'save' | 'maxPlayers' | 'maxSpectators'
>;

interface LobbyOptions {
  readonly room: RoomOptions;
  readonly secret: string | undefined;
  readonly maxRooms: number;
  readonly addresses: AddressLimits;
  readonly authenticate: Authenticate<RelayContext> | undefined;
  readonly configureRoom: ((name: string) => RoomConfiguration | Promise<RoomConfiguration>) | undefined;
  readonly onRoomOpen: ((room: Room, name: string) => void) | undefined;
  readonly onRoomClose: ((room: Room, name: string, error: unknown) => void) | undefined;
}

interface Opener {
  readonly password: string | undefined;
  /** Gives the room back to the account of the address that opened it. */
  release(): void;
}

/** A relay's rooms. One opens when its first client has been let in, and closes when nobody is left. */
export class Lobby {
  readonly rooms: Map<string, Room> = new Map();
  readonly #options: LobbyOptions;
  readonly #openers = new Map<string, Opener>();
  readonly #errors = new ErrorReporter();
  #isClosed = false;

  constructor(options: LobbyOptions) {
    this.#options = options;
  }

  /** Hands a connection and its first message to a room, once the host's hooks have answered. */
  enter(context: RelayContext, connection: Connection, first: Message): Receiver {
    let receiver: Receiver | undefined;
    let hasEnded = false;
    const handOver = (room: Room, identity: Identity | undefined): void => {
      if (hasEnded) return;
      receiver = room.accept(connection, identity);
      receiver.receive(first);
    };
    this.#admit(context, readGreeting(first), handOver).catch((error) => {
      if (!(error instanceof Rejection)) console.error(error);
      const rejection =
        error instanceof Rejection ? error : new Rejection('faulted', 'the room could not be opened.');
      connection.send(encodeRejection(rejection));
      connection.close();
    });
    const close = (): void => {
      hasEnded = true;
      receiver?.close();
    };
    return {
      receive(message) {
        if (receiver) return receiver.receive(message);
        // Before its answer, a client can only be leaving.
        close();
        connection.close();
      },
      close,
    };
  }

  closeEmptyRooms(): void {
    for (const [name, room] of this.rooms) if (room.isDisposed || room.isEmpty) this.#closeRoom(name, room);
  }

  close(): void {
    this.#isClosed = true;
    for (const [name, room] of this.rooms) this.#closeRoom(name, room);
  }

  #find(name: string): Room | undefined {
    const room = this.rooms.get(name);
    if (room?.isDisposed || room?.isEmpty) this.#closeRoom(name, room);
    return this.rooms.get(name);
  }

  /** `handOver` is called in the same turn in which the room is found, so that it cannot have closed. */
  async #admit(
    context: RelayContext,
    greeting: Greeting,
    handOver: (room: Room, identity?: Identity) => void,
  ): Promise<void> {
    const { secret, authenticate, configureRoom, addresses } = this.#options;
    const { room: name, address } = context;
    const { token = '', seatKey } = greeting[2];
    const isReturning = this.#find(name)?.hasSeat(seatKey) ?? false;
    if (secret !== undefined) requireRoomToken(secret, name, token, isReturning);
    const identity = isReturning
      ? undefined
      : await identify(authenticate, greeting[2], context, this.#errors);
    if (!this.#find(name)) {
      if (this.#options.room.game && greeting[0] === 'hello' && greeting[2].match) throw matchGone();
      const release = addresses.take('room', address);
      if (!release)
        throw new Rejection('limit-exceeded', 'this address has opened too many rooms. Try later.');
      // Where nothing else checks tokens, the first player's becomes the room's password.
      const opener = { password: (secret === undefined && !authenticate && token) || undefined, release };
      try {
        const configuration = await configureRoom?.(name);
        if (!this.#find(name)) this.#openRoom(name, opener, configuration);
      } finally {
        if (this.#openers.get(name) !== opener) release();
      }
    }
    const { password } = this.#openers.get(name)!;
    if (password !== undefined && !isSameSecret(password, token))
      throw new Rejection('wrong-token', 'the room needs another token.');
    handOver(this.rooms.get(name)!, identity);
  }

  #openRoom(name: string, opener: Opener, configuration: RoomConfiguration | undefined): void {
    const { maxRooms, onRoomOpen } = this.#options;
    if (this.#isClosed) throw new Rejection('room-closed', 'the relay has closed.');
    if (this.rooms.size >= maxRooms)
      throw new Rejection('limit-exceeded', `the relay has ${maxRooms} rooms open, its limit.`);
    // The lobby has asked the host's hook already, and passes its answer on as the connection's context.
    const authenticate: Authenticate = ({ context }) => {
      const { data } = (context ?? {}) as Partial<Identity>;
      return typeof data === 'boolean' ? undefined : data;
    };
    const room = new Room({ ...this.#options.room, ...configuration, authenticate });
    try {
      onRoomOpen?.(room, name);
    } catch (error) {
      this.#closeRoom(name, room, error);
      throw new Rejection('faulted', `the room could not be opened: ${reasonOf(error)}`);
    }
    this.rooms.set(name, room);
    this.#openers.set(name, opener);
    driveRoom(room, { onError: (error) => this.#closeRoom(name, room, error) });
  }

  #closeRoom(name: string, room: Room, error?: unknown): void {
    const { onRoomClose } = this.#options;
    this.rooms.delete(name);
    this.#openers.get(name)?.release();
    this.#openers.delete(name);
    room.dispose();
    if (onRoomClose) callIsolated(() => onRoomClose(room, name, error));
    else if (error !== undefined) console.error(`Orrery: the room ${name} has closed on an error.`, error);
  }
}
