import type { EngineRules } from '@orrery/runtime/engine';
import { feedInputs, planInputs } from '../bodies/inputs.js';
import { deactivate, destroy, lifeCommands } from '../bodies/life-commands.js';
import { motionCommands } from '../bodies/motion-commands.js';
import { createFieldNamer } from '../diagnostics/field-names.js';
import type { GridStore } from '../grids/store.js';
import { jointCommands } from '../joints/commands.js';
import { ragdollCommands } from '../ragdolls/commands.js';
import { BLOCKED } from '../state/codes.js';
import { Checkpoints } from './checkpoints.js';
import { settingsCommands } from './commands.js';
import { gridOwnerOf } from './grid-owner.js';
import { migrateState } from './migrate.js';
import type { Configuration } from './settings.js';
import { World } from './world.js';

function step(world: World): void {
  const { kernel, colliders, events, log } = world;
  if (!world.isStepOpen) world.openStep();
  world.announce('beforeSolver');
  events.beginStep();
  colliders.prisms.build(world.configuration.settings);
  colliders.attachments.list();
  kernel.calls.step();
  log.endStep(kernel);
  world.announce('afterSolver');
  const fresh = events.endStep();
  for (const [kind, id] of fresh)
    if (kind === BLOCKED) world.announce('interrupted', colliders.find(id)!.slot);
  for (const [id, removal] of events.dispatch(fresh) ?? []) {
    // An attachment may have gone with its body.
    const slot = colliders.find(id)?.slot;
    if (slot !== undefined) (removal === 'destroy' ? destroy : deactivate)(world, slot);
  }
  world.announce('closeStep');
  world.isStepOpen = false;
}

function rulesOf(world: World, ownsGrids: boolean): EngineRules {
  const checkpoints = new Checkpoints(world);
  return {
    get info() {
      return world.info;
    },
    tickRateIsState: true,
    commands: world.commands,
    prepareTick() {
      world.guard('tick');
      world.kernel.pool.requireHealthy();
      world.announce('prepareTick');
    },
    step: () => step(world),
    migrateState,
    nameFields: createFieldNamer,
    capture: () => checkpoints.capture(),
    planRestore: (checkpoint) => checkpoints.planRestore(checkpoint),
    dispose() {
      world.grids.leaveOwner();
      if (ownsGrids) world.grids.dispose();
      world.kernel.dispose();
    },
  };
}

/** A world with the core's own commands, and no more. */
export function createWorld(
  configuration: Configuration,
  grids: GridStore,
  ownsGrids: boolean,
  workers: number,
): World {
  const world = new World(configuration, grids, workers, (world) => rulesOf(world, ownsGrids));
  const commands = [lifeCommands, motionCommands, jointCommands, ragdollCommands, settingsCommands].map(
    (list) => list(world),
  );
  world.extend({
    commands: Object.assign({}, ...commands, grids.commands),
    beforeSolver: () => feedInputs(world),
    planRestore: (blocks) => planInputs(world.colliders, blocks),
  });
  world.extend({
    planRestore(blocks) {
      const loadEvents = world.events.last.planRestore(blocks);
      return () => {
        loadEvents();
        world.colliders.attachments.isStale = true;
      };
    },
  });
  grids.owner = gridOwnerOf(world);
  return world;
}
