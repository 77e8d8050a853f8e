import type { Checkpoint } from '@orrery/runtime';
import { type Entry, nextCheckAfter } from '../match/frames.js';
import type { Seat } from './seat.js';

/** How long a check waits for the last hashes. A hidden tab reports once a second. */
const VOTE_SECONDS = 3;

/** A tick whose hashes are compared. */
export interface Check {
  readonly tickCount: number;
  readonly held: readonly Entry[];
  /** The authority's, or once the check is settled, that of most peers. */
  hash?: string | undefined;
  readonly checkpoint?: Checkpoint | undefined;
}

interface Poll {
  readonly check: Check;
  readonly openedSeconds: number;
  readonly votes: Map<Seat, string>;
}

/** Decides which hash is right for each checked tick, in order, and finds the peers that have another. */
export class HashChecker {
  /** The latest settled check. Every peer that agreed with it still has its checkpoint. */
  base: Check | undefined;
  readonly #seats: readonly Seat[];
  readonly #hashInterval: number;
  readonly #onMismatch: (seat: Seat, tickCount: number) => void;
  readonly #polls = new Map<number, Poll>();
  readonly #verdicts = new Map<number, string>();
  readonly #startTick: number;
  #seconds = 0;

  /** `seats` is live, and in order of seniority. */
  constructor(
    seats: readonly Seat[],
    startTick: number,
    hashInterval: number,
    onMismatch: (seat: Seat, tickCount: number) => void,
  ) {
    this.#seats = seats;
    this.#startTick = startTick;
    this.#hashInterval = hashInterval;
    this.#onMismatch = onMismatch;
  }

  open(check: Check): void {
    this.#polls.set(check.tickCount, { check, openedSeconds: this.#seconds, votes: new Map() });
    this.#settle();
  }

  /** A peer reports every check once and in order. It repeats some after a reconnection, which is ignored. */
  report(seat: Seat, firstTick: number, hashes: readonly string[]): void {
    let tick = firstTick;
    for (const hash of hashes) {
      const due =
        seat.reportedTick < 0 ? this.#startTick : nextCheckAfter(seat.reportedTick, this.#hashInterval);
      const poll = this.#polls.get(tick);
      if (!seat.need && tick === due && (poll || this.#verdicts.has(tick))) {
        seat.reportedTick = tick;
        if (poll) poll.votes.set(seat, hash);
        else this.#judge(seat, tick, hash);
      }
      tick = nextCheckAfter(tick, this.#hashInterval);
    }
    this.#settle();
  }

  /** Takes back the votes of a peer that has left, or whose world is being replaced. */
  withdraw(seat: Seat): void {
    for (const { votes } of this.#polls.values()) votes.delete(seat);
  }

  update(seconds: number, oldestTick: number): void {
    this.#seconds += seconds;
    for (const tick of this.#verdicts.keys()) {
      if (tick >= oldestTick) break;
      this.#verdicts.delete(tick);
    }
    this.#settle();
  }

  #settle(): void {
    for (const [tick, { check, openedSeconds, votes }] of this.#polls) {
      const isComplete = this.#seats.every((seat) => !seat.isPlaying || seat.reportedTick >= tick);
      if (!isComplete && this.#seconds - openedSeconds < VOTE_SECONDS) return;
      check.hash ??= this.#majorityOf(votes);
      if (check.hash === undefined) return;
      this.#polls.delete(tick);
      this.#verdicts.set(tick, check.hash);
      this.base = check;
      // Those who agree go first, so that there is someone to ask when another turns out to be wrong.
      const isRight = (hash: string): number => Number(hash === check.hash);
      const ordered = [...votes].sort((a, b) => isRight(b[1]) - isRight(a[1]));
      for (const [seat, hash] of ordered) this.#judge(seat, tick, hash);
    }
  }

  /** A tie goes to the peer that has been seated longest. */
  #majorityOf(votes: ReadonlyMap<Seat, string>): string | undefined {
    const counts = new Map<string, number>();
    for (const seat of this.#seats) {
      const hash = votes.get(seat);
      if (hash && !seat.isSpectator) counts.set(hash, (counts.get(hash) ?? 0) + 1);
    }
    return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
  }

  #judge(seat: Seat, tick: number, hash: string): void {
    if (hash === this.#verdicts.get(tick)) seat.agreedTick = tick;
    else this.#onMismatch(seat, tick);
  }
}
