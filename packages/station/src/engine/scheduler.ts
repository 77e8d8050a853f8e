/** Names something that an actor reads: a chunk, a piece of pipe, another device or, as a number, a container. */
export type InputKey = string | number;

/**
 * Decides which actors run. An actor's tick depends on its inputs alone, so one that did nothing would do nothing again
 * until an input changes. Skipping it therefore changes no result, and who sleeps is never saved.
 */
export class Scheduler<Actor extends { isAwake: boolean }> {
  #awake: Actor[] = [];
  readonly #waiting = new Map<InputKey, Set<Actor>>();

  get awakeCount(): number {
    return this.#awake.length;
  }

  /** The actors that are awake, in no particular order. Each must be woken again, or told what to wait for. */
  take(): readonly Actor[] {
    const awake = this.#awake;
    for (const actor of awake) actor.isAwake = false;
    this.#awake = [];
    return awake;
  }

  wake(actor: Actor): void {
    if (!actor.isAwake) this.#awake.push(actor);
    actor.isAwake = true;
  }

  waitFor(actor: Actor, inputs: readonly InputKey[], count: number): void {
    for (let i = 0; i < count; i++) {
      const key = inputs[i]!;
      const actors = this.#waiting.get(key);
      if (actors) actors.add(actor);
      else this.#waiting.set(key, new Set<Actor>().add(actor));
    }
  }

  changed(key: InputKey): void {
    const actors = this.#waiting.get(key);
    if (!actors) return;
    for (const actor of actors) this.wake(actor);
    this.#waiting.delete(key);
  }
}
