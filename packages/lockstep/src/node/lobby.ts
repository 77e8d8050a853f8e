import { callIsolated } from '@orrery/runtime/engine';
import { reasonOf } from '../match/frames.js';
import { isSameSecret } from '../protocol/keys.js';
import { badMessage, Rejection, readClientMessage } from '../protocol/messages.js';
import type { RoomOptions } from '../room/options.js';
import { Room } from '../room/room.js';
import type { Connection, Message, Receiver } from '../transports/transport.js';
import type { AddressLimits } from './addresses.js';
import { createRoomToken } from './tokens.js';

interface LobbyOptions {
  readonly room: RoomOptions;
  readonly secret: string | undefined;
  readonly maxRooms: number;
  readonly addresses: AddressLimits;
  readonly onRoomOpen: ((room: Room, name: string) => void) | undefined;
  readonly onRoomClose: ((room: Room, name: string, error: unknown) => void) | undefined;
}

/** A relay's rooms. One opens when its first player has shown a token, and closes when its last seat is given up. */
export class Lobby {
  readonly rooms: Map<string, Room> = new Map();
  readonly #options: LobbyOptions;
  /** Gives a room back to the account of the address that opened it. */
  readonly #releases = new Map<string, () => void>();

  constructor(options: LobbyOptions) {
    this.#options = options;
  }

  /** Hands a connection and its first message to a room, or throws a `Rejection`. */
  enter(name: string, address: string, connection: Connection, first: Message): Receiver {
    const message = typeof first === 'string' ? readClientMessage(first) : undefined;
    if (message?.[0] !== 'hello') throw badMessage('something before the greeting');
    const known = this.rooms.get(name);
    if (known?.isDisposed) this.#closeRoom(name, known);
    const room = this.rooms.get(name) ?? this.#openRoom(name, address, message[2].token);
    const receiver = room.accept(connection);
    receiver.receive(first);
    return receiver;
  }

  update(seconds: number): void {
    for (const [name, room] of this.rooms) {
      try {
        if (room.isDisposed || room.players.length === 0) this.#closeRoom(name, room);
        else room.update(seconds);
      } catch (error) {
        this.#closeRoom(name, room, error);
      }
    }
  }

  close(): void {
    for (const [name, room] of this.rooms) this.#closeRoom(name, room);
  }

  #openRoom(name: string, address: string, given: string | undefined): Room {
    const { secret, maxRooms, addresses, onRoomOpen } = this.#options;
    // Without a secret, the first player's token becomes the room's.
    const token = secret === undefined ? given || undefined : createRoomToken(secret, name);
    if (token !== undefined && !isSameSecret(token, given ?? ''))
      throw new Rejection('wrong-token', 'the room needs another token.');
    if (this.rooms.size >= maxRooms)
      throw new Rejection('limit-exceeded', `the relay has ${maxRooms} rooms open, its limit.`);
    const release = addresses.take('room', address);
    if (!release) throw new Rejection('limit-exceeded', 'this address has opened too many rooms. Try later.');
    let room: Room | undefined;
    try {
      room = new Room({ ...this.#options.room, token });
      onRoomOpen?.(room, name);
    } catch (error) {
      release();
      if (room) this.#closeRoom(name, room, error);
      throw new Rejection('faulted', `the room could not be opened: ${reasonOf(error)}`);
    }
    this.rooms.set(name, room);
    this.#releases.set(name, release);
    return room;
  }

  #closeRoom(name: string, room: Room, error?: unknown): void {
    this.rooms.delete(name);
    this.#releases.get(name)?.();
    this.#releases.delete(name);
    room.dispose();
    callIsolated(() => this.#options.onRoomClose?.(room, name, error));
  }
}
