import type { Data } from '@orrery/runtime';
import { type Entry, presenceOf } from '../match/frames.js';
import { isSameSecret } from '../protocol/keys.js';
import { type Hello, Rejection } from '../protocol/messages.js';
import type { Settings } from './options.js';
import { Seat, SPECTATOR } from './seat.js';

export type SeatKey = readonly [player: number, seatedTick: number, key: string];

/** Who has which seat in a match. */
export class Seating {
  /** Players and spectators, in order of seniority. */
  readonly all: Seat[] = [];
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  get players(): Seat[] {
    return this.all.filter((seat) => !seat.isSpectator);
  }

  get keys(): SeatKey[] {
    return this.players.flatMap(({ player, seatedTick, key }) =>
      key === undefined ? [] : [[player, seatedTick, key]],
    );
  }

  find(seatKey: string): Seat | undefined {
    return this.all.find(({ key }) => key !== undefined && isSameSecret(key, seatKey));
  }

  /** A match that a peer has brought knows no keys, so each seat goes to the first who says that it was theirs. */
  claim({ seatKey, match }: Hello): Seat | undefined {
    const seat = this.all.find(
      ({ key, player, seatedTick }) =>
        key === undefined && player === match?.player && seatedTick === match.seatedTick,
    );
    if (seat) seat.key = seatKey;
    return seat;
  }

  add({ seatKey, isSpectator }: Hello, data: Data | undefined, tickCount: number): Seat {
    const { maxPlayers, maxSpectators, limits } = this.#settings;
    const taken = this.players.map(({ player }) => player);
    if (isSpectator && this.all.length - taken.length >= maxSpectators)
      throw new Rejection('room-full', `the room has ${maxSpectators} spectators, its limit.`);
    if (!isSpectator && taken.length >= maxPlayers)
      throw new Rejection('room-full', `all ${maxPlayers} seats of the room are taken.`);
    let player = isSpectator ? SPECTATOR : 0;
    while (taken.includes(player)) player++;
    const seat = new Seat(player, seatKey, tickCount, data, limits);
    this.all.push(seat);
    return seat;
  }

  /** Seats the players that the world has, none of them connected. Of two keys for a seat, the later counts. */
  restore(held: readonly Entry[], keys: readonly SeatKey[]): void {
    for (const entry of held) {
      const [player, sequence] = entry;
      const presence = presenceOf(entry);
      if (!presence) continue;
      const { seatedTick, data } = presence;
      const key = keys.findLast((each) => each[0] === player && each[1] === seatedTick)?.[2];
      this.all.push(
        Object.assign(new Seat(player, key, seatedTick, data, this.#settings.limits), { accepted: sequence }),
      );
    }
    this.all.sort((a, b) => a.seatedTick - b.seatedTick);
  }
}
