import type { Checkpoint } from './checkpoints/checkpoint.js';

export interface SimulationInfo {
  readonly kind: string;
  /** Changes when the layout of checkpoints changes. */
  readonly stateVersion: number;
  /** Changes when the same state and commands give other results. */
  readonly rulesVersion: number;
  /** Ticks a second. */
  readonly tickRate: number;
}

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
