import { matchMaker } from '@colyseus/core';
import { type Authenticate, Room, type RoomOptions } from '@orrery/lockstep';
import { readSettings } from '@orrery/lockstep/internal';

import type { Place } from '../wire.js';
import type { HostSettings } from './room-options.js';

/** Running a log again may take longer than a lease usually is. */
const RESUMING_LEASES = 3;

/** What a room keeps across processes, besides its match. */
export interface Listing {
  readonly maxPlayers: number;
  readonly maxSpectators: number;
  readonly isPrivate?: boolean;
  readonly isLocked?: boolean;
  readonly metadata?: unknown;
}

export interface Opened {
  readonly room: Room;
  readonly listing: Listing;
}

/** Begins and resumes the matches of one room class in this process, up to its limit. */
export class MatchOpener {
  readonly #settings: HostSettings;
  readonly #rooms = new Set<Room>();
  /** One match is resumed at a time, so that none loses its new lease while it waits for the others. */
  #resuming: Promise<unknown> = Promise.resolve();

  constructor(settings: HostSettings) {
    this.#settings = settings;
  }

  get #isFull(): boolean {
    return this.#rooms.size >= this.#settings.maxRooms;
  }

  async begin(
    name: string,
    clientOptions: Record<string, unknown>,
    authenticate: Authenticate,
  ): Promise<Opened> {
    const { options, lockstep, maxRooms } = this.#settings;
    const configuration = this.#isFull ? undefined : await options.configureRoom?.(name, clientOptions);
    if (this.#isFull) throw new Error(`the server has ${maxRooms} rooms open, its limit`);
    const all: RoomOptions = { ...lockstep, ...configuration, authenticate };
    const { maxPlayers, maxSpectators } = readSettings('configureRoom', all);
    return this.#count({ room: new Room(all), listing: { maxPlayers, maxSpectators } });
  }

  /** The match, or else what to tell the client who wants it. */
  resume(matchId: string, owner: string, authenticate: Authenticate): Promise<Opened | Place> {
    const resumed = this.#resuming.then(() => this.#resume(matchId, owner, authenticate));
    this.#resuming = resumed.catch(() => undefined);
    return resumed;
  }

  forget(room: Room): void {
    this.#rooms.delete(room);
  }

  async #resume(matchId: string, owner: string, authenticate: Authenticate): Promise<Opened | Place> {
    const { options, lockstep, leaseSeconds } = this.#settings;
    const { store } = options;
    const lease = { matchId, owner, seconds: RESUMING_LEASES * leaseSeconds };
    if (!/^[0-9a-f]{32}$/.test(matchId)) return { is: 'gone' };
    if (!store) {
      const [listed] = await matchMaker.query({ matchId } as never);
      return listed ? { is: 'elsewhere', roomId: listed.roomId } : { is: 'gone' };
    }
    // A full process asks with a lease that ends at once, since it can only point the way.
    const isFull = this.#isFull;
    const claim = await store.claim({ ...lease, seconds: isFull ? 0 : lease.seconds });
    if (claim.status !== 'claimed')
      return claim.status === 'held' ? { is: 'elsewhere', roomId: claim.owner } : { is: 'gone' };
    if (isFull) return { is: 'unavailable' };
    try {
      const stored: Partial<Listing> = JSON.parse(claim.listing);
      const { maxPlayers, maxSpectators } = { ...readSettings('Room', lockstep), ...stored };
      const room = await Room.resume({ ...lockstep, maxPlayers, maxSpectators, authenticate }, claim);
      return this.#count({ room, listing: { ...stored, maxPlayers, maxSpectators } });
    } catch (error) {
      console.error(`Orrery: match ${matchId} could not be resumed.`, error);
      // It stays in the store, for a process with the release that saved it.
      await store.write({ ...lease, seconds: 0 }, { log: '', listing: claim.listing });
      return { is: 'gone' };
    }
  }

  #count(opened: Opened): Opened {
    this.#rooms.add(opened.room);
    return opened;
  }
}
