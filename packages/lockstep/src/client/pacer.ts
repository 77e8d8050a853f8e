/** The time in which most of an error in the clock is removed. Shorter would follow the jitter. */
const SETTLE_SECONDS = 0.5;
const MAX_LEAD_SECONDS = 2;
const SAMPLES = 12;

/**
 * The clock by which a client sends input: the room's, as its frames show it, plus the time that input needs to
 * get there. So all clients on like connections are equally far ahead, and they slow down when the room does.
 */
export class Pacer {
  /** In ticks. Its whole part is the tick that input is now sent for. */
  phase: number = 0;
  readonly #tickRate: number;
  #samples: number[] = [];
  #secondsSinceFrame = 0;
  #frameSeconds = 0;

  constructor(tickRate: number) {
    this.#tickRate = tickRate;
  }

  /** The median of the recent samples. */
  get roundTripSeconds(): number {
    return this.#quantile(0.5);
  }

  /** How far time has gone since the last frame came, in ticks, up to one. */
  get sinceFrame(): number {
    return Math.min(1, this.#secondsSinceFrame * this.#tickRate);
  }

  addRoundTrip(seconds: number): void {
    this.#samples = [...this.#samples.slice(1 - SAMPLES), seconds];
  }

  noteFrame(): void {
    this.#secondsSinceFrame = 0;
  }

  update(seconds: number, receivedTick: number, leastLeadTicks: number): void {
    const rate = this.#tickRate;
    this.#secondsSinceFrame += seconds;
    this.#frameSeconds += (seconds - this.#frameSeconds) / 16;
    // Input leaves, and a sample ends, up to a frame later than the clock says.
    const leadSeconds = Math.min(this.#quantile(0.9) + 2 * this.#frameSeconds, MAX_LEAD_SECONDS);
    const target = receivedTick + this.sinceFrame + Math.max(leadSeconds * rate + 0.5, leastLeadTicks, 1);
    const free = this.phase + seconds * rate;
    const error = target - free;
    const isFarBehind = error > Math.max(2, rate / 10) || free < receivedTick + 1;
    this.phase = Math.max(this.phase, isFarBehind ? target : free + (error * seconds) / SETTLE_SECONDS);
  }

  #quantile(share: number): number {
    return this.#samples.toSorted((a, b) => a - b)[Math.floor(share * this.#samples.length)] ?? 0;
  }
}
