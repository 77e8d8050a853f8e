/** Counts requests and drawing that are under way. */
export class Activity {
  #count = 0;
  #waiting: (() => void)[] = [];
  readonly #onChange: (isBusy: boolean) => void;

  constructor(onChange: (isBusy: boolean) => void) {
    this.#onChange = onChange;
  }

  begin(): void {
    if (this.#count++ === 0) this.#onChange(true);
  }

  end(): void {
    // One piece of work often starts the next a moment later, through a signal or a render.
    setTimeout(() => {
      if (--this.#count > 0) return;
      this.#onChange(false);
      for (const resolve of this.#waiting.splice(0)) resolve();
    });
  }

  async during<T>(work: () => Promise<T>): Promise<Awaited<T>> {
    this.begin();
    try {
      return await work();
    } finally {
      this.end();
    }
  }

  whenIdle(): Promise<void> {
    return this.#count === 0 ? Promise.resolve() : new Promise((resolve) => this.#waiting.push(resolve));
  }
}
