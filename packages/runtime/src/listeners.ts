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
