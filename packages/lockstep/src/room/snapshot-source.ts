import type { Checkpoint } from '@orrery/runtime';
import { encodeDelta } from '../match/deltas.js';
import type { Entry } from '../match/frames.js';
import { badMessage, Rejection } from '../protocol/messages.js';
import { Inflow } from '../protocol/pieces.js';
import type { Check } from './hash-checker.js';
import type { Seat, UploadRequest } from './seat.js';

/** A peer has this long to begin, and must then keep up this rate, before another is asked. */
const UPLOAD_SECONDS = 3;
const UPLOAD_BYTES_A_SECOND = 64 * 1024;
/** Or a peer could announce a huge one, and drip it for minutes. A late one is still used if it comes first. */
const MAX_UPLOAD_SECONDS = 10;

/** A compressed checkpoint of a settled check. */
interface Snapshot {
  readonly tickCount: number;
  readonly hash: string;
  readonly held: readonly Entry[];
  readonly bytes: Uint8Array;
  /** Otherwise it lacks what is as it was in the game's first state. */
  readonly isWhole: boolean;
  readonly uploader: Seat | undefined;
}

function isOverdue({ seconds, inflow, isTooLarge }: UploadRequest): boolean {
  if (isTooLarge || seconds > MAX_UPLOAD_SECONDS) return true;
  return seconds > UPLOAD_SECONDS + (inflow?.receivedBytes ?? 0) / UPLOAD_BYTES_A_SECOND;
}

/** Gets checkpoints, from the authority or else from a peer, and keeps the last for whoever needs one next. */
export class SnapshotSource {
  readonly #seats: readonly Seat[];
  readonly #maxBytes: number;
  readonly #fresh: Checkpoint | undefined;
  #latest: Snapshot | undefined;

  constructor(seats: readonly Seat[], maxBytes: number, fresh: Checkpoint | undefined) {
    this.#fresh = fresh;
    this.#seats = seats;
    this.#maxBytes = maxBytes;
  }

  /** A snapshot that is not before `fromTick`. If there is none yet, one has been asked for. */
  get(fromTick: number, base: Check | undefined, isWhole: boolean): Snapshot | undefined {
    if (this.#latest && this.#latest.tickCount >= fromTick && (this.#latest.isWhole || !isWhole))
      return this.#latest;
    if (!base?.hash) return undefined;
    const { tickCount, hash, held, checkpoint } = base;
    if (checkpoint) {
      const bytes = encodeDelta(checkpoint, isWhole ? undefined : this.#fresh);
      this.#latest = { tickCount, hash, held, bytes, isWhole, uploader: undefined };
      return this.#latest;
    }
    if (this.#seats.some(({ upload }) => upload && !isOverdue(upload))) return undefined;
    const [peer] = this.#seats
      .filter((seat) => seat.isPlaying && !seat.upload && seat.agreedTick >= tickCount)
      .sort((a, b) => a.failures - b.failures);
    if (!peer) return undefined;
    peer.upload = { tickCount, hash, held, isWhole, seconds: 0 };
    peer.link!.tell(['supply', tickCount, this.#maxBytes, isWhole]);
    return undefined;
  }

  beginUpload({ upload }: Seat, bytes: number): void {
    if (!upload || upload.inflow) throw badMessage('a checkpoint that nobody asked for');
    if (bytes > this.#maxBytes) upload.isTooLarge = true;
    else upload.inflow = new Inflow(bytes);
  }

  /** Once every peer has found the world too large: what to tell those who wait. A later one is asked for afresh. */
  takeRefusal(): Rejection | undefined {
    const playing = this.#seats.filter((seat) => seat.isPlaying);
    if (playing.length === 0 || !playing.every(({ upload }) => upload?.isTooLarge)) return undefined;
    for (const seat of playing) seat.upload = undefined;
    const reason = `the world's checkpoint is larger than ${this.#maxBytes} bytes, the room's limit.`;
    return new Rejection('limit-exceeded', reason);
  }

  addPiece(seat: Seat, piece: Uint8Array): void {
    if (!seat.upload?.inflow) throw badMessage('a checkpoint that nobody asked for');
    const { tickCount, hash, held, isWhole, inflow } = seat.upload;
    const bytes = inflow.add(piece);
    if (!bytes) return;
    seat.upload = undefined;
    if (tickCount >= (this.#latest?.tickCount ?? 0))
      this.#latest = { tickCount, hash, held, bytes, isWhole, uploader: seat };
  }

  /** A client could not use what a peer supplied. Either may be at fault, so that peer only goes to the back. */
  distrust(uploader: Seat): void {
    uploader.failures++;
    if (this.#latest?.uploader === uploader) this.#latest = undefined;
  }

  update(seconds: number, oldestTick: number): void {
    if (this.#latest && this.#latest.tickCount < oldestTick) this.#latest = undefined;
    for (const seat of this.#seats) {
      if (!seat.upload || isOverdue(seat.upload)) continue;
      seat.upload.seconds += seconds;
      if (isOverdue(seat.upload)) seat.failures++;
    }
  }
}
