import type { Checkpoint, SimulationInfo } from '@orrery/runtime';
import {
  EngineCore,
  type EngineRules,
  type EngineState,
  type Renames,
  type RestorePlan,
  requireCheckpointFor,
} from '@orrery/runtime/engine';
import { migrateState } from './checkpoints/migrate.js';
import { renameParts } from './checkpoints/rename.js';
import { planRestore } from './checkpoints/restore.js';
import { decoders } from './commands/decoders.js';
import { CommandGate } from './commands/gate.js';
import { RawWrites } from './commands/raw-writes.js';
import type { RegistrySchema } from './definitions/schema.js';
import { noticeColumnWrites, noticeValueChanges } from './storage/notice-writes.js';
import { World, type WorldOptions } from './world.js';

/** A context as a `Simulation`. It has no systems of its own, so a tick only counts. */
export class ContextRules implements EngineRules {
  readonly info: SimulationInfo;
  readonly commands: EngineRules['commands'] = Object.fromEntries(
    Object.keys(decoders).map((type) => [type, (args) => this.gate.execute(type, args)]),
  );
  readonly onError: EngineRules['onError'];
  readonly world: World;
  readonly gate: CommandGate;

  constructor(registry: RegistrySchema, tickRate: number, options: WorldOptions) {
    this.info = Object.freeze({ kind: 'ecs', stateVersion: 2, rulesVersion: 2, tickRate });
    this.onError = options.onError;
    this.world = new World(new EngineCore(this), registry, options);
    this.gate = new CommandGate(this.world);
    this.world.core.scope.lenders.add(new RawWrites(this.world, this.gate));
  }

  prepareTick(): void {
    const { core, loops, stores } = this.world;
    loops.requireNone('tick');
    // One in turn, so that a tick costs far less than a loop over the component.
    for (const { retiredColumns } of stores) {
      if (retiredColumns.length > 0)
        retiredColumns[core.tickCount % retiredColumns.length]!.requireUnwritten('tick');
    }
  }

  step(): void {}

  capture(): EngineState {
    for (const store of this.world.stores) {
      for (const column of store.retiredColumns) column.requireUnwritten('captureCheckpoint');
      noticeValueChanges('captureCheckpoint', store, (error) => {
        throw error;
      });
      noticeColumnWrites(store);
    }
    return { header: {}, blocks: this.world.blocks.capture() };
  }

  planRestore(checkpoint: Checkpoint, isUndo: boolean): RestorePlan {
    return planRestore(this.world, checkpoint, isUndo);
  }

  migrateState(checkpoint: Checkpoint): Checkpoint {
    return migrateState(checkpoint);
  }

  upgrade(checkpoint: Checkpoint, renames: Renames): Checkpoint {
    requireCheckpointFor(this.info, checkpoint, true);
    return renameParts(checkpoint, renames);
  }

  dispose(): void {
    this.world.dispose();
  }
}
