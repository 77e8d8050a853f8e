// A world hands out simulations, and a simulation made alone creates a world, so the two share a file.
import { type Grid, grantStorageAccess } from '@orrery/atmos-core/internal';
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
import {
  Engine,
  invalidArgument,
  requireArray,
  requireFunction,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import { ChunkHandles } from './chunk.js';
import { AtmosConfig, optionsOf } from './config/config.js';
import type { AtmosConfigOptions } from './config/options.js';
import type { AtmosSimulationOptions } from './engine/grid-commands.js';
import { AtmosRules } from './engine/rules.js';
import type { Services } from './engine/services.js';
import type { WorldState } from './engine/world-state.js';
import { AtmosGrid } from './grid.js';
import type { LinkOptions, LinkRequest } from './links/link.js';
import { LinkSet, type LinkSetId } from './links/link-set.js';
import { type ContainerId, GasContainer } from './mixtures/mixture.js';
import type { AtmosSimulationId, CellRef } from './positions.js';
import { type GasLedger, type GasTotals, readLedger, readTotals } from './reading/totals.js';
import { createCustomStage } from './solvers/custom-stage.js';
import { SolverPipeline } from './solvers/pipeline.js';
import type { SolverDataKey } from './solvers/solver-data.js';

export interface AtmosWorldOptions {
  readonly config?: AtmosConfig | AtmosConfigOptions | undefined;
  /** Ticks a second. Default 20. */
  readonly tickRate?: number | undefined;
  /**
   * Threads, counting the caller's, up to 64. Results never depend on it. Dispose a world that has more than 1. They
   * share flow and conduction. Chemistry, links and custom solvers stay on the calling thread. Workers do not keep Node
   * alive.
   */
  readonly workers?: number | undefined;
}

/** A function gets the latest configuration, including changes that earlier solvers of this tick have made. */
export type ConfigChange = AtmosConfig | AtmosConfigOptions | ((config: AtmosConfig) => AtmosConfig);

/** What a simulation's handle needs of its world. */
interface Binding {
  readonly world: AtmosWorld;
  readonly state: WorldState;
  readonly handles: ChunkHandles;
  readonly grid: Grid;
}

const simulations = /* @__PURE__ */ new WeakMap<Grid, AtmosSimulation>();

/** Set only while a world constructs the handle of a grid that exists already. */
let adopted: Binding | undefined;

/**
 * Gas simulations that share a configuration, a clock, a solver pipeline and a ledger, and may be linked.
 *
 * Its checkpoint holds the time, the configuration, the pipeline, every simulation, the links, the containers and the
 * ledger.
 *
 * - A restore keeps the simulations, chunks, containers and link sets that the checkpoint has, so their handles stay
 *   valid. It recreates the missing ones, and the handles of all others become stale.
 * - A handle never comes to name another object. The checkpoint's object must have the same id or position, and have
 *   been created at the same tick. A container must also have been created with the same volume, and a link set with
 *   the same links.
 * - A checkpoint from another world must agree on the chunk size of each simulation that is kept.
 * - A restore brings back the built-in stages, the order of all stages, and which are enabled. Custom solvers are code,
 *   so the world must have exactly those that the checkpoint names.
 */
export class AtmosWorld extends Engine {
  readonly solvers: SolverPipeline;
  readonly services: Services;
  readonly #state: WorldState;
  readonly #handles: ChunkHandles;

  constructor(options: AtmosWorldOptions = {}) {
    const operation = 'AtmosWorld';
    const {
      config = {},
      tickRate = 20,
      workers = 1,
    } = requireOptions(operation, options, ['config', 'tickRate', 'workers']);
    const { state } = new AtmosRules(
      new AtmosConfig(optionsOf(config)),
      requireNumber(operation, 'tickRate', tickRate, 0.001, 100_000),
      requireInteger(operation, 'workers', workers, 1, 64),
    );
    super(state.core);
    this.#state = state;
    this.#handles = new ChunkHandles(state, (grid) => this.#simulationOf(grid));
    this.solvers = new SolverPipeline(state, (...args) =>
      createCustomStage(this, state, this.#handles, ...args),
    );
    this.services = state.services;
    grantStorageAccess(this, {
      gas: state.gas,
      beforeRawWrite(name) {
        state.requireWritable(name);
        state.core.beforeRawWrite(name);
      },
    });
  }

  get config(): AtmosConfig {
    return this.#state.config;
  }

  /** The same order on every machine. */
  get simulations(): readonly AtmosSimulation[] {
    return this.#live('simulations').gas.grids.map((grid) => this.#simulationOf(grid));
  }

  /** In order of id. */
  get linkSets(): readonly LinkSet[] {
    return this.#live('linkSets').gas.links.sets.map((set) => new LinkSet(this.#state, set));
  }

  /** In order of id. */
  get containers(): readonly GasContainer[] {
    const containers = [...this.#live('containers').gas.containers.values()].sort((a, b) => a.id - b.id);
    return containers.map((container) => new GasContainer(this.#state, container));
  }

  /** Rises at the start of each tick before which links were created, destroyed or invalidated. */
  get topologyVersion(): number {
    return this.#live('topologyVersion').gas.links.version;
  }

  /** m/s: the configuration's, or what follows from its `substeps`, or the default. */
  get speedOfSound(): number {
    return this.#state.gas.store.pace.speedOfSound;
  }

  /** The flow steps in a tick. They follow from the speed of sound, the tick rate and the voxel size. */
  get substeps(): number {
    return this.#state.gas.store.pace.substeps;
  }

  /** The threads in use, counting the caller's. It is 1 where `workers` could not be granted. */
  get workerCount(): number {
    return this.#state.gas.store.pool.threadCount;
  }

  /**
   * The bytes of gas storage and kernel scratch in use. Checkpoints and chunk fields are apart from it. Every chunk has
   * room for each gas that has entered any chunk, and for what reactions could make from those. A gas that is only
   * registered takes none. A chunk, gas, configuration or checkpoint that would pass 2 GiB is refused with
   * `limit-exceeded`.
   */
  get memoryBytes(): number {
    return this.isDisposed ? 0 : this.#state.gas.store.heap.usedBytes;
  }

  /** Resolves when the workers are running. Ticking earlier is fine, only slower. */
  whenWorkersStarted(): Promise<void> {
    return this.#state.gas.store.pool.started;
  }

  /**
   * Replaces every option of the configuration: use `config.with` to keep some. Inside a tick, it takes effect at the
   * next, although a gas that the new configuration lacks can no longer be added or made.
   *
   * Stored gas follows its name when the gases are reordered, and a gas that the world holds cannot be dropped.
   * Changing a heat capacity keeps the energy, so the temperature changes.
   */
  setConfig(change: ConfigChange): void {
    const config = typeof change === 'function' ? change(this.#state.nextConfig ?? this.config) : change;
    this.#state.core.run('setConfig', optionsOf(config));
  }

  createSimulation(options: AtmosSimulationOptions = {}): AtmosSimulation {
    return this.#simulationOf(this.#createGrid(options));
  }

  getSimulation(id: AtmosSimulationId): AtmosSimulation | undefined {
    const grid = this.#live('getSimulation').gas.gridWithId(id);
    return grid && this.#simulationOf(grid);
  }

  /** Links two cells, from the start of the next tick. */
  createPortal(first: CellRef, second: CellRef, options?: LinkOptions): LinkSet {
    return this.createLinks([{ first, second }], options);
  }

  /** Links the facing cells of two surfaces, pair by pair, from the start of the next tick. */
  createDock(pairs: readonly (readonly [CellRef, CellRef])[], options?: LinkOptions): LinkSet {
    for (const pair of requireArray('createDock', 'pairs', pairs))
      requireArray('createDock', 'each pair', pair, 2, 2);
    return this.createLinks(
      pairs.map(([first, second]) => ({ first, second })),
      options,
    );
  }

  /**
   * Links any cells, each pair with its own flags if wanted, from the start of the next tick. That tick wakes the
   * chunks at both ends. The order in which links are made never changes a result.
   *
   * It refuses a pair that is already linked, ordinary neighbours, a cell with itself and empty flags, and then makes
   * none of the links. Removing a chunk or a simulation at once removes each set that has an end in it.
   */
  createLinks(links: readonly LinkRequest[], options?: LinkOptions): LinkSet {
    return new LinkSet(this.#state, this.#state.core.run('createLinks', { ...options, links }));
  }

  getLinkSet(id: LinkSetId): LinkSet | undefined {
    const set = this.#live('getLinkSet').gas.links.get(id);
    return set && new LinkSet(this.#state, set);
  }

  /** An empty container. `volume` is in m³. */
  createContainer(options: { readonly volume: number }): GasContainer {
    return new GasContainer(this.#state, this.#state.core.run('createContainer', options));
  }

  getContainer(id: ContainerId): GasContainer | undefined {
    const container = this.#live('getContainer').gas.containers.get(id);
    return container && new GasContainer(this.#state, container);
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

  /** @internal Creates a grid whose handle the caller is constructing. */
  createBinding(options: AtmosSimulationOptions): Binding {
    return { world: this, state: this.#state, handles: this.#handles, grid: this.#createGrid(options) };
  }

  #createGrid(options: AtmosSimulationOptions): Grid {
    // Copied, so that another library's vector works and the command is still plain data.
    const size = options?.chunkSize;
    const chunkSize = size && { x: size.x, y: size.y, z: size.z };
    return this.#state.core.run('createSimulation', { ...options, chunkSize });
  }

  #simulationOf(grid: Grid): AtmosSimulation {
    const existing = simulations.get(grid);
    if (existing) return existing;
    adopted = { world: this, state: this.#state, handles: this.#handles, grid };
    return new AtmosSimulation();
  }

  #live(operation: string): WorldState {
    this.#state.core.requireAlive(operation);
    return this.#state;
  }
}

function createPrivateWorld(options: AtmosSimulationOptions & AtmosWorldOptions): Binding {
  requireOptions('AtmosSimulation', options, ['chunkSize', 'flat', 'config', 'tickRate', 'workers']);
  const { chunkSize, flat, ...worldOptions } = options;
  const world = new AtmosWorld(worldOptions);
  try {
    return world.createBinding({ chunkSize, flat });
  } catch (error) {
    world.dispose();
    throw error;
  }
}

/** One grid of chunks, such as a station or a shuttle. A missing chunk is a wall. */
export class AtmosSimulation extends AtmosGrid {
  readonly world: AtmosWorld;
  readonly #state: WorldState;
  readonly #ownsWorld: boolean;

  /** Makes a simulation with a private world. For several in one world, use `world.createSimulation`. */
  constructor(options: AtmosSimulationOptions & AtmosWorldOptions = {}) {
    const { world, state, handles, grid } = adopted ?? createPrivateWorld(options);
    super(state, handles, grid);
    this.world = world;
    this.#state = state;
    this.#ownsWorld = !adopted;
    adopted = undefined;
    simulations.set(grid, this);
  }

  /** The world's. */
  get config(): AtmosConfig {
    return this.world.config;
  }

  get isReplaying(): boolean {
    return this.world.isReplaying;
  }

  /** The world that a stack holds in its place. Only a simulation that was made alone has one of its own. */
  asSimulation(): AtmosWorld {
    this.live('Stack');
    if (this.#ownsWorld) return this.world;
    throw invalidArgument(
      'Stack',
      'this simulation was created by a world, which others may share. Pass its world.',
    );
  }

  /** Replaces the configuration of the whole world. */
  setConfig(config: ConfigChange): void {
    this.live('setConfig');
    this.world.setConfig(config);
  }

  /** Ticks the whole world. */
  tick(): void {
    this.live('tick');
    this.world.tick();
  }

  /** Updates the whole world, and returns how many ticks ran. */
  update(deltaSeconds: number): number {
    this.live('update');
    return this.world.update(deltaSeconds);
  }

  /** This simulation's value for a key, built on first use. Fetch it again in each callback. */
  getSolverData<T>(key: SolverDataKey<T>): T {
    const cache = this.#state.solverDataOf(this.live('getSolverData'));
    requireFunction('getSolverData', "the key's create", key?.create);
    return cache.get(key, () => this.#state.readOnly(() => key.create(this)));
  }

  /** Removes it from its world, with its links. One made alone disposes its private world. */
  dispose(): void {
    if (this.#ownsWorld) this.world.dispose();
    else if (!this.isDisposed) this.#state.core.run('destroySimulation', { simulation: this.id });
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
