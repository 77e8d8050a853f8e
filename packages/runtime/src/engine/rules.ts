import type { BlockList } from '../checkpoints/block-list.js';
import type { Block, Checkpoint, SimulationInfo } from '../checkpoints/checkpoint.js';
import type { FieldNamer } from '../checkpoints/diff.js';
import type { Renames } from '../checkpoints/renames.js';
import type { Data } from '../data/plain-data.js';
import type { ErrorHandler } from '../listeners.js';
import type { Command, Simulation } from '../simulation.js';

export interface EngineState {
  /** Must share nothing mutable with the engine. */
  readonly header: Data;
  /** What a `BlockCache` has captured, or any blocks in order of key. */
  readonly blocks: BlockList | readonly Block[];
  /** Checkpoints of simulations that the engine runs inside itself. */
  readonly members?: Checkpoint['members'];
}

/** A restore that has been checked. Every plan of a stack commits before any is told that it is done. */
export interface RestorePlan {
  /** Must not throw, so it runs no host code. */
  commit(): void;
  /** Host callbacks go here. */
  done?(): void;
}

/** What an engine supplies. `EngineCore` adds everything that the contract says about all engines. */
export interface EngineRules {
  readonly info: SimulationInfo;
  /** Set if a restore may change `info.tickRate`. */
  readonly tickRateIsState?: boolean;
  /** Every mutator, by command type. Each checks its untrusted argument before it changes anything. */
  readonly commands: Readonly<Record<string, (args: never) => unknown>>;
  /** Takes commands of other types, and those for members inside it, which are otherwise refused. */
  forward?(command: Command): void;
  /** Set if commands may throw after changing members of this scope; the core then undoes those changes. */
  readonly undoesCommands?: boolean;
  /** May refuse a tick without faulting the world. Changes no state, and may run twice for one tick. */
  prepareTick?(): void;
  /** `tickCount` rises after it returns. */
  step(): void;
  capture(): EngineState;
  /**
   * Checks the checkpoint, and changes nothing. A failed argument check is reported as damage to the checkpoint.
   * An undo takes back a failed command, so it keeps what is transient.
   */
  planRestore(checkpoint: Checkpoint, isUndo: boolean): RestorePlan;
  /**
   * Turns a checkpoint of an earlier `stateVersion` into today's layout, and changes nothing. It runs before
   * `upgrade` and `planRestore`, so every way of restoring opens old data. The core sets the new version.
   */
  migrateState?(checkpoint: Checkpoint): Checkpoint;
  /**
   * Fits a save from before a patch to this engine, for `planRestore` to check. Changes nothing. Work that needs the
   * restored world goes into `afterwards`. If that throws, the whole restore is undone.
   */
  upgrade?(checkpoint: Checkpoint, renames: Renames, afterwards: (() => void)[]): Checkpoint;
  /**
   * For an engine that keeps another's ids. When a save lacks it, `restoreSave` calls this with all the engines that
   * the save lacks, before anything changes. What it returns runs after the load.
   */
  planLoad?(newEngines: readonly Simulation[]): (() => void) | undefined;
  /** Names places in its blocks as users know them, for reports of differences. */
  readonly nameFields?: FieldNamer | undefined;
  /** Gets what an `onRestored` listener throws. Default: the console. */
  readonly onError?: ErrorHandler | undefined;
  dispose?(): void;
}
