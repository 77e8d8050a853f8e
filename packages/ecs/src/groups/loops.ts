import { type EngineCore, OrreryError } from '@orrery/runtime/engine';
import type { EventQueue } from '../events.js';

/** The loops in progress over a context's groups. Until the outermost ends, every group shows its old members. */
export class Loops {
  depth: number = 0;
  /** Changes when the loops in progress are cancelled. */
  epoch: number = 0;
  /** The groups that have changed since the outermost loop began. */
  readonly unsettled: { settle(announce: boolean): void }[] = [];
  readonly #core: EngineCore;
  readonly #events: EventQueue;

  constructor(core: EngineCore, events: EventQueue) {
    this.#core = core;
    this.#events = events;
  }

  /** A replay applies the host's commands without the host's loop, so while recording that loop defers nothing. */
  get mayDefer(): boolean {
    return this.#core.isInside || !this.#core.isObserved;
  }

  /** Returns what `close` needs. */
  open(): number {
    this.depth++;
    return this.epoch;
  }

  close(epoch: number): void {
    if (epoch !== this.epoch || --this.depth > 0 || this.unsettled.length === 0) return;
    for (const group of this.unsettled.splice(0)) group.settle(true);
    this.#events.deliver();
  }

  /** Forgets the loops in progress and the events that they held back. */
  cancel(): void {
    this.depth = 0;
    this.epoch++;
    for (const group of this.unsettled.splice(0)) group.settle(false);
  }

  requireCurrent(epoch: number): void {
    if (epoch === this.epoch) return;
    this.#core.requireAlive('loop');
    const problem =
      'the context was restored during this loop. Leave the loop, or loop over group.toArray().';
    throw new OrreryError('stale-handle', 'loop', problem);
  }

  requireNone(operation: string): void {
    if (this.depth === 0) return;
    const problem =
      'a loop over a group has not ended. To tick, await or yield inside a loop, loop over group.toArray().';
    throw new OrreryError('busy', operation, problem);
  }
}
