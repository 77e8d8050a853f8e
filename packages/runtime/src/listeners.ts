/** Subscribers in the order they joined. One that joins during a round of calls is first called in the next. */
export class Listeners<Listener> {
  #entries: readonly { listener: Listener; isActive: boolean }[] = [];

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  /** Returns the function that unsubscribes. */
  add(listener: Listener): () => void {
    const entry = { listener, isActive: true };
    this.#entries = [...this.#entries, entry];
    return () => {
      entry.isActive = false;
      this.#entries = this.#entries.filter((other) => other !== entry);
    };
  }

  forEach(call: (listener: Listener) => void): void {
    for (const entry of this.#entries) if (entry.isActive) call(entry.listener);
  }
}

/** Calls host code after an operation has succeeded. Its error cannot undo that, so it surfaces as an unhandled rejection. */
export function callIsolated(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    void Promise.reject(error);
  }
}
