import { GasWorld, type Grid } from '@orrery/atmos-core/internal';
import type { Block, Data } from '@orrery/runtime';
import { type BlockSlot, type EngineCore, OrreryError } from '@orrery/runtime/engine';
import { AtmosConfig, rulesOf } from '../config/config.js';
import type { AtmosConfigOptions } from '../config/options.js';
import { Sampler } from '../reading/sampler.js';
import { FieldAccess } from './field-access.js';
import { Services } from './services.js';
import { SolverDataCache } from './solver-data-cache.js';
import { Stages } from './stages.js';

/** What the commands and the handles of one world work on: its gas, its configuration and its pipeline. */
export class WorldState {
  readonly core: EngineCore;
  readonly gas: GasWorld;
  readonly services: Services;
  readonly stages: Stages;
  readonly fields: FieldAccess;
  readonly configSlot: BlockSlot;
  config: AtmosConfig;
  /** Set during a tick, and applied at its end. */
  nextConfig: AtmosConfig | undefined;
  sampler: Sampler;
  #solverData = new WeakMap<Grid, SolverDataCache>();
  #readOnlyDepth = 0;

  constructor(core: EngineCore, config: AtmosConfig, workers: number) {
    const { tickRate } = core.info;
    this.core = core;
    this.config = config;
    this.gas = new GasWorld(rulesOf(config), tickRate, workers);
    this.services = new Services(core);
    this.stages = new Stages(this);
    this.fields = new FieldAccess(core);
    this.sampler = new Sampler(this.gas.store, tickRate);
    this.configSlot = this.gas.store.cache.add('config', () => ({
      header: this.config.toJSON() as Data,
      fields: {},
    }));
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

  /** Also deals with what the host has written to the field arrays and the settings that it holds. */
  prepareCapture(): void {
    const operation = 'captureCheckpoint';
    this.requireBetweenTicks(operation);
    this.fields.findKeptWrites(operation);
    this.config.requireSettingsUnchanged(operation);
  }

  solverDataOf(grid: Grid): SolverDataCache {
    if (!this.#solverData.has(grid)) this.#solverData.set(grid, new SolverDataCache());
    return this.#solverData.get(grid)!;
  }

  /** After a restore, of one grid or by default of all: solver data and scratch fields may describe a future that has gone. */
  dropTransientState(grid?: Grid): void {
    if (grid) {
      for (const chunk of grid.chunks) chunk.fields.clearScratch();
      this.#solverData.delete(grid);
    } else {
      for (const field of this.gas.store.scratchFields) field.fill(0);
      this.#solverData = new WeakMap();
    }
  }

  /** A saved configuration. It is the present one if they are equal. */
  configIn(block: Block): AtmosConfig {
    if (this.configSlot.holds(block)) return this.config;
    const config = new AtmosConfig((block.header ?? null) as AtmosConfigOptions);
    return config.equals(this.config) ? this.config : config;
  }

  setConfig(config: AtmosConfig): void {
    if (this.core.isTicking) {
      const rules = rulesOf(config);
      this.gas.checkRules(rules);
      this.gas.expectRules(rules);
      this.nextConfig = config;
      return;
    }
    this.requireBetweenTicks('setConfig');
    this.applyConfig(config);
  }

  applyConfig(config: AtmosConfig): void {
    if (config.equals(this.config)) return;
    this.gas.setRules(rulesOf(config));
    this.adoptConfig(config);
    this.configSlot.markChanged();
  }

  /** Call once the gas has this configuration's rules. */
  adoptConfig(config: AtmosConfig): void {
    if (config === this.config) return;
    this.sampler = new Sampler(this.gas.store, this.core.info.tickRate);
    this.config = config;
    this.#solverData = new WeakMap();
  }
}
