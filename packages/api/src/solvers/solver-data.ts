import { requireFunction, requireName } from '@orrery/runtime/engine';
import type { AtmosSimulation } from '../world.js';

/** Only this very object finds its value; the name is for messages. */
export interface SolverDataKey<T> {
  readonly name: string;
  create(simulation: AtmosSimulation): T;
}

/**
 * Defines a value that each simulation builds on first use, for solvers to share. It is outside checkpoints and hashes,
 * and a restore or a change of configuration drops it. `create` may read the simulation but not change it. It may read
 * other keys too, but a cycle throws. If it throws or returns null, nothing is cached. Values survive ticks and changes
 * to the pipeline.
 */
export function defineSolverData<T extends {}>(
  name: string,
  create: (simulation: AtmosSimulation) => T,
): SolverDataKey<T> {
  requireFunction('defineSolverData', 'create', create);
  return Object.freeze({ name: requireName('defineSolverData', 'the name', name), create });
}
