import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { EngineCore } from '../engine/core.js';
import type { RestorePlan } from '../engine/rules.js';
import { callIsolated } from '../listeners.js';
import type { Simulation } from '../simulation.js';

const cores = /* @__PURE__ */ new WeakMap<Simulation, EngineCore>();

/** The contract has no way to ask whether a restore would succeed, but a refused one changes nothing. */
function planByTrial(simulation: Simulation, checkpoint: Checkpoint, isFaulted: boolean): RestorePlan {
  let present: Checkpoint | undefined;
  try {
    present = simulation.captureCheckpoint();
  } catch (error) {
    // After a fault there may be no state to keep, and only a restore can bring one back.
    if (!isFaulted) throw error;
  }
  simulation.restoreCheckpoint(checkpoint);
  if (present) simulation.restoreCheckpoint(present);
  return { commit: () => simulation.restoreCheckpoint(checkpoint) };
}

/** Lets a user's own implementation of `Simulation` take part in a stack. */
export function wrapForeign(simulation: Simulation & Partial<Disposable & { dispose(): void }>): EngineCore {
  const core: EngineCore =
    cores.get(simulation) ??
    new EngineCore({
      info: simulation.info,
      commands: {},
      forward: (command) => simulation.apply(command),
      step: () => simulation.tick(),
      capture: () => simulation.captureCheckpoint(),
      planRestore: (checkpoint) => planByTrial(simulation, checkpoint, core.scope.fault !== undefined),
      dispose: () => callIsolated(() => (simulation.dispose ?? simulation[Symbol.dispose])?.call(simulation)),
    });
  cores.set(simulation, core);
  if (core.path === '') core.tickCount = simulation.tickCount;
  return core;
}
