import { setBackstage } from '@orrery/atmos-core/internal';
import {
  type Recorder,
  type RecorderOptions,
  type Recording,
  type ReplayOptions,
  replay,
  startRecording,
  Timeline,
  type TimelineOptions,
} from '@orrery/runtime';
import { Engine, requireInteger, requireNumber, requireOptions } from '@orrery/runtime/engine';
import { AtmosConfig, optionsOf } from './config/config.js';
import type { AtmosConfigOptions } from './config/options.js';
import { WorldEngine } from './engine/world-engine.js';
import type { LinkRequest } from './links/commands.js';
import { type LinkOptions, LinkSet, type LinkSetId } from './links/link-set.js';
import { type ContainerId, GasContainer } from './mixtures/mixture.js';
import type { AtmosSimulationId, CellRef } from './positions.js';
import { type GasLedger, type GasTotals, readLedger, readTotals } from './reading/totals.js';
import { type AtmosSimulation, type AtmosSimulationOptions, createGrid, simulationOf } from './simulation.js';
import { SolverPipeline } from './solvers/pipeline.js';
import type { Services } from './solvers/services.js';

export interface AtmosWorldOptions {
  readonly config?: AtmosConfig | AtmosConfigOptions | undefined;
  /** Ticks a second. Default 20. */
  readonly tickRate?: number | undefined;
  /** Threads, counting the caller's, up to 64. Results never depend on it. Dispose a world that has more than 1. */
  readonly workers?: number | undefined;
}

/** A function gets the latest configuration, including changes that earlier solvers of this tick have made. */
export type ConfigChange = AtmosConfig | AtmosConfigOptions | ((config: AtmosConfig) => AtmosConfig);

const engines = /* @__PURE__ */ new WeakMap<AtmosWorld, WorldEngine>();

export function engineOf(world: AtmosWorld): WorldEngine {
  return engines.get(world)!;
}

/** Gas simulations that share a configuration, a clock, a solver pipeline and a ledger, and may be linked. */
export class AtmosWorld extends Engine {
  readonly solvers: SolverPipeline;
  readonly services: Services;
  readonly #engine: WorldEngine;

  constructor(options: AtmosWorldOptions = {}) {
    const operation = 'AtmosWorld';
    const {
      config = {},
      tickRate = 20,
      workers = 1,
    } = requireOptions(operation, options, ['config', 'tickRate', 'workers']);
    const engine = new WorldEngine(
      new AtmosConfig(optionsOf(config)),
      requireNumber(operation, 'tickRate', tickRate, 0.001, 100_000),
      requireInteger(operation, 'workers', workers, 1, 64),
    );
    super(engine.core);
    engine.world = this;
    this.solvers = new SolverPipeline(engine);
    this.services = engine.services;
    this.#engine = engine;
    engines.set(this, engine);
    setBackstage(this, {
      gas: engine.gas,
      beforeRawWrite(name) {
        engine.requireWritable(name);
        engine.core.beforeRawWrite(name);
      },
    });
  }

  get config(): AtmosConfig {
    return this.#engine.config;
  }

  /** The same order on every machine. */
  get simulations(): readonly AtmosSimulation[] {
    return this.#live('simulations').gas.grids.map((grid) => simulationOf(this.#engine, grid));
  }

  /** In order of id. */
  get linkSets(): readonly LinkSet[] {
    return this.#live('linkSets').gas.links.sets.map((set) => new LinkSet(this.#engine, set));
  }

  /** In order of id. */
  get containers(): readonly GasContainer[] {
    const containers = [...this.#live('containers').gas.containers.values()].sort((a, b) => a.id - b.id);
    return containers.map((container) => new GasContainer(this.#engine, container));
  }

  /** Rises at the start of each tick before which links were created, destroyed or invalidated. */
  get topologyVersion(): number {
    return this.#live('topologyVersion').gas.links.version;
  }

  /** The threads in use, counting the caller's. It is 1 where `workers` could not be granted. */
  get workerCount(): number {
    return this.#engine.gas.store.pool.threadCount;
  }

  /** The bytes of gas storage and kernel scratch in use. Checkpoints and chunk fields are apart from it. */
  get memoryBytes(): number {
    return this.isDisposed ? 0 : this.#engine.gas.store.heap.usedBytes;
  }

  /** Resolves when the workers are running. Ticking earlier is fine, only slower. */
  whenWorkersStarted(): Promise<void> {
    return this.#engine.gas.store.pool.started;
  }

  /** Replaces the configuration. Inside a tick, it takes effect at the next. Stored gas follows its name. */
  setConfig(change: ConfigChange): void {
    const config = typeof change === 'function' ? change(this.#engine.latestConfig) : change;
    this.#engine.core.run('setConfig', optionsOf(config));
  }

  createSimulation(options: AtmosSimulationOptions = {}): AtmosSimulation {
    return simulationOf(this.#engine, createGrid(this.#engine, options));
  }

  getSimulation(id: AtmosSimulationId): AtmosSimulation | undefined {
    const grid = this.#live('getSimulation').gas.gridWithId(id);
    return grid && simulationOf(this.#engine, grid);
  }

  /** Links two cells, from the start of the next tick. */
  createPortal(first: CellRef, second: CellRef, options?: LinkOptions): LinkSet {
    return this.createLinks([{ first, second }], options);
  }

  /** Links the facing cells of two surfaces, pair by pair, from the start of the next tick. */
  createDock(pairs: readonly (readonly [CellRef, CellRef])[], options?: LinkOptions): LinkSet {
    const links = Array.isArray(pairs)
      ? pairs.map((pair) => ({ first: pair?.[0], second: pair?.[1] }))
      : pairs;
    return this.createLinks(links as LinkRequest[], options);
  }

  /** Links any cells, each pair with its own flags if wanted, from the start of the next tick. */
  createLinks(
    links: readonly {
      readonly first: CellRef;
      readonly second: CellRef;
      readonly flags?: number | undefined;
    }[],
    options?: LinkOptions,
  ): LinkSet {
    return new LinkSet(this.#engine, this.#engine.core.run('createLinks', { ...options, links }));
  }

  getLinkSet(id: LinkSetId): LinkSet | undefined {
    const set = this.#live('getLinkSet').gas.links.get(id);
    return set && new LinkSet(this.#engine, set);
  }

  /** An empty container. `volume` is in m³. */
  createContainer(options: { readonly volume: number }): GasContainer {
    return new GasContainer(this.#engine, this.#engine.core.run('createContainer', options));
  }

  getContainer(id: ContainerId): GasContainer | undefined {
    const container = this.#live('getContainer').gas.containers.get(id);
    return container && new GasContainer(this.#engine, container);
  }

  /** What all voxels and containers hold. */
  getTotals(): GasTotals {
    const { gas } = this.#live('getTotals');
    const parcels = Array.from(gas.containers.values(), ({ contents }) => contents);
    return readTotals(
      gas,
      gas.grids.flatMap(({ chunks }) => chunks),
      parcels,
    );
  }

  getLedger(): GasLedger {
    return readLedger(this.#live('getLedger').gas);
  }

  /** Records every successful change to the world or any of its simulations. In a stack, record the stack. */
  startRecording(options?: RecorderOptions): Recorder {
    return startRecording(this, options);
  }

  /** Runs a recording, or with `to` up to an exact tick and sequence. If that fails, the world is put back. */
  replay(recording: Recording, options?: ReplayOptions): void {
    replay(this, recording, options);
  }

  /** Starts to keep history, for seeking and branching. */
  createTimeline(options?: TimelineOptions): Timeline {
    return new Timeline(this, options);
  }

  #live(operation: string): WorldEngine {
    this.#engine.core.requireAlive(operation);
    return this.#engine;
  }
}
