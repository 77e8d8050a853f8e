import type { Checkpoint } from '../checkpoints/checkpoint.js';
import type { Command, Simulation, SimulationInfo } from '../simulation.js';
import type { EngineCore } from './core.js';

// A registered symbol, so that a stack recognises engines built on another installed copy of this package.
const CORE = /* @__PURE__ */ Symbol.for('orrery.engine-core.1');

export function coreOf(simulation: Simulation): EngineCore | undefined {
  return (simulation as unknown as Record<symbol, EngineCore | undefined> | undefined)?.[CORE];
}

/** The public face of an `EngineCore`. Every engine's class extends it. */
export abstract class Engine implements Simulation {
  readonly #core: EngineCore;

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

  /** Returns to a checkpoint, from this or another instance. A restore that throws has changed nothing. */
  restoreCheckpoint(checkpoint: Checkpoint): void {
    this.#core.restoreCheckpoint(checkpoint);
  }

  /** Ends the simulation; later use throws. Calling it again does nothing. */
  dispose(): void {
    this.#core.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
