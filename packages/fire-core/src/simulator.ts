import type { Simulation } from '@orrery/runtime';
import type { FireChange } from './changes/change.js';
import type { FireDeltas } from './deltas.js';
import type { FireCell } from './field/columns.js';
import type { FireField } from './field/field.js';
import type { CellAddress, FireGrid } from './grid.js';
import type { FireParameters, FireTuning } from './parameters.js';

/** The way that the air moves, in whole metres a second from -15 to 15. */
export interface Wind {
  readonly x: number;
  readonly y: number;
}

/** What one tick did. */
export interface FireStep {
  /** Counted from 1: the simulator's `tickCount` once the tick is complete. */
  readonly tick: number;
  readonly deltas: FireDeltas;
}

/** Called in each tick, once reads show its result. Changes that it registers apply in the next tick. */
export type FireListener = (step: FireStep) => void;

/** All that a host needs of a fire simulation, with no GPU type in it. */
export interface FireSimulator extends Simulation {
  readonly grid: FireGrid;
  readonly seed: number;
  /** As last set. */
  readonly parameters: FireParameters;
  /** As last set. */
  readonly wind: Wind;
  /** The latest tick. It is part of the state, so a system may read it at any time, also after a restore. */
  readonly lastStep: FireStep;
  /** Cells in flames. */
  readonly burningCount: number;
  /** Cells that have lost fuel to fire and are not in flames now. */
  readonly burntCount: number;
  /** Whether the last tick changed nothing, and nothing is hot, in the air or queued. */
  readonly isIdle: boolean;
  getCell(cell: CellAddress): FireCell;
  /** A copy of the whole grid. */
  captureField(): FireField;
  /** Queues a change. The next tick applies the queue in order, after its rules have run. */
  registerChange(change: FireChange): void;
  /** Queues all of the changes or, if one is refused, none. */
  registerChanges(changes: readonly FireChange[]): void;
  /** Like a change, it is applied by the next tick, and the rules answer in the one after. */
  setWind(wind: Wind): void;
  /** Applied like `setWind`. Without a preset, the parameters that it leaves out stay as they are. */
  setParameters(tuning: FireTuning): void;
  /** Returns the function that unsubscribes. A listener that throws stops neither the tick nor the others. */
  onStep(listener: FireListener): () => void;
  /** For views that follow the deltas, and must start again after a restore. */
  onRestored(listener: () => void): () => void;
  /** Resolves when the next tick can run. */
  whenReady(): Promise<void>;
}
