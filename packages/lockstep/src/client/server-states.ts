import type { Data } from '@orrery/runtime';
import { frozenCopy, Listeners, requireName } from '@orrery/runtime/engine';
import type { ServerStateKey, Stamped } from '../definitions.js';
import { announce } from '../events.js';

type Listener = (stamped: Stamped<unknown>) => void;

/** The latest of each value that the room has published, and who wants to hear of the next. */
export class ServerStates {
  readonly #values = new Map<string, Stamped<unknown>>();
  readonly #listeners = new Map<string, Listeners<Listener>>();

  get<Value>(state: ServerStateKey<Value>): Stamped<Value> | undefined {
    const key = requireName('getServerState', 'state.key', state?.key);
    return this.#values.get(key) as Stamped<Value> | undefined;
  }

  subscribe<Value>(state: ServerStateKey<Value>, listener: (stamped: Stamped<Value>) => void): () => void {
    const key = requireName('onServerState', 'state.key', state?.key);
    if (!this.#listeners.has(key)) this.#listeners.set(key, new Listeners());
    return this.#listeners.get(key)!.subscribe('onServerState', listener as Listener);
  }

  set(key: string, tickCount: number, value: Data): void {
    const stamped = frozenCopy('publish', key, { tickCount, value });
    const listeners = this.#listeners.get(key);
    this.#values.set(key, stamped);
    if (listeners) announce(listeners, stamped);
  }
}
