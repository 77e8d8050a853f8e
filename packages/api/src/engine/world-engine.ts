import { type Chunk, GasWorld, type Grid, planWorldRestore } from '@orrery/atmos-core/internal';
import type { Block, Checkpoint, Data, SimulationInfo } from '@orrery/runtime';
import {
  type BlockSlot,
  badCheckpoint,
  EngineCore,
  type EngineRules,
  type EngineState,
  isRecord,
  OrreryError,
  type Renames,
  type RestorePlan,
  requireCheckpointFor,
  show,
} from '@orrery/runtime/engine';
import { AtmosChunk } from '../chunk.js';
import { AtmosConfig, rulesOf } from '../config/config.js';
import type { AtmosConfigOptions } from '../config/options.js';
import { linkCommands } from '../links/commands.js';
import { mixtureCommands } from '../mixtures/commands.js';
import { Sampler } from '../reading/sampler.js';
import type { AtmosSimulation } from '../simulation.js';
import { FieldAccess } from '../solvers/field-access.js';
import { Services } from '../solvers/services.js';
import type { SolverDataCache } from '../solvers/solver-data.js';
import { type SavedStage, Stages } from '../solvers/stages.js';
import type { AtmosWorld } from '../world.js';
import { gridCommands } from './grid-commands.js';
import { upgradeWorld } from './upgrade.js';

export type Commands = EngineRules['commands'];

/** What all the handles of one world share: the gas, the configuration and the pipeline, as one engine. */
export class WorldEngine implements EngineRules {
  readonly info: SimulationInfo;
  readonly commands: Commands;
  readonly core: EngineCore = new EngineCore(this);
  readonly gas: GasWorld;
  readonly stages: Stages = new Stages(this);
  readonly services: Services = new Services(this.core);
  readonly fields: FieldAccess;
  readonly simulations: WeakMap<Grid, AtmosSimulation> = new WeakMap();
  solverData: WeakMap<Grid, SolverDataCache> = new WeakMap();
  /** Set by the facade as soon as it exists. */
  world!: AtmosWorld;
  config: AtmosConfig;
  sampler: Sampler;
  readonly #chunkHandles = new WeakMap<Chunk, AtmosChunk>();
  readonly #configSlot: BlockSlot;
  #nextConfig: AtmosConfig | undefined;
  #readOnlyDepth = 0;

  constructor(config: AtmosConfig, tickRate: number, workers: number) {
    this.info = Object.freeze({ kind: 'atmos', stateVersion: 1, rulesVersion: 2, tickRate });
    this.config = config;
    this.gas = new GasWorld(rulesOf(config), tickRate, workers);
    this.fields = new FieldAccess(this.core, this.gas.store.lentFields);
    this.sampler = new Sampler(this.gas.store.rules, tickRate);
    this.#configSlot = this.gas.store.cache.add('config', () => ({
      header: this.config.toJSON() as Data,
      fields: {},
    }));
    const commands: Commands = {
      ...gridCommands(this),
      ...mixtureCommands(this),
      ...linkCommands(this),
      setConfig: (options: AtmosConfigOptions) => this.#setConfig(new AtmosConfig(options)),
      setSolverEnabled: (args: { name: string; isEnabled: boolean }) =>
        this.stages.setEnabled(args.name, args.isEnabled),
    };
    const guard = (type: string, args: unknown): unknown => {
      this.requireWritable(type);
      if (isRecord(args)) return commands[type]!(args as never);
      throw new OrreryError(
        'invalid-argument',
        type,
        `its argument must be a plain object, but is ${show(args)}.`,
      );
    };
    this.commands = Object.fromEntries(
      Object.keys(commands).map((type) => [type, (args: unknown) => guard(type, args)]),
    );
  }

  handleOf(chunk: Chunk): AtmosChunk {
    if (!this.#chunkHandles.has(chunk)) this.#chunkHandles.set(chunk, new AtmosChunk(this, chunk));
    return this.#chunkHandles.get(chunk)!;
  }

  /** Runs host code that a replay would not run in the same way, so that it cannot change the world. */
  readOnly<T>(read: () => T): T {
    this.#readOnlyDepth++;
    try {
      return read();
    } finally {
      this.#readOnlyDepth--;
    }
  }

  requireWritable(operation: string): void {
    if (this.#readOnlyDepth === 0) return;
    const problem =
      'data factories, link selectors, stage listeners and onRestored may only read. Do this in a solver.';
    throw new OrreryError('read-only', operation, problem);
  }

  /** For changes to which chunks exist, which loops over chunks and live views could not survive. */
  requireBetweenTicks(operation: string): void {
    if (!this.core.isTicking && !this.gas.store.heap.isPinned) return;
    throw new OrreryError(
      'busy',
      operation,
      'a tick is running, or live views are open. Call this afterwards.',
    );
  }

  /** What `setConfig` builds on: the configuration that the next tick would have. */
  get latestConfig(): AtmosConfig {
    return this.#nextConfig ?? this.config;
  }

  /** After a restore: solver data and scratch fields may describe a future that has gone. */
  dropTransientState(grids: readonly Grid[]): void {
    for (const grid of grids) {
      for (const chunk of grid.chunks) chunk.fields.clearScratch();
      this.solverData.delete(grid);
    }
  }

  /** Between ticks: deals with what the host has written to the field arrays and the settings that it holds. */
  checkLentState(operation: string): void {
    this.fields.findKeptWrites(operation);
    this.config.requireSettingsUnchanged(operation);
  }

  prepareTick(): void {
    this.requireWritable('tick');
    this.requireBetweenTicks('tick');
    this.gas.store.pool.requireHealthy();
    this.stages.resolveDependencies();
    this.config.requireSettingsUnchanged('tick');
  }

  step(): void {
    try {
      this.gas.beginTick();
      this.stages.run();
      this.gas.endTick();
      this.config.requireSettingsUnchanged('tick');
      if (this.#nextConfig) this.#applyConfig(this.#nextConfig);
    } catch (error) {
      this.gas.abandonTick();
      throw error;
    } finally {
      this.#nextConfig = undefined;
    }
  }

  capture(): EngineState {
    this.requireBetweenTicks('captureCheckpoint');
    this.checkLentState('captureCheckpoint');
    const header = this.gas.captureHeader();
    header.solvers = this.stages.save();
    return { header, blocks: this.gas.store.cache.capture() };
  }

  planRestore({ header, blocks }: Checkpoint, isUndo: boolean): RestorePlan {
    this.requireWritable('restoreCheckpoint');
    this.requireBetweenTicks('restoreCheckpoint');
    const configBlock = blocks.find(({ key }) => key === 'config');
    if (!isRecord(header) || !configBlock) throw badCheckpoint('it has no header or no configuration');
    const config = this.#configIn(configBlock);
    const rules = config === this.config ? this.gas.store.rules : rulesOf(config);
    this.fields.requireCompatible(blocks);
    const loadStages = this.stages.planRestore(header.solvers);
    const loadGas = planWorldRestore(
      this.gas,
      header,
      blocks.filter((block) => block !== configBlock),
      rules,
      (header.solvers as SavedStage[]).some(({ name, isEnabled }) => name === 'advection' && isEnabled),
    );
    return {
      commit: () => {
        loadStages();
        loadGas();
        if (!isUndo) this.dropTransientState(this.gas.grids);
        this.#adoptConfig(config);
        this.#configSlot.adopt(configBlock);
      },
      done: () => isUndo || this.stages.notifyRestored(),
    };
  }

  upgrade(checkpoint: Checkpoint, renames: Renames): Checkpoint {
    requireCheckpointFor(this.info, checkpoint, true);
    const configBlock = checkpoint.blocks.find(({ key }) => key === 'config');
    if (!configBlock) throw badCheckpoint('it has no configuration');
    const own = { config: this.config, stages: this.stages.save() };
    return upgradeWorld(checkpoint, renames, this.#configIn(configBlock), own);
  }

  dispose(): void {
    this.gas.dispose();
  }

  #configIn(block: Block): AtmosConfig {
    if (this.#configSlot.holds(block)) return this.config;
    try {
      const config = new AtmosConfig(block.header as AtmosConfigOptions);
      return config.equals(this.config) ? this.config : config;
    } catch (error) {
      throw badCheckpoint(`its configuration is invalid (${(error as Error).message})`);
    }
  }

  #setConfig(config: AtmosConfig): void {
    if (this.core.isTicking) {
      this.gas.checkRules(rulesOf(config));
      this.#nextConfig = config;
      return;
    }
    this.requireBetweenTicks('setConfig');
    this.#applyConfig(config);
  }

  #applyConfig(config: AtmosConfig): void {
    if (config.equals(this.config)) return;
    this.gas.setRules(rulesOf(config));
    this.#adoptConfig(config);
    this.#configSlot.markChanged();
  }

  #adoptConfig(config: AtmosConfig): void {
    if (config === this.config) return;
    this.sampler = new Sampler(this.gas.store.rules, this.info.tickRate);
    this.config = config;
    this.solverData = new WeakMap();
  }
}
