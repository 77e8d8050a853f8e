import { Hasher } from '@orrery/maths';
import { hashData } from '../data/hash-data.js';
import type { WorldLock } from '../engine/lock.js';
import { Listeners } from '../listeners.js';

export interface Effect<Payload> {
  /** The tick that it belongs to, counted from 1. */
  readonly tick: number;
  readonly payload: Payload;
}

export interface EffectListener<Payload> {
  play(effect: Effect<Payload>): void;
  /** Gets the object that `play` got, once its tick and the next few have run again without it. */
  cancel?(effect: Effect<Payload>): void;
  /** In a networked world, `play` waits until the room has confirmed the tick, and nothing is ever cancelled. */
  readonly confirmedOnly?: boolean | undefined;
}

interface Report {
  readonly key: string;
  /** Equal for the same key and payload. */
  readonly identity: bigint;
  /** Its place among the effects of its tick. */
  readonly order: number;
  readonly effect: Effect<unknown>;
  /** Shared by all the runs of one effect, whichever tick each puts it in. */
  told: { readonly played: Effect<unknown>; isConfirmed: boolean };
  /** Its tick has run again without it. It may yet turn up in one of the next. */
  isMissed?: boolean;
}

/** Remembers which effects the host has seen, so that ticks can run again without repeating them. */
export class EffectLog {
  /** Effects emitted since the last tick. It is state: a restore needs it to tell past effects from future ones. */
  countSinceTick: number = 0;
  readonly #memoryTicks: number;
  readonly #toleranceTicks: number;
  readonly #listeners = new Map<string, Listeners<EffectListener<unknown>>>();
  #unreported: Report[] = [];
  /** Reported, and part of the present history. */
  #past: Report[] = [];
  /** Reported, then rewound away. */
  #doubtful: Report[] = [];
  #forgottenThrough = 0;

  constructor(memoryTicks: number, toleranceTicks: number) {
    this.#toleranceTicks = toleranceTicks;
    this.#memoryTicks = memoryTicks;
  }

  subscribe(key: string, listener: EffectListener<unknown>): () => void {
    if (!this.#listeners.has(key)) this.#listeners.set(key, new Listeners());
    return this.#listeners.get(key)!.add(listener);
  }

  emit(key: string, effect: Effect<unknown>): void {
    const identity = hashData(new Hasher(), [key, effect.payload]).digest();
    const told = { played: effect, isConfirmed: false };
    this.#unreported.push({ key, identity, order: this.countSinceTick++, effect, told });
  }

  /** Takes back the last `emit`. */
  retract(): void {
    this.#unreported.pop();
    this.countSinceTick--;
  }

  /** Tells listeners what is new, and what the completed ticks have shown to be wrong. */
  report(tickCount: number, lock: WorldLock | undefined): void {
    this.#forgetThrough(tickCount - this.#memoryTicks);
    if (this.#unreported.length === 0 && this.#doubtful.length === 0) return;
    const reports = this.#unreported.splice(0);
    const fresh = reports.filter((report) => !this.#recognize(report));
    const lastChance = tickCount - this.#toleranceTicks;
    const wrong = this.#doubtful.filter(({ effect }) => effect.tick <= lastChance);
    this.#doubtful = this.#doubtful.filter(({ effect }) => effect.tick > lastChance);
    for (const report of this.#doubtful) report.isMissed ||= report.effect.tick <= tickCount;
    for (const report of wrong) this.#tell(report, 'cancel');
    for (const report of fresh) this.#tell(report, 'play');
    for (const report of reports) {
      if (lock) lock.whenConfirmed(() => this.#confirm(report));
      else this.#confirm(report);
    }
  }

  restore(tickCount: number, countSinceTick: number): void {
    // A jump back beyond memory is a loaded game, not a correction, so it starts a new history.
    const isNewHistory = tickCount < this.#forgottenThrough;
    const known = isNewHistory ? [] : [...this.#past, ...this.#doubtful];
    known.sort((a, b) => a.effect.tick - b.effect.tick);
    // One that its tick has run without stays in doubt, although that tick may now be past.
    const isPast = ({ effect, order }: Report): boolean =>
      effect.tick <= tickCount || (effect.tick === tickCount + 1 && order < countSinceTick);
    this.#past = known.filter((report) => isPast(report) && !report.isMissed);
    this.#doubtful = known.filter((report) => !isPast(report) || report.isMissed);
    this.#unreported = [];
    this.countSinceTick = countSinceTick;
    if (isNewHistory) this.#forgottenThrough = tickCount;
  }

  /** Adds a report to the past, and returns whether the host has seen it already. */
  #recognize(report: Report): boolean {
    // The earliest that is near enough, so that a series which has moved as a whole pairs off in order.
    const index = this.#doubtful.findIndex(
      ({ identity, effect }) =>
        identity === report.identity && Math.abs(effect.tick - report.effect.tick) <= this.#toleranceTicks,
    );
    if (index >= 0) report.told = this.#doubtful.splice(index, 1)[0]!.told;
    this.#past.push(report);
    return index >= 0;
  }

  #confirm({ key, effect, told }: Report): void {
    if (told.isConfirmed) return;
    told.isConfirmed = true;
    this.#listeners.get(key)?.notify((listener) => listener.confirmedOnly && listener.play(effect));
  }

  #forgetThrough(tick: number): void {
    this.#forgottenThrough = Math.max(this.#forgottenThrough, tick);
    let count = 0;
    while (count < this.#past.length && this.#past[count]!.effect.tick <= tick) count++;
    if (count > 0) this.#past.splice(0, count);
  }

  #tell({ key, told }: Report, method: 'play' | 'cancel'): void {
    this.#listeners.get(key)?.notify((listener) => listener.confirmedOnly || listener[method]?.(told.played));
  }
}
