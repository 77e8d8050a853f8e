import { createStore, del, get, set } from 'idb-keyval';

/** A project in the browser's storage. */
export interface Backup {
  /** What the page was asked to open when the project began. */
  readonly launch: string;
  readonly bytes: Uint8Array;
}

/** How long a reloaded page waits for the one before it to let go of their slot. */
const HANDOVER_MILLISECONDS = 2000;

/** Holds a lock until `signal` aborts. Resolves to whether it was had. */
function hold(name: string, signal: AbortSignal, options: LockOptions): Promise<boolean> {
  // Pages that are neither local nor on HTTPS have no locks, so their tabs share one slot.
  if (!navigator.locks) return Promise.resolve(true);
  return new Promise((resolve) => {
    const keep = (lock: Lock | null): Promise<unknown> | undefined => {
      resolve(lock !== null);
      return lock ? new Promise((release) => signal.addEventListener('abort', release)) : undefined;
    };
    navigator.locks.request(name, options, keep).catch(() => resolve(false));
  });
}

/** One tab's place in IndexedDB. Each open tab has its own, and a new tab takes over one that was closed. */
export class StorageSlot {
  readonly #store = createStore('orrery-viewer', 'projects');
  readonly #name: string;

  private constructor(name: string) {
    this.#name = name;
  }

  /** The slots that no other tab holds, this tab's last one first. Each is held until `signal` aborts. */
  static async *claim(key: string, signal: AbortSignal): AsyncGenerator<StorageSlot> {
    const memory = `orrery-viewer ${key}`;
    const last = sessionStorage.getItem(memory);
    const patiently = { signal: AbortSignal.timeout(HANDOVER_MILLISECONDS) };
    if (last !== null && (await hold(last, signal, patiently))) yield new StorageSlot(last);
    for (let number = 1; !signal.aborted; number++) {
      const name = `${memory} ${number}`;
      if (name === last || !(await hold(name, signal, { ifAvailable: true }))) continue;
      sessionStorage.setItem(memory, name);
      yield new StorageSlot(name);
    }
  }

  read(): Promise<Backup | undefined> {
    return get(this.#name, this.#store);
  }

  write(backup: Backup | undefined): Promise<void> {
    return backup ? set(this.#name, backup, this.#store) : del(this.#name, this.#store);
  }
}
