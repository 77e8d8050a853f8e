import type { EngineCore, Listeners } from '@orrery/runtime/internal';

/**
 * Listeners are called once an operation has finished, so they see a consistent world. What they change in
 * turn joins the end of the queue.
 */
export class EventQueue {
  readonly #core: EngineCore;
  #events: (() => void)[] = [];
  #isDelivering = false;
  #failure: { readonly cause: unknown } | undefined;

  constructor(core: EngineCore) {
    this.#core = core;
  }

  push<Listener>(listeners: Listeners<Listener>, call: (listener: Listener) => void): void {
    this.#events.push(() =>
      listeners.forEach((listener) => {
        try {
          call(listener);
        } catch (cause) {
          this.#failure ??= { cause };
        }
      }),
    );
  }

  /** Calls every listener, also if one throws, and then throws the first error. */
  deliver(): void {
    if (this.#events.length > 0 && !this.#isDelivering) this.#deliverAll();
  }

  #deliverAll(): void {
    const { scope } = this.#core;
    // Listeners count as part of a command, even where the mutator skipped making one. Only what no replay
    // would repeat, such as a change to a transient component while recording, stays outside.
    const opensCommand = scope.depth === 0 && !scope.journal;
    if (opensCommand) scope.depth++;
    this.#isDelivering = true;
    while (this.#events.length > 0) {
      const events = this.#events;
      this.#events = [];
      for (const event of events) event();
    }
    this.#isDelivering = false;
    if (opensCommand) scope.depth--;
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) {
      // The change stands but its command will not be recorded, so the recording must end before it.
      if (scope.journal && scope.depth === 1 && !scope.transaction) scope.fault ??= failure;
      throw failure.cause;
    }
    if (!opensCommand) return;
    for (const callback of scope.whenIdle) if (scope.whenIdle.delete(callback)) callback();
  }
}
