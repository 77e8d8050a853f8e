/** The seconds' worth of a client's rate limit that may come at once. */
export const BURST_SECONDS = 4;

/** A rate limit: a budget that refills at a steady rate, up to what it began with. */
export class TokenBucket {
  readonly #capacity: number;
  readonly #perSecond: number;
  #left: number;

  constructor(capacity: number, perSecond: number) {
    this.#capacity = capacity;
    this.#perSecond = perSecond;
    this.#left = capacity;
  }

  refill(seconds: number): void {
    this.#left = Math.min(this.#capacity, this.#left + seconds * this.#perSecond);
  }

  /** False, and nothing taken, if there is too little. */
  take(amount: number): boolean {
    if (amount > this.#left) return false;
    this.#left -= amount;
    return true;
  }
}
