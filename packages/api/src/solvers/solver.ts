import type { AtmosChunk } from '../chunk.js';
import type { AtmosConfig } from '../config/config.js';
import type { Dependent } from '../engine/dependencies.js';
import type { CellRef } from '../positions.js';
import type { AtmosSimulation, AtmosWorld } from '../world.js';
import type { NeighborSelection, Topology } from './topology.js';

/** What a solver is given each tick. */
export interface SolverContext {
  readonly world: AtmosWorld;
  /** The same order on every machine. */
  readonly simulations: readonly AtmosSimulation[];
  /** As it was when the tick started. */
  readonly config: AtmosConfig;
  /** Completed ticks. */
  readonly tickCount: number;
  readonly deltaSeconds: number;
  /** Skip output to the host while this is true. */
  readonly isReplaying: boolean;
  /** Empty unless the solver was registered with `neighbors`. */
  readonly topology: Topology;
  /** A cell's chunk, and its index there. */
  locate(cell: CellRef): { readonly chunk: AtmosChunk; readonly index: number };
}

/** A solver as an object. The world never checkpoints, copies or disposes it, so keep only scratch in it. */
export interface AtmosSolver extends Dependent {
  solve(context: SolverContext): void;
  /** Called after every restore, enabled or not, and possibly more than once. Clear scratch here. */
  onRestored?(): void;
}

export interface SolverOptions {
  /** The stage to run directly before. With neither this nor `after`, it runs last. */
  readonly before?: string | undefined;
  /** The stage to run after. Solvers placed after one stage run in the order of their registration. */
  readonly after?: string | undefined;
  readonly neighbors?: NeighborSelection | undefined;
}
