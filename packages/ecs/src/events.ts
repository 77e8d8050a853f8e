import {
  callIsolated,
  type EngineCore,
  type ErrorHandler,
  type Listeners,
  OrreryError,
} from '@orrery/runtime/engine';
import type { EntityTable } from './storage/entity-table.js';

declare const console: { error(...values: unknown[]): void };

// How many events may follow from events that listeners caused. It lets a chain run through every entity.
const CHAIN_EVENTS = 1_000_000;
const CHAIN_EVENTS_PER_SLOT = 8;

/**
 * Listeners are called once an operation has finished, so they see a consistent world. What they change in
 * turn joins the end of the queue.
 */
export class EventQueue {
  readonly #core: EngineCore;
  readonly #entities: EntityTable;
  readonly #onError: ErrorHandler | undefined;
  #events: (() => void)[] = [];
  #isDelivering = false;
  /** Whether a tick or a game command is running, which an error can fault or undo. */
  #mayThrow = false;
  #failure: { readonly cause: unknown } | undefined;

  constructor(core: EngineCore, entities: EntityTable, onError: ErrorHandler | undefined) {
    this.#core = core;
    this.#entities = entities;
    this.#onError = onError;
  }

  push<Listener>(listeners: Listeners<Listener>, call: (listener: Listener) => void): void {
    this.#events.push(() => listeners.notify(call, this.#fail));
  }

  /** Calls every listener, also if one throws. It throws only inside a tick or a game command. */
  deliver(): void {
    if (this.#events.length > 0 && !this.#isDelivering) this.#deliverAll();
  }

  #deliverAll(): void {
    const { scope } = this.#core;
    // A depth of 1 without a transaction is an engine's own command, which has succeeded and is to be recorded.
    this.#mayThrow = scope.depth > 1 || scope.transaction !== undefined;
    // Listeners count as part of a command, even where the mutator skipped making one. Only what no replay
    // would repeat, such as a change to a transient component while recording, stays outside.
    const opensCommand = scope.depth === 0 && !scope.journal;
    if (opensCommand) scope.depth++;
    this.#isDelivering = true;
    this.#drain();
    this.#isDelivering = false;
    if (opensCommand) scope.depth--;
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure.cause;
    if (!opensCommand) return;
    for (const callback of scope.whenIdle) if (scope.whenIdle.delete(callback)) callback();
  }

  #drain(): void {
    const limit = CHAIN_EVENTS + CHAIN_EVENTS_PER_SLOT * this.#entities.slotCount;
    for (let round = 0, chained = 0; this.#events.length > 0; round++) {
      const events = this.#events;
      this.#events = [];
      if (round > 1) chained += events.length;
      for (const event of events) {
        event();
        if (round === 0 || chained + this.#events.length <= limit) continue;
        const problem = `listeners have set each other off more than ${limit} times, so the remaining events were dropped. Look for one that changes what it listens to.`;
        callIsolated(() => this.#fail(new OrreryError('limit-exceeded', 'listeners', problem)));
        this.#events = [];
        return;
      }
    }
  }

  readonly #fail = (cause: unknown): void => {
    if (this.#mayThrow && !this.#failure) this.#failure = { cause };
    else (this.#onError ?? console.error)(cause);
  };
}
