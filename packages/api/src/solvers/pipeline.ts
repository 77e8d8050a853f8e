import { builtInStages } from '@orrery/atmos-core/internal';
import {
  invalidArgument,
  OrreryError,
  requireBoolean,
  requireFunction,
  requireName,
  requireOptions,
  show,
} from '@orrery/runtime/engine';
import { type CustomStage, defaultStages, type StageListener } from '../engine/stages.js';
import type { WorldState } from '../engine/world-state.js';
import type { AtmosSolver, SolverContext, SolverOptions } from './solver.js';

/** The names of the built-in stages, in their default order. */
export const builtInSolvers = {
  /** Flow, diffusion and vacuum clean-up between ordinary neighbours. */
  advection: 'advection',
  /** Flow and diffusion through links. While `advection` is enabled, they take their turns within its steps. */
  explicitGasTransport: 'explicit-gas-transport',
  /** Conduction between ordinary neighbours. */
  thermodynamics: 'thermodynamics',
  /** Conduction through links, likewise within the steps of `thermodynamics`. */
  explicitThermalTransport: 'explicit-thermal-transport',
  condensation: 'condensation',
  /** While it is enabled, flames also spread as each tick begins. */
  gasReactions: 'gas-reactions',
} as const;

export interface StageInfo {
  readonly name: string;
  readonly isEnabled: boolean;
  readonly isBuiltIn: boolean;
}

function toSolver(operation: string, solver: AtmosSolver | ((context: SolverContext) => void)): AtmosSolver {
  if (typeof solver === 'function' && solver.prototype?.solve) {
    throw invalidArgument(operation, `${solver.name} is a class. Pass an instance of it.`);
  }
  const instance = typeof solver === 'function' ? { solve: solver } : solver;
  requireFunction(operation, "the solver's solve", instance?.solve);
  if (Symbol.toStringTag in instance.solve) {
    throw invalidArgument(
      operation,
      'a solver must finish inside its tick, so it cannot be async or a generator.',
    );
  }
  return instance;
}

type StageFactory = (name: string, solver: AtmosSolver, options: SolverOptions) => CustomStage;

/**
 * The stages that a world runs each tick. Solvers are code, so `register`, `unregister` and `resetToDefaults` are
 * refused during a tick, a recording or a replay.
 */
export class SolverPipeline {
  readonly #state: WorldState;
  readonly #createStage: StageFactory;

  /** @internal */
  constructor(state: WorldState, createStage: StageFactory) {
    this.#state = state;
    this.#createStage = createStage;
  }

  /** In the order in which they run. */
  get stages(): readonly StageInfo[] {
    return this.#state.stages.list.map(({ name, isEnabled, custom }) => ({
      name,
      isEnabled,
      isBuiltIn: !custom,
    }));
  }

  /**
   * Checkpoints know a solver by `name` alone, so it may switch between function and class. Its edits are not recorded,
   * since a replay runs it again. Its changes to links, the configuration and which stages are enabled take effect at
   * the next tick.
   */
  register(
    name: string,
    solver: AtmosSolver | ((context: SolverContext) => void),
    options: SolverOptions = {},
  ): void {
    const operation = 'solvers.register';
    const { core, stages } = this.#state;
    core.requireSetUp(operation);
    requireName(operation, 'the name', name);
    const instance = toSolver(operation, solver);
    const { before, after, neighbors } = requireOptions(operation, options, ['before', 'after', 'neighbors']);
    if (neighbors !== undefined) {
      requireOptions(operation, neighbors, ['key', 'includeCartesian', 'links'], 'neighbors');
      requireName(operation, 'neighbors.key', neighbors.key);
      requireBoolean(operation, 'neighbors.includeCartesian', neighbors.includeCartesian ?? false);
      if (neighbors.links !== undefined) requireFunction(operation, 'neighbors.links', neighbors.links);
    }
    if (Object.hasOwn(builtInStages, name) || stages.list.some((stage) => stage.name === name)) {
      throw new OrreryError('duplicate', operation, `the name ${show(name)} is taken. Choose another.`);
    }
    if (before !== undefined && after !== undefined) {
      throw invalidArgument(operation, 'give before or after, not both.');
    }
    let index = stages.list.length;
    if (before !== undefined) index = stages.indexOf(operation, before);
    if (after !== undefined) index = stages.placeAfter(operation, after);
    const custom = this.#createStage(name, instance, { after, neighbors });
    stages.replace(stages.list.toSpliced(index, 0, { name, isEnabled: true, custom }));
  }

  /** Removes a stage, built-in or not, and returns whether there was one. */
  unregister(name: string): boolean {
    const { core, stages } = this.#state;
    core.requireSetUp('solvers.unregister');
    const others = stages.list.filter((stage) => stage.name !== name);
    if (others.length === stages.list.length) return false;
    stages.replace(others);
    return true;
  }

  /** Leaves the built-in stages alone in the pipeline, all enabled. */
  resetToDefaults(): void {
    this.#state.core.requireSetUp('solvers.resetToDefaults');
    this.#state.stages.replace(defaultStages());
  }

  /**
   * Turns a stage on or off. It is an ordinary command, which recordings keep. Inside a tick, it takes effect at the
   * next.
   */
  setEnabled(name: string, isEnabled: boolean): void {
    this.#state.core.run('setSolverEnabled', { name, isEnabled });
  }

  /** Fills in the enabled solvers' dependencies now, so that a missing one throws here and not from `tick`. */
  resolveDependencies(): void {
    this.#state.core.requireIdle('solvers.resolveDependencies');
    this.#state.stages.resolveDependencies();
  }

  /**
   * Lets a profiler time the stages. The listener may only read, and what it throws goes to the console. Returns the
   * function that unsubscribes.
   */
  onStage(listener: StageListener): () => void {
    requireFunction('solvers.onStage', 'start or end', listener?.start ?? listener?.end);
    return this.#state.stages.listeners.add(listener);
  }
}
