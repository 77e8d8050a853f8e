import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { EngineCore, type EngineRules } from '../engine/core.js';
import type { Simulation } from '../simulation.js';

/** Lets a user's own implementation of `Simulation` take part in a stack. */
export function wrapForeign(simulation: Simulation): EngineCore {
  const rules: EngineRules = {
    info: simulation.info,
    commands: {},
    forward: (command) => simulation.apply(command),
    step: () => simulation.tick(),
    capture: () => simulation.captureCheckpoint(),
    planRestore(checkpoint: Checkpoint) {
      // The contract has no way to ask whether a restore would succeed, but a refused one changes nothing.
      const present = simulation.captureCheckpoint();
      simulation.restoreCheckpoint(checkpoint);
      simulation.restoreCheckpoint(present);
      return { commit: () => simulation.restoreCheckpoint(checkpoint) };
    },
  };
  const core = new EngineCore(rules);
  core.tickCount = simulation.tickCount;
  return core;
}
