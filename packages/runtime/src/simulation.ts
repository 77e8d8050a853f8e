import type { Checkpoint, SimulationInfo } from './checkpoints/checkpoint.js';

/** A change from outside, as plain data. */
export interface Command {
  readonly type: string;
  /** In a stack, the member that it is for. Nested stacks join names with `:`. */
  readonly member?: string;
  readonly args?: unknown;
}

/** The shape of every engine, and of every stack of engines. */
export interface Simulation {
  readonly info: SimulationInfo;
  /** Completed ticks. */
  readonly tickCount: number;
  /** Runs one tick. If it throws part-way, further ticks are refused until a checkpoint is restored. */
  tick(): void;
  /** A command that throws has changed nothing. */
  apply(command: Command): void;
  computeStateHash(): bigint;
  captureCheckpoint(): Checkpoint;
  /** A restore that throws has changed nothing. */
  restoreCheckpoint(checkpoint: Checkpoint): void;
  /** Where this exists, await it before each tick. */
  whenReady?(): Promise<void>;
}
