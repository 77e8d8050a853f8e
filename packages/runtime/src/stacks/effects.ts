import { Hasher } from '@orrery/maths';
import { hashData } from '../data/hash-data.js';
import { Listeners } from '../listeners.js';

export interface Effect<Payload> {
  /** The tick that it belongs to, counted from 1. */
  readonly tick: number;
  readonly payload: Payload;
}

export interface EffectListener<Payload> {
  play(effect: Effect<Payload>): void;
  /** Gets the object that `play` got, once its tick has run again without it. */
  cancel?(effect: Effect<Payload>): void;
}

interface Report {
  readonly key: string;
  /** Equal for the same effect in the same tick. */
  readonly identity: bigint;
  /** Its place among the effects of its tick. */
  readonly order: number;
  readonly effect: Effect<unknown>;
}

/** Remembers which effects the host has seen, so that ticks can run again without repeating them. */
export class EffectLog {
  /** Effects emitted since the last tick. It is state: a restore needs it to tell past effects from future ones. */
  countSinceTick: number = 0;
  readonly #memoryTicks: number;
  readonly #listeners = new Map<string, Listeners<EffectListener<unknown>>>();
  #unreported: Report[] = [];
  /** Reported, and part of the present history. */
  #past: Report[] = [];
  /** Reported, then rewound away. */
  #doubtful: Report[] = [];
  #forgottenThrough = 0;

  constructor(memoryTicks: number) {
    this.#memoryTicks = memoryTicks;
  }

  subscribe(key: string, listener: EffectListener<unknown>): () => void {
    if (!this.#listeners.has(key)) this.#listeners.set(key, new Listeners());
    return this.#listeners.get(key)!.add(listener);
  }

  emit(key: string, effect: Effect<unknown>): void {
    const identity = hashData(new Hasher(), [key, effect]).digest();
    this.#unreported.push({ key, identity, order: this.countSinceTick++, effect });
  }

  /** Takes back the last `emit`. */
  retract(): void {
    this.#unreported.pop();
    this.countSinceTick--;
  }

  /** Tells listeners what is new, and what the completed ticks have shown to be wrong. */
  report(tickCount: number): void {
    this.#forgetThrough(tickCount - this.#memoryTicks);
    if (this.#unreported.length === 0 && this.#doubtful.length === 0) return;
    const fresh = this.#unreported.splice(0).filter((report) => !this.#confirm(report));
    const wrong = this.#doubtful.filter(({ effect }) => effect.tick <= tickCount);
    this.#doubtful = this.#doubtful.filter(({ effect }) => effect.tick > tickCount);
    for (const report of wrong) this.#tell(report, 'cancel');
    for (const report of fresh) this.#tell(report, 'play');
  }

  restore(tickCount: number, countSinceTick: number): void {
    // A jump back beyond memory is a loaded game, not a correction, so it starts a new history.
    const isNewHistory = tickCount < this.#forgottenThrough;
    const known = isNewHistory ? [] : [...this.#past, ...this.#doubtful];
    const isPast = ({ effect, order }: Report): boolean =>
      effect.tick <= tickCount || (effect.tick === tickCount + 1 && order < countSinceTick);
    this.#past = known.filter(isPast);
    this.#doubtful = known.filter((report) => !isPast(report));
    this.#unreported = [];
    this.countSinceTick = countSinceTick;
    if (isNewHistory) this.#forgottenThrough = tickCount;
  }

  /** Adds a report to the past, and returns whether the host has seen it already. */
  #confirm(report: Report): boolean {
    const index = this.#doubtful.findIndex(({ identity }) => identity === report.identity);
    const [earlier] = index < 0 ? [] : this.#doubtful.splice(index, 1);
    this.#past.push(earlier ? { ...report, effect: earlier.effect } : report);
    return earlier !== undefined;
  }

  #forgetThrough(tick: number): void {
    this.#forgottenThrough = Math.max(this.#forgottenThrough, tick);
    let count = 0;
    while (count < this.#past.length && this.#past[count]!.effect.tick <= tick) count++;
    if (count > 0) this.#past.splice(0, count);
  }

  #tell({ key, effect }: Report, method: 'play' | 'cancel'): void {
    this.#listeners.get(key)?.notify((listener) => listener[method]?.(effect));
  }
}
