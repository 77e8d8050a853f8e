import type { LockstepClient } from '@orrery/lockstep';

/** What a tab keeps across a reload, to be the same crew member afterwards. */
interface Ticket {
  readonly seatKey: string;
  readonly matchId: string | undefined;
  readonly joinedTickCount: number | undefined;
}

/** This tab's place in one room. Storage that the browser refuses only costs the seat at a reload. */
export class SeatMemory {
  readonly #key: string;
  #ticket: Ticket | undefined;

  constructor(room: string) {
    this.#key = `breach:${room}`;
    try {
      this.#ticket = JSON.parse(sessionStorage.getItem(this.#key) ?? 'null') ?? undefined;
    } catch {
      this.#ticket = undefined;
    }
  }

  /** For the client. With `matchId`, it is told if that match is gone, and is not put into another. */
  get options(): { readonly seatKey?: string | undefined; readonly matchId?: string | undefined } {
    return { seatKey: this.#ticket?.seatKey, matchId: this.#ticket?.matchId };
  }

  /** Call when the client begins to play. Returns whether the room has given its earlier seat up. */
  note({ seatKey, matchId, joinedTickCount }: LockstepClient): boolean {
    const isNewSeat = this.#ticket !== undefined && this.#ticket.joinedTickCount !== joinedTickCount;
    this.#save({ seatKey, matchId, joinedTickCount });
    return isNewSeat;
  }

  forget(): void {
    this.#save(undefined);
  }

  #save(ticket: Ticket | undefined): void {
    this.#ticket = ticket;
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(ticket ?? null));
    } catch {
      // See above.
    }
  }
}
