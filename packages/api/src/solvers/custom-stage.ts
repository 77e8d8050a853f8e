import { grantStorageAccess } from '@orrery/atmos-core/internal';
import { OrreryError } from '@orrery/runtime/engine';
import type { ChunkHandles } from '../chunk.js';
import { requireVoxel } from '../engine/lookup.js';
import type { CustomStage } from '../engine/stages.js';
import type { WorldState } from '../engine/world-state.js';
import type { AtmosSolver, SolverContext, SolverOptions } from './solver.js';
import { CompiledTopology } from './topology.js';

/** Makes a stage of a host's solver, with its context and its compiled neighbours. */
export function createCustomStage(
  world: SolverContext['world'],
  state: WorldState,
  handles: ChunkHandles,
  name: string,
  solver: AtmosSolver,
  { after, neighbors }: SolverOptions,
): CustomStage {
  const { gas, core } = state;
  const selection = neighbors && { ...neighbors };
  let topology: CompiledTopology | undefined;
  let isRunning = false;
  const context: SolverContext = {
    world,
    deltaSeconds: gas.deltaSeconds,
    get simulations() {
      return world.simulations;
    },
    get config() {
      return state.config;
    },
    get tickCount() {
      return core.tickCount;
    },
    get isReplaying() {
      return core.isReplaying;
    },
    get topology() {
      return topology!;
    },
    locate(cell) {
      const { chunk, slot } = requireVoxel('locate', gas, cell);
      return { chunk: handles.of(chunk), index: chunk.layout.indexOf(slot) };
    },
  };
  grantStorageAccess(context, {
    gas,
    beforeRawWrite(operation) {
      if (!isRunning)
        throw new OrreryError('not-in-tick', operation, 'use a context only inside its solver.');
      state.requireWritable(operation);
    },
  });

  function run(): void {
    if (topology?.network !== gas.links.network) topology = new CompiledTopology(state, handles, selection);
    isRunning = true;
    try {
      state.fields.lendDuring(name, () => solver.solve(context));
    } finally {
      isRunning = false;
    }
  }
  return { solver, after, neighbors: selection?.key, run };
}
