import type { Data } from '@orrery/runtime';
import type { PresenceEvent } from '../definitions.js';
import {
  type Entry,
  type Frame,
  holdAfter,
  isInput,
  PRESENCE,
  type Presence,
  presenceOf,
  SERVER,
} from '../match/frames.js';
import { needsOwnTick } from '../match/presses.js';
import { encode } from '../protocol/codec.js';
import type { Rules } from '../protocol/rules.js';
import type { Seat } from './seat.js';
import { TokenBucket } from './token-bucket.js';

/** The rest of a player's commands go into later ticks, so that no tick is made long. */
const MAX_COMMANDS_IN_TICK = 32;
/** The share of time for which players who are late again and again can hold the others up. */
const STALL_SHARE = 0.02;
/** Time beyond this is given up, which slows the match and not the process. */
const MAX_CATCH_UP_SECONDS = 0.25;

/** Decides when each tick happens and what goes into it, and remembers the recent ones. */
export class Sequencer {
  tickCount: number;
  held: readonly Entry[];
  readonly #rules: Rules;
  readonly #seats: readonly Seat[];
  readonly #stallBudget: TokenBucket;
  /** The messages of the ticks up to `tickCount`. */
  readonly #history: string[] = [];
  #own: Entry[] = [];
  #owedTicks = 0;
  #waitingSeconds = 0;

  constructor(
    rules: Rules,
    seats: readonly Seat[],
    startTick: number,
    held: readonly Entry[],
    stallSeconds: number,
  ) {
    this.tickCount = startTick;
    this.held = held;
    this.#rules = rules;
    this.#seats = seats;
    this.#stallBudget = new TokenBucket(stallSeconds, STALL_SHARE);
  }

  /** The earliest tick from which the history leads to the present. */
  get oldestTick(): number {
    return this.tickCount - this.#history.length;
  }

  /** The server's, which wait for the next tick. */
  get commands(): Data[] {
    return this.#own.flatMap((entry) => (entry[2] === SERVER ? [entry[3]!] : []));
  }

  /** The next tick's time has come, and the match is not simply resting with nobody on time. */
  get isOverdue(): boolean {
    return this.#owedTicks >= 1 - 1e-9 && this.#seats.some((seat) => seat.isPlaying && !seat.isStalled);
  }

  messageOf(tick: number): string {
    return this.#history[tick - this.oldestTick - 1]!;
  }

  forgetThrough(tick: number): void {
    while (this.oldestTick < tick) this.#history.shift();
  }

  addCommand(command: Data): void {
    this.#own.push([SERVER, 0, SERVER, command]);
  }

  /** Events that undo one another before any tick has told of them go, so a paused room gathers none. */
  addPresence({ player, seatedTick, data }: Seat, event: PresenceEvent): void {
    const presence: Presence = data === undefined ? { event, seatedTick } : { event, seatedTick, data };
    const lastOf = (kind: PresenceEvent | undefined): number =>
      this.#own.findLastIndex((entry) => entry[0] === player && presenceOf(entry)?.event === kind);
    const undone = event === 'leave' ? 'join' : event === 'disconnect' ? 'reconnect' : undefined;
    const at = lastOf(undone);
    // What came before a leave was done by whoever had that number then.
    if (at <= lastOf('leave')) this.#own.push([player, 0, PRESENCE, presence]);
    else this.#own = this.#own.filter((entry, index) => index < at || entry[0] !== player);
  }

  /** Lets time pass. Ask `isDue` next. */
  update(seconds: number): void {
    const { tickRate } = this.#rules;
    const cap = Math.max(2, tickRate * MAX_CATCH_UP_SECONDS);
    this.#owedTicks = Math.min(this.#owedTicks + seconds * tickRate, cap);
    this.#waitingSeconds = Math.min(seconds, MAX_CATCH_UP_SECONDS);
    this.#stallBudget.refill(seconds);
  }

  /** Whether the next tick's time has come, and everyone who is waited for has sent its part. */
  isDue(): boolean {
    if (this.#owedTicks < 1 - 1e-9) return false;
    const playing = this.#seats.filter((seat) => seat.isPlaying);
    const onTime = playing.filter((seat) => seat.throughTick > this.tickCount);
    for (const seat of onTime) seat.isStalled = false;
    const late = playing.filter((seat) => !seat.isStalled && seat.throughTick <= this.tickCount);
    if (onTime.length > 0 && (late.length === 0 || !this.#stallBudget.take(this.#waitingSeconds))) {
      for (const seat of late) seat.isStalled = true;
      return true;
    }
    // Time spent waiting is not made up for, or the others would be late in their turn.
    this.#owedTicks = 1;
    return false;
  }

  seal(): Frame {
    const tick = ++this.tickCount;
    const entries = this.#own;
    this.#own = [];
    this.#owedTicks--;
    // A different player goes first in each tick, so that none always wins a tie.
    for (let turn = 0; turn < this.#seats.length; turn++) {
      const { queue } = this.#seats[(tick + turn) % this.#seats.length]!;
      for (let count = 0; count < MAX_COMMANDS_IN_TICK && queue[0] && queue[0].tick <= tick; count++) {
        if (this.#hidesPress(entries, queue[0].entry, queue.length)) break;
        entries.push(queue.shift()!.entry);
      }
    }
    const message = entries.length > 0 ? encode(['t', tick, entries]) : `["t",${tick}]`;
    this.#history.push(message);
    this.held = holdAfter(this.#rules, this.held, entries);
    return { tick, entries };
  }

  /** Changes of an input that were delayed come at once, and only the last in a tick would be seen. */
  #hidesPress(entries: readonly Entry[], next: Entry, waiting: number): boolean {
    if (!isInput(this.#rules, next)) return false;
    const isSameInput = (entry: Entry): boolean => entry[0] === next[0] && entry[2] === next[2];
    const taken = entries.findLast(isSameInput);
    return taken !== undefined && needsOwnTick(this.held.find(isSameInput)?.[3], taken[3], next[3], waiting);
  }
}
