import type { Data } from '@orrery/runtime';
import { cloneData, requireBoolean, requireInteger, requireOptions } from '@orrery/runtime/engine';
import type { World } from '../context/world.js';
import { type Counters, createTally, takeCensus } from './counters.js';
import { type DrawCommand, type DrawOptions, drawWorld } from './draw.js';
import type { DiagnosticDetail, DiagnosticEvent, QueryReport } from './events.js';

export interface DiagnosticsOptions {
  /** How many events are kept, up to 2^24. Beyond that the oldest are dropped. Default 10,000. */
  readonly capacity?: number | undefined;
  /** Whether each lasting contact is reported on every tick, with its impulse. Default false. */
  readonly includeStays?: boolean | undefined;
}

/** Looks into a context. Nothing here is state, is recorded, or affects the simulation. */
export class Diagnostics {
  readonly #world: World;
  /** 0 while it is disabled. */
  #capacity = 0;
  #includesStays = false;
  /** A ring, in which event `n` is at `(n - #taken) % #capacity`. */
  #events: DiagnosticEvent[] = [];
  #sequence = 0;
  #taken = 0;
  #tally = createTally();
  /** Since the latest tick began. */
  #queries: QueryReport[] = [];

  /** @internal */
  constructor(world: World) {
    this.#world = world;
  }

  get isEnabled(): boolean {
    return this.#capacity > 0;
  }

  /** @internal */
  get wantsStays(): boolean {
    return this.isEnabled && this.#includesStays;
  }

  /** A fresh copy. What the world holds is counted even while diagnostics are disabled. */
  get counters(): Counters {
    this.#world.core.requireAlive('counters');
    return { ...takeCensus(this.#world), ...this.#tally };
  }

  /** Starts afresh: it forgets earlier events and counts. */
  enable(options: DiagnosticsOptions = {}): void {
    const operation = 'enable';
    this.#world.core.requireAlive(operation);
    const { capacity = 10_000, includeStays = false } = requireOptions(operation, options, [
      'capacity',
      'includeStays',
    ]);
    requireInteger(operation, 'capacity', capacity, 1, 2 ** 24);
    this.#includesStays = requireBoolean(operation, 'includeStays', includeStays);
    this.disable();
    this.#capacity = capacity;
  }

  disable(): void {
    this.#capacity = 0;
    this.#events = [];
    this.#queries = [];
    this.#sequence = 0;
    this.#taken = 0;
    this.#tally = createTally();
  }

  /** The events since the last call, oldest first. */
  takeEvents(): DiagnosticEvent[] {
    const events = this.#events.sort((a, b) => a.sequence - b.sequence);
    this.#events = [];
    this.#taken = this.#sequence;
    return events;
  }

  /** Describes the world at its committed poses. Only `queries` needs diagnostics to be enabled. */
  draw(options: DrawOptions = {}): DrawCommand[] {
    this.#world.core.requireAlive('draw');
    return drawWorld(this.#world, options, this.#queries);
  }

  /** @internal */
  record(detail: DiagnosticDetail): void {
    if (!this.isEnabled) return;
    const tally = this.#tally;
    if (this.#events.length === this.#capacity) tally.droppedEvents++;
    const sequence = this.#sequence++;
    this.#events[(sequence - this.#taken) % this.#capacity] = {
      sequence,
      frameCount: this.#world.frameCount,
      ...detail,
    };
    if (detail.type === 'sweep-hit' || detail.type === 'blocked') tally.sweepHits++;
    if (detail.type !== 'query' && detail.type !== 'probe') return;
    if (this.#queries.length < this.#capacity) this.#queries.push(detail);
    tally.queries++;
    if (detail.isHit) tally.queryHits++;
  }

  /** @internal */
  recordCommand(command: string, args: unknown, result: unknown): void {
    if (!this.isEnabled) return;
    const copy = (value: unknown): Data => {
      try {
        return cloneData(command, 'args', value ?? null) as Data;
      } catch {
        // A command accepts a class's instance as a vector, and being watched must not make it fail.
        return null;
      }
    };
    this.record({ type: 'command', command, args: copy(args), result: copy(result) });
  }

  /** @internal */
  beginTick(): void {
    if (this.isEnabled) this.#queries = [];
  }

  /** @internal */
  endStep(): void {
    if (!this.isEnabled) return;
    const { calls, heap } = this.#world.kernel;
    this.#tally.ticks++;
    this.#tally.sweeps += heap.i32[(calls.clockAddress() >> 2) + 1]!;
  }
}
