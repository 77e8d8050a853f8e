import { Listeners } from '@orrery/runtime/engine';

export interface LogEntry {
  /** Counts from 1. */
  readonly sequence: number;
  /** Milliseconds since 1970. */
  readonly time: number;
  readonly level: 'info' | 'warning' | 'error';
  readonly message: string;
}

const KEPT_ENTRIES = 10_000;

export class Log {
  readonly listeners: Listeners<(entry: LogEntry) => void> = new Listeners();
  #entries: LogEntry[] = [];
  #sequence = 0;

  write(level: LogEntry['level'], message: string): void {
    const entry = Object.freeze({ sequence: ++this.#sequence, time: Date.now(), level, message });
    if (this.#entries.push(entry) >= 2 * KEPT_ENTRIES) this.#entries = this.#entries.slice(-KEPT_ENTRIES);
    notify(this.listeners, entry);
  }

  after(sequence: number): LogEntry[] {
    return this.#entries.slice(-KEPT_ENTRIES).filter((entry) => entry.sequence > sequence);
  }
}

/** A front end's mistake must not fail an operation that has already happened. */
export function notify<Event>(listeners: Listeners<(event: Event) => void>, event: Event): void {
  listeners.forEach((listener) => {
    try {
      listener(event);
    } catch (error) {
      console.error(error);
    }
  });
}
