import { requireInteger, requireNumber, requireOptions } from './checks/arguments.js';

export interface FixedStepClockOptions {
  /** Ticks a second. */
  readonly tickRate: number;
  /** The most ticks that one frame may ask for. Default: a quarter of a second's worth. */
  readonly maxCatchUpTicks?: number | undefined;
}

// In ticks. Without it, three frames of 1/60 s could add up to just under one tick of 1/20 s.
const ROUNDING_TOLERANCE = 1e-9;

/** Turns frame times into whole ticks. It is never part of a world's state. */
export class FixedStepClock {
  readonly tickRate: number;
  readonly maxCatchUpTicks: number;
  #owedTicks = 0;
  #droppedTicks = 0;

  constructor(options: FixedStepClockOptions) {
    const operation = 'FixedStepClock';
    requireOptions(operation, options, ['tickRate', 'maxCatchUpTicks']);
    this.tickRate = requireNumber(operation, 'tickRate', options.tickRate, 0.001);
    const limit = options.maxCatchUpTicks ?? Math.ceil(this.tickRate / 4);
    this.maxCatchUpTicks = requireInteger(operation, 'maxCatchUpTicks', limit, 1);
  }

  /** How far time has gone into the next tick, from 0 to 1: the weight for interpolated drawing. */
  get alpha(): number {
    return Math.max(0, this.#owedTicks);
  }

  /** Ticks given up so far because frames were too long. The simulation slowed down by that much. */
  get droppedTicks(): number {
    return this.#droppedTicks;
  }

  /** Adds a frame's time, and returns how many ticks to run now. */
  advance(deltaSeconds: number): number {
    this.#owedTicks += requireNumber('update', 'deltaSeconds', deltaSeconds, 0, 1e9) * this.tickRate;
    const due = Math.floor(this.#owedTicks + ROUNDING_TOLERANCE);
    const granted = Math.min(due, this.maxCatchUpTicks);
    this.#owedTicks -= due;
    this.#droppedTicks += due - granted;
    return granted;
  }

  /** Forgets the part of a tick that has built up. */
  reset(): void {
    this.#owedTicks = 0;
  }
}
