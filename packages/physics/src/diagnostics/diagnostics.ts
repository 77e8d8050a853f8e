import { requireBoolean, requireInteger, requireOptions } from '@orrery/runtime/engine';
import type { World } from '../world/world.js';
import { type Counters, takeCensus } from './counters.js';
import { type DrawCommand, type DrawOptions, drawWorld } from './draw.js';
import type { DiagnosticEvent } from './log.js';

export interface DiagnosticsOptions {
  /** How many events are kept, up to 2^24. Beyond that the oldest are dropped. Default 10,000. */
  readonly capacity?: number | undefined;
  /** Whether each lasting contact is reported on every tick, with its impulse. Default false. */
  readonly includeStays?: boolean | undefined;
}

/** Looks into a context. Nothing here is state, is recorded, or affects the simulation. */
export class Diagnostics {
  readonly #world: World;

  /** @internal */
  constructor(world: World) {
    this.#world = world;
  }

  get isEnabled(): boolean {
    return this.#world.log.isEnabled;
  }

  /** A fresh copy. What the world holds is counted even while diagnostics are disabled. */
  get counters(): Counters {
    this.#world.core.requireAlive('counters');
    return { ...takeCensus(this.#world), ...this.#world.log.tally };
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
    this.#world.log.restart(capacity, requireBoolean(operation, 'includeStays', includeStays));
  }

  disable(): void {
    this.#world.log.restart(0, false);
  }

  /** The events since the last call, oldest first. */
  takeEvents(): DiagnosticEvent[] {
    return this.#world.log.take();
  }

  /** Describes the world at its committed poses. Only `queries` needs diagnostics to be enabled. */
  draw(options: DrawOptions = {}): DrawCommand[] {
    this.#world.core.requireAlive('draw');
    return drawWorld(this.#world, options, this.#world.log.queries);
  }
}
