import { migrateGasWorld, planWorldRestore } from '@orrery/atmos-core/internal';
import type { Block, Checkpoint, SimulationInfo } from '@orrery/runtime';
import {
  badCheckpoint,
  EngineCore,
  type EngineRules,
  type EngineState,
  isRecord,
  type Renames,
  type RestorePlan,
  requireCheckpointFor,
  restating,
  wrongValue,
} from '@orrery/runtime/engine';
import { barrierCommands } from '../barriers/commands.js';
import { AtmosConfig, rulesOf } from '../config/config.js';
import type { AtmosConfigOptions } from '../config/options.js';
import { linkCommands } from '../links/commands.js';
import { mixtureCommands } from '../mixtures/commands.js';
import { outsideCommands } from '../outside/outside.js';
import { solidCommands } from '../solids/solids.js';
import { gridCommands } from './grid-commands.js';
import type { SavedStage } from './stages.js';
import { upgradeWorld } from './upgrade.js';
import { WorldState } from './world-state.js';

function requireConfig(block: Block | undefined): Block {
  if (block) return block;
  throw badCheckpoint('it has no configuration');
}

/** The gas engine as the runtime sees it: its commands, its step, and how its state is captured and restored. */
export class AtmosRules implements EngineRules {
  readonly info: SimulationInfo;
  readonly commands: EngineRules['commands'];
  readonly state: WorldState;

  constructor(config: AtmosConfig, tickRate: number, workers: number) {
    this.info = Object.freeze({ kind: 'atmos', stateVersion: 2, rulesVersion: 2, tickRate });
    const state = new WorldState(new EngineCore(this), config, workers);
    this.state = state;
    const commands: EngineRules['commands'] = {
      ...gridCommands(state),
      ...mixtureCommands(state),
      ...linkCommands(state),
      ...barrierCommands(state),
      ...solidCommands(state),
      ...outsideCommands(state),
      setConfig: (options: AtmosConfigOptions) => state.setConfig(new AtmosConfig(options)),
      setSolverEnabled: (args: { name: string; isEnabled: boolean }) =>
        state.stages.setEnabled(args.name, args.isEnabled),
    };
    const guard = (type: string, args: unknown): unknown => {
      state.requireWritable(type);
      if (!isRecord(args)) throw wrongValue(type, 'its argument', 'a plain object', args);
      return commands[type]!(args as never);
    };
    this.commands = Object.fromEntries(
      Object.keys(commands).map((type) => [type, (args: unknown) => guard(type, args)]),
    );
  }

  prepareTick(): void {
    const { state } = this;
    state.requireWritable('tick');
    state.requireBetweenTicks('tick');
    state.gas.store.pool.requireHealthy();
    state.stages.resolveDependencies();
    state.config.requireSettingsUnchanged('tick');
  }

  step(): void {
    const { state } = this;
    try {
      state.gas.beginTick();
      state.stages.run();
      state.gas.endTick();
      state.config.requireSettingsUnchanged('tick');
      if (state.nextConfig) state.applyConfig(state.nextConfig);
      state.gas.store.watchers.tickEnded();
    } catch (error) {
      state.gas.abandonTick();
      throw error;
    } finally {
      if (state.nextConfig) state.gas.expectRules(state.gas.store.rules);
      state.nextConfig = undefined;
    }
  }

  capture(): EngineState {
    const { gas, stages } = this.state;
    this.state.prepareCapture();
    return { header: { ...gas.captureHeader(), solvers: stages.save() }, blocks: gas.store.cache.capture() };
  }

  planRestore(checkpoint: Checkpoint, isUndo: boolean): RestorePlan {
    const { state } = this;
    const { header } = checkpoint;
    state.requireWritable('restoreCheckpoint');
    state.requireBetweenTicks('restoreCheckpoint');
    if (!isRecord(header)) throw badCheckpoint('it has no header');
    state.fields.markKeptWrites();
    const blocks = state.gas.store.cache.compare(checkpoint);
    const configBlock = requireConfig(blocks.take('config'));
    const config = state.configIn(configBlock);
    state.fields.requireCompatible(blocks.changed);
    const loadStages = state.stages.planRestore(header.solvers);
    const loadGas = planWorldRestore(
      state.gas,
      header,
      blocks,
      config === state.config ? state.gas.store.rules : rulesOf(config),
      (header.solvers as SavedStage[]).some(({ name, isEnabled }) => name === 'advection' && isEnabled),
    );
    return {
      commit() {
        loadStages();
        loadGas();
        if (!isUndo) state.dropTransientState();
        state.adoptConfig(config);
        state.configSlot.adopt(configBlock);
      },
      done: () => isUndo || state.stages.notifyRestored(),
    };
  }

  migrateState(checkpoint: Checkpoint): Checkpoint {
    return migrateGasWorld(checkpoint);
  }

  upgrade(checkpoint: Checkpoint, renames: Renames): Checkpoint {
    const { state } = this;
    requireCheckpointFor(this.info, checkpoint, true);
    const configBlock = requireConfig(checkpoint.blocks.find(({ key }) => key === 'config'));
    const saved = restating({ code: 'invalid-checkpoint' }, () => state.configIn(configBlock));
    return upgradeWorld(checkpoint, renames, saved, { config: state.config, stages: state.stages.save() });
  }

  dispose(): void {
    this.state.gas.dispose();
  }
}
