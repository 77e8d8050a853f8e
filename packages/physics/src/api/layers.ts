import { CharacterStore } from '../characters/store.js';
import { FluidStore } from '../forces/fluids.js';
import { radialCommands } from '../forces/radial-impulse.js';
import { Grounding } from '../grounding/grounding.js';
import { Agents } from '../hosting/agents.js';
import { Coroutines } from '../hosting/coroutines.js';
import { Phases } from '../hosting/phases.js';
import { PreSolveHooks } from '../hosting/pre-solve.js';
import { VehicleStore } from '../vehicles/store.js';
import type { World } from '../world/world.js';

/** The core, and everything that a `PhysicsContext` builds on it. */
export interface Layers {
  readonly world: World;
  readonly grounding: Grounding;
  readonly characters: CharacterStore;
  readonly vehicles: VehicleStore;
  readonly fluids: FluidStore;
  readonly agents: Agents;
  readonly coroutines: Coroutines;
  readonly phases: Phases;
  readonly preSolve: PreSolveHooks;
}

export function addLayers(world: World): Layers {
  const grounding = new Grounding(world);
  const characters = new CharacterStore(world, grounding);
  const [agents, coroutines, phases] = [new Agents(world), new Coroutines(world), new Phases(world)];
  const [vehicles, preSolve] = [new VehicleStore(world), new PreSolveHooks(world)];
  const fluids = new FluidStore(world);
  world.extend({ commands: radialCommands(world) });
  // Tyres answer to the fluids' forces. Characters move before a suspension of their ground runs out, and coroutines run before the hooks.
  for (const extension of [fluids, characters, vehicles, grounding, agents, coroutines, phases, preSolve])
    world.extend(extension);
  return { world, grounding, characters, vehicles, fluids, agents, coroutines, phases, preSolve };
}
