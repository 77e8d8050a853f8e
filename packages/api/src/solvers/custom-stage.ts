import { setBackstage } from '@orrery/atmos-core/internal';
import { OrreryError } from '@orrery/runtime/engine';
import { requireVoxel } from '../engine/lookup.js';
import type { WorldEngine } from '../engine/world-engine.js';
import type { CellRef } from '../positions.js';
import type { AtmosSolver, SolverContext, SolverOptions } from './solver.js';
import { CompiledTopology, type NeighborSelection } from './topology.js';

/** A host's solver, with its context and compiled neighbours. */
export class CustomStage {
  readonly name: string;
  readonly solver: AtmosSolver;
  readonly after: string | undefined;
  readonly selection: NeighborSelection | undefined;
  readonly #engine: WorldEngine;
  readonly #context: SolverContext;
  #topology: CompiledTopology | undefined;
  #isRunning = false;

  constructor(engine: WorldEngine, name: string, solver: AtmosSolver, { after, neighbors }: SolverOptions) {
    this.name = name;
    this.solver = solver;
    this.after = after;
    this.selection = neighbors && { ...neighbors };
    this.#engine = engine;
    const topology = (): CompiledTopology => this.#topology!;
    this.#context = {
      world: engine.world,
      deltaSeconds: engine.gas.deltaSeconds,
      get simulations() {
        return engine.world.simulations;
      },
      get config() {
        return engine.config;
      },
      get tickCount() {
        return engine.core.tickCount;
      },
      get isReplaying() {
        return engine.core.isReplaying;
      },
      get topology() {
        return topology();
      },
      locate(cell: CellRef) {
        const { chunk, slot } = requireVoxel('locate', engine.gas, cell);
        return { chunk: engine.handleOf(chunk), index: chunk.layout.indexOf(slot) };
      },
    };
    setBackstage(this.#context, {
      gas: engine.gas,
      beforeRawWrite: (operation) => {
        if (!this.#isRunning)
          throw new OrreryError('not-in-tick', operation, 'use a context only inside its solver.');
        engine.requireWritable(operation);
      },
    });
  }

  run(): void {
    const engine = this.#engine;
    if (this.#topology?.network !== engine.gas.links.network) {
      this.#topology = new CompiledTopology(engine, this.selection);
    }
    this.#isRunning = true;
    try {
      engine.fields.lendDuring(this.name, () => this.solver.solve(this.#context));
    } finally {
      this.#isRunning = false;
    }
  }
}
