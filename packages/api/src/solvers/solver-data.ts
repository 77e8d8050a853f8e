import { OrreryError, requireFunction, requireName, show } from '@orrery/runtime/engine';
import type { WorldEngine } from '../engine/world-engine.js';
import type { AtmosSimulation } from '../simulation.js';

/** Only this very object finds its value; the name is for messages. */
export interface SolverDataKey<T> {
  readonly name: string;
  create(simulation: AtmosSimulation): T;
}

/**
 * Defines a value that each simulation builds on first use, for solvers to share. It is outside checkpoints and
 * hashes, and a restore or a change of configuration drops it. `create` may read the simulation but not change it.
 */
export function defineSolverData<T extends {}>(
  name: string,
  create: (simulation: AtmosSimulation) => T,
): SolverDataKey<T> {
  requireFunction('defineSolverData', 'create', create);
  return Object.freeze({ name: requireName('defineSolverData', 'the name', name), create });
}

/** One simulation's shared values. */
export class SolverDataCache {
  readonly #values = new Map<SolverDataKey<unknown>, unknown>();
  readonly #underWay: SolverDataKey<unknown>[] = [];

  get<T>(engine: WorldEngine, simulation: AtmosSimulation, key: SolverDataKey<T>): T {
    if (this.#values.has(key)) return this.#values.get(key) as T;
    const operation = 'getSolverData';
    requireFunction(operation, "the key's create", key?.create);
    if (this.#underWay.includes(key)) {
      const cycle = [...this.#underWay.slice(this.#underWay.indexOf(key)), key].map(({ name }) => show(name));
      throw new OrreryError('cycle', operation, `${cycle.join(' needs ')}. Break the cycle.`);
    }
    this.#underWay.push(key);
    try {
      const value = engine.readOnly(() => key.create(simulation));
      if (value === undefined || value === null) {
        throw new OrreryError(
          'invalid-argument',
          operation,
          `${show(key.name)} was created as ${value}. Return a value.`,
        );
      }
      this.#values.set(key, value);
      return value;
    } finally {
      this.#underWay.pop();
    }
  }
}
