import type { Room } from '@orrery/lockstep';
import type { RoomRecorder } from '@orrery/lockstep/node';
import type { Lease, MatchStore } from './store.js';

/** The part of a lease that a room uses. The rest allows for clocks that run at different speeds. */
const SAFE_SHARE = 0.9;

export interface Timing {
  readonly flushSeconds: number;
  readonly checkpointSeconds: number;
  readonly leaseSeconds: number;
}

interface KeeperOptions extends Timing {
  readonly owner: string;
  readonly store: MatchStore | undefined;
  readonly recorder: RoomRecorder | undefined;
  listing(): string;
  /** The store has lost the match, and so probably all else that it held. */
  onMissing(): void;
  /** Another room has the match now. */
  onFenced(): void;
}

/** Writes a match to its store behind the ticks, and holds the lease without which those must stop. */
export class MatchKeeper {
  readonly #room: Room;
  readonly #options: KeeperOptions;
  #log = '';
  #leaseEnd = 0;
  #savedAt = -Infinity;
  #savedTick = -1;
  /** What the store has does not lead up to `#log`. */
  #needsSave = true;
  #isMissing = true;
  #isFailing = false;
  #isStopped = false;
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(room: Room, options: KeeperOptions) {
    this.#room = room;
    this.#options = options;
    if (!options.store) return;
    room.onLog((line) => {
      this.#log += line;
    });
  }

  /** No other room can have claimed the match yet. */
  get mayRun(): boolean {
    return !this.#isStopped && (!this.#options.store || performance.now() < this.#leaseEnd);
  }

  /** Resolves after the first write, and rejects if that fails. */
  async start(): Promise<void> {
    await this.#write(this.#options.leaseSeconds);
    this.#schedule();
  }

  /** Stores the match to its last tick and gives up the lease, so that another room can go on at once. */
  async handOver(): Promise<void> {
    await this.#stop();
    this.#needsSave = this.#isMissing = true;
    await this.#write(0);
  }

  /** For a match that is over. */
  async end(): Promise<void> {
    await this.#stop();
    await this.#options.recorder?.flush();
    await this.#options.store?.end(this.#lease(0));
  }

  #stop(): Promise<unknown> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    return this.#writing;
  }

  #lease(seconds: number): Lease {
    return { matchId: this.#room.matchId!, owner: this.#options.owner, seconds };
  }

  #schedule(): void {
    const { flushSeconds, leaseSeconds } = this.#options;
    if (this.#isStopped) return;
    const flush = (): void => {
      if (this.#room.isDisposed) return;
      this.#writing = this.#write(leaseSeconds)
        .catch((error) => this.#noteFailure(error))
        .then(() => this.#schedule());
    };
    // A room that is waiting for its lease asks again soon.
    this.#timer = setTimeout(flush, 1000 * (this.mayRun ? flushSeconds : flushSeconds / 4));
  }

  #noteFailure(error: unknown): void {
    if (!this.#isFailing) console.error(`Orrery: match ${this.#room.matchId} could not be stored.`, error);
    this.#isFailing = this.#needsSave = true;
  }

  async #write(leaseSeconds: number): Promise<void> {
    const { store, recorder, checkpointSeconds, listing, onMissing, onFenced } = this.#options;
    const room = this.#room;
    const now = performance.now();
    const isDue =
      now - this.#savedAt >= 1000 * checkpointSeconds &&
      (room.tickCount !== this.#savedTick || this.#log !== '');
    // A room whose lease has run out asks first, lest it write over the replay of the room that has its match now.
    const isSaving = (this.#needsSave || isDue) && (this.mayRun || this.#isMissing);
    const update = {
      saved: isSaving && store ? room.saveMatch() : undefined,
      log: isSaving ? '' : this.#log,
      listing: listing(),
    };
    this.#log = '';
    if (isSaving) {
      [this.#savedAt, this.#savedTick, this.#needsSave] = [now, room.tickCount, false];
      // The next room's replay would begin at this save, so this one's must reach it first.
      await recorder?.flush();
    }
    const sentAt = performance.now();
    const result = (await store?.write(this.#lease(leaseSeconds), update)) ?? 'written';
    this.#isFailing = false;
    this.#isMissing = result === 'missing';
    if (result === 'written') {
      this.#leaseEnd = sentAt + 1000 * SAFE_SHARE * leaseSeconds;
    } else if (result === 'missing') {
      this.#needsSave = true;
      onMissing();
    } else {
      this.#isStopped = true;
      onFenced();
    }
  }
}
