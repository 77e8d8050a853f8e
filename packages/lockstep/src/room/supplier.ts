import { encodeSave } from '@orrery/serialization';
import type { Entry } from '../match/frames.js';
import { badMessage, Rejection } from '../protocol/messages.js';
import { Inflow } from '../protocol/pieces.js';
import type { Check } from './referee.js';
import type { Errand, Seat } from './seat.js';

/** A peer has this long to begin, and must then keep up this rate, before another is asked. */
const ERRAND_SECONDS = 3;
const ERRAND_BYTES_A_SECOND = 64 * 1024;
/** Or a peer could announce a huge one, and drip it for minutes. A late one is still used if it comes first. */
const MAX_ERRAND_SECONDS = 10;

/** A compressed checkpoint of a settled check. */
export interface Snapshot {
  readonly tickCount: number;
  readonly hash: string;
  readonly held: readonly Entry[];
  readonly bytes: Uint8Array;
  readonly supplier: Seat | undefined;
}

function isOverdue({ seconds, inflow, isTooLarge }: Errand): boolean {
  if (isTooLarge || seconds > MAX_ERRAND_SECONDS) return true;
  return seconds > ERRAND_SECONDS + (inflow?.receivedBytes ?? 0) / ERRAND_BYTES_A_SECOND;
}

/** Gets checkpoints, from the authority or else from a peer, and keeps the last for whoever needs one next. */
export class Supplier {
  readonly #seats: readonly Seat[];
  readonly #maxBytes: number;
  #latest: Snapshot | undefined;

  constructor(seats: readonly Seat[], maxBytes: number) {
    this.#seats = seats;
    this.#maxBytes = maxBytes;
  }

  /** A snapshot that is not before `fromTick`. If there is none yet, one has been asked for. */
  get(fromTick: number, base: Check | undefined): Snapshot | undefined {
    if (this.#latest && this.#latest.tickCount >= fromTick) return this.#latest;
    if (!base?.hash) return undefined;
    const { tickCount, hash, held, checkpoint } = base;
    if (checkpoint) {
      this.#latest = { tickCount, hash, held, bytes: encodeSave(checkpoint), supplier: undefined };
      return this.#latest;
    }
    if (this.#seats.some(({ errand }) => errand && !isOverdue(errand))) return undefined;
    const [peer] = this.#seats
      .filter((seat) => seat.isPlaying && !seat.errand && seat.agreedTick >= tickCount)
      .sort((a, b) => a.failures - b.failures);
    if (!peer) return undefined;
    peer.errand = { tickCount, hash, held, seconds: 0 };
    peer.link!.tell(['supply', tickCount, this.#maxBytes]);
    return undefined;
  }

  beginUpload({ errand }: Seat, bytes: number): void {
    if (!errand || errand.inflow) throw badMessage('a checkpoint that nobody asked for');
    if (bytes > this.#maxBytes) errand.isTooLarge = true;
    else errand.inflow = new Inflow(bytes);
  }

  /** Once every peer has found the world too large: what to tell those who wait. A later one is asked for afresh. */
  takeRefusal(): Rejection | undefined {
    const playing = this.#seats.filter((seat) => seat.isPlaying);
    if (playing.length === 0 || !playing.every(({ errand }) => errand?.isTooLarge)) return undefined;
    for (const seat of playing) seat.errand = undefined;
    const reason = `the world's checkpoint is larger than ${this.#maxBytes} bytes, the room's limit.`;
    return new Rejection('limit-exceeded', reason);
  }

  addPiece(seat: Seat, piece: Uint8Array): void {
    if (!seat.errand?.inflow) throw badMessage('a checkpoint that nobody asked for');
    const { tickCount, hash, held, inflow } = seat.errand;
    const bytes = inflow.add(piece);
    if (!bytes) return;
    seat.errand = undefined;
    if (tickCount >= (this.#latest?.tickCount ?? 0))
      this.#latest = { tickCount, hash, held, bytes, supplier: seat };
  }

  /** A client could not use what a peer supplied. Either may be at fault, so that peer only goes to the back. */
  distrust(supplier: Seat): void {
    supplier.failures++;
    if (this.#latest?.supplier === supplier) this.#latest = undefined;
  }

  update(seconds: number, oldestTick: number): void {
    if (this.#latest && this.#latest.tickCount < oldestTick) this.#latest = undefined;
    for (const seat of this.#seats) {
      if (!seat.errand || isOverdue(seat.errand)) continue;
      seat.errand.seconds += seconds;
      if (isOverdue(seat.errand)) seat.failures++;
    }
  }
}
