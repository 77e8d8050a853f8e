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

/** Runs `work` one call at a time. Calls made meanwhile share one further run, and resolve when that has ended. */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let queued: Promise<void> | undefined;
  function start(): Promise<void> {
    queued = undefined;
    running = work().finally(() => {
      running = undefined;
    });
    return running;
  }
  return () => {
    if (!running && !queued) return start();
    queued ??= running!.then(start, start);
    return queued;
  };
}
