import type { Checkpoint, SimulationInfo } from '../checkpoints/checkpoint.js';
import { requireNumber } from '../checks/arguments.js';
import type { Command, Simulation } from '../simulation.js';
import type { EngineCore } from './core.js';

// A registered symbol, so that a stack recognises engines built on another installed copy of this package.
const CORE = /* @__PURE__ */ Symbol.for('orrery.engine-core.1');

export function coreOf(simulation: Simulation): EngineCore | undefined {
  return (simulation as unknown as Record<symbol, EngineCore | undefined> | undefined)?.[CORE];
}

/** The public face of an `EngineCore`. Every engine's class extends it. */
export abstract class Engine implements Simulation {
  readonly #core: EngineCore;
  #isUpdating = false;
  /** Frame time that arrived while `updateAsync` was waiting. */
  #lateSeconds = 0;

  constructor(core: EngineCore) {
    this.#core = core;
    Object.defineProperty(this, CORE, { value: core });
  }

  get info(): SimulationInfo {
    return this.#core.info;
  }

  /** Completed ticks. */
  get tickCount(): number {
    return this.#core.tickCount;
  }

  /** True while recorded history runs again. Skip output to the host while it is. */
  get isReplaying(): boolean {
    return this.#core.isReplaying;
  }

  get isDisposed(): boolean {
    return this.#core.isDisposed;
  }

  /** Runs one tick. If it throws part-way, further ticks are refused until a checkpoint is restored. */
  tick(): void {
    this.#core.tick();
  }

  /** How far `update` has gone into the next tick, from 0 to 1: the weight for interpolated drawing. */
  get alpha(): number {
    return this.#core.clock.alpha;
  }

  /** Runs the ticks that a frame of this length makes due, at most a quarter of a second's, and returns how many. */
  update(deltaSeconds: number): number {
    return this.#core.update(deltaSeconds);
  }

  /**
   * Like `update`, but awaits `whenReady`, where that exists, before each tick. A frame loop need not await it: a
   * call made while another is waiting runs no tick, and its time counts towards the next.
   */
  async updateAsync(deltaSeconds: number): Promise<number> {
    const core = this.#core;
    core.requireOutermost('updateAsync');
    core.requireIdle('updateAsync');
    this.#lateSeconds += requireNumber('updateAsync', 'deltaSeconds', deltaSeconds, 0, 1e6);
    if (this.#isUpdating) return 0;
    const due = core.clock.advance(this.#lateSeconds);
    this.#lateSeconds = 0;
    this.#isUpdating = true;
    try {
      for (let i = 0; i < due; i++) {
        const ready = (this as Simulation).whenReady?.();
        if (ready) await ready;
        this.tick();
        core.isPaced = true;
      }
    } finally {
      this.#isUpdating = false;
    }
    return due;
  }

  /** Runs a command. One that throws has changed nothing. */
  apply(command: Command): void {
    this.#core.apply(command);
  }

  /** A 64-bit hash of everything that affects the future. It costs in proportion to what has changed. */
  computeStateHash(): bigint {
    return this.#core.computeStateHash();
  }

  /** The whole state. Blocks that have not changed are shared with earlier checkpoints. */
  captureCheckpoint(): Checkpoint {
    return this.#core.captureCheckpoint();
  }

  /**
   * Returns to a checkpoint, from this or another instance. A restore that throws has changed nothing.
   *
   * A checkpoint that this simulation captured costs only what has changed. One from a file, a peer, a copy or
   * another simulation is checked and loaded whole.
   */
  restoreCheckpoint(checkpoint: Checkpoint): void {
    this.#core.restoreCheckpoint(checkpoint);
  }

  /**
   * Calls `listener` after each restore, and after a failed game command's changes have been undone, so that what is
   * derived from the state can be built again. Returns the function that unsubscribes.
   */
  onRestored(listener: () => void): () => void {
    return this.#core.onRestored(listener);
  }

  /**
   * Ends the simulation; later use throws. Calling it again does nothing.
   *
   * It frees memory and threads even while you still hold the simulation or its handles.
   */
  dispose(): void {
    this.#core.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
