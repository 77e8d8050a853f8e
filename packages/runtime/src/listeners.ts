import { requireFunction } from './checks/arguments.js';

declare const console: { error(...values: unknown[]): void };

export type ErrorHandler = (error: unknown) => void;

/**
 * Calls host code whose failure must stop nothing else, and returns whether it succeeded. What it throws goes to
 * `onError`, or without one to the console.
 */
export function callIsolated(callback: () => void, onError?: ErrorHandler): boolean {
  try {
    callback();
    return true;
  } catch (error) {
    if (onError) callIsolated(() => onError(error));
    else console.error(error);
    return false;
  }
}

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

  /** `add` for a function that the host has passed to `operation`. */
  subscribe(operation: string, listener: Listener): () => void {
    requireFunction(operation, 'the listener', listener);
    return this.add(listener);
  }

  /** For listeners that are part of a tick and may change the world. One that throws fails the tick. */
  forEach(call: (listener: Listener) => void): void {
    for (const entry of this.#entries) if (entry.isActive) call(entry.listener);
  }

  /** For listeners that only watch. One that throws stops nothing, as in `callIsolated`. Returns how many threw. */
  notify(call: (listener: Listener) => void, onError?: ErrorHandler): number {
    let failures = 0;
    this.forEach((listener) => {
      if (!callIsolated(() => call(listener), onError)) failures++;
    });
    return failures;
  }
}
