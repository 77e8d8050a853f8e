import { quantaPerMole } from '@orrery/atmos-core';
import {
  type Chunk,
  captureGrid,
  computeDigest,
  type Grid,
  planGridRestore,
  type VoxelVessel,
} from '@orrery/atmos-core/internal';
import type { Int3 } from '@orrery/maths';
import type { Checkpoint } from '@orrery/runtime';
import { invalidArgument, OrreryError, requireOptions } from '@orrery/runtime/engine';
import type { BoxEdit } from './box-edit.js';
import { type AtmosChunk, mixtureOf, requireOwnChunk } from './chunk.js';
import type { AtmosConfig } from './config/config.js';
import { type GasKey, requireGas } from './config/gas-registry.js';
import { cellOf, foreignHandle, requireVoxelIn } from './engine/lookup.js';
import type { WorldEngine } from './engine/world-engine.js';
import type { GasMixture } from './mixtures/mixture.js';
import type { GasAddition } from './mixtures/quantities.js';
import {
  type AtmosSimulationId,
  type CellRef,
  type Classification,
  encodeClassification,
  requireCoordinate,
  requirePosition,
  type VoxelPosition,
} from './positions.js';
import { createGasSample, type GasSample } from './reading/sampler.js';
import { type ChunkSnapshot, snapshotChunk, snapshotVoxel, type VoxelSnapshot } from './reading/snapshots.js';
import { type GasTotals, readTotals } from './reading/totals.js';
import { SolverDataCache, type SolverDataKey } from './solvers/solver-data.js';
import { AtmosWorld, type AtmosWorldOptions, type ConfigChange, engineOf } from './world.js';

export interface AtmosSimulationOptions {
  /** Voxels along each side of a chunk; `z` defaults to 1. Default 16×16×16, or 16×16×1 if flat. */
  readonly chunkSize?: VoxelPosition | undefined;
  /** One layer, z = 0, in which gas flows faster and costs less. Default false, whatever the chunk depth. */
  readonly flat?: boolean | undefined;
}

/** Set only while `simulationOf` constructs a handle for a grid that exists already. */
let adopted: { engine: WorldEngine; grid: Grid } | undefined;

export function simulationOf(engine: WorldEngine, grid: Grid): AtmosSimulation {
  const existing = engine.simulations.get(grid);
  if (existing) return existing;
  adopted = { engine, grid };
  return new AtmosSimulation();
}

export function createGrid(engine: WorldEngine, options: AtmosSimulationOptions): Grid {
  // Copied, so that another library's vector works and the command is still plain data.
  const size = options?.chunkSize;
  return engine.core.run('createSimulation', {
    ...options,
    chunkSize: size && { x: size.x, y: size.y, z: size.z },
  });
}

function createPrivateWorld(options: AtmosSimulationOptions & AtmosWorldOptions): {
  engine: WorldEngine;
  grid: Grid;
} {
  requireOptions('AtmosSimulation', options, ['chunkSize', 'flat', 'config', 'tickRate', 'workers']);
  const { chunkSize, flat, ...worldOptions } = options;
  const engine = engineOf(new AtmosWorld(worldOptions));
  try {
    return { engine, grid: createGrid(engine, { chunkSize, flat }) };
  } catch (error) {
    engine.core.dispose();
    throw error;
  }
}

/** One grid of chunks, such as a station or a shuttle. A missing chunk is a wall. */
export class AtmosSimulation {
  readonly id: AtmosSimulationId;
  readonly world: AtmosWorld;
  readonly chunkSize: Int3;
  readonly isFlat: boolean;
  readonly #engine: WorldEngine;
  readonly #grid: Grid;
  readonly #ownsWorld: boolean;
  #handles: { of: readonly Chunk[]; chunks: readonly AtmosChunk[] } | undefined;

  /** Makes a simulation with a private world. For several in one world, use `world.createSimulation`. */
  constructor(options: AtmosSimulationOptions & AtmosWorldOptions = {}) {
    this.#ownsWorld = !adopted;
    const { engine, grid } = adopted ?? createPrivateWorld(options);
    adopted = undefined;
    this.id = grid.id as AtmosSimulationId;
    this.world = engine.world;
    this.chunkSize = grid.layout.size;
    this.isFlat = grid.layout.isFlat;
    this.#engine = engine;
    this.#grid = grid;
    engine.simulations.set(grid, this);
  }

  /** True after `dispose`, and after a restore to a checkpoint that lacks this simulation. */
  get isDisposed(): boolean {
    return !this.#grid.isAlive || this.#engine.core.isDisposed;
  }

  /** The world's. */
  get config(): AtmosConfig {
    return this.world.config;
  }

  get isReplaying(): boolean {
    return this.world.isReplaying;
  }

  /** In order of z, y and x. */
  get chunks(): readonly AtmosChunk[] {
    const { chunks } = this.#live('chunks');
    if (this.#handles?.of !== chunks) {
      this.#handles = {
        of: chunks,
        chunks: Object.freeze(chunks.map((chunk) => this.#engine.handleOf(chunk))),
      };
    }
    return this.#handles.chunks;
  }

  get awakeChunkCount(): number {
    const grid = this.#live('awakeChunkCount');
    return grid.store.awake.filter((chunk) => chunk.grid === grid && chunk.isAlive && chunk.isAwake).length;
  }

  /** The world that a stack holds in its place. Only a simulation that was made alone has one of its own. */
  asSimulation(): AtmosWorld {
    this.#live('Stack');
    if (this.#ownsWorld) return this.world;
    throw invalidArgument(
      'Stack',
      'this simulation was created by a world, which others may share. Pass its world.',
    );
  }

  /** Replaces the configuration of the whole world. */
  setConfig(config: ConfigChange): void {
    this.#live('setConfig');
    this.world.setConfig(config);
  }

  /** Ticks the whole world. */
  tick(): void {
    this.#live('tick');
    this.world.tick();
  }

  /** Updates the whole world, and returns how many ticks ran. */
  update(deltaSeconds: number): number {
    this.#live('update');
    return this.world.update(deltaSeconds);
  }

  /** Adds an open, empty chunk. `position` counts chunks, not voxels. */
  createChunk(position: VoxelPosition): AtmosChunk {
    const operation = 'createChunk';
    const args = {
      simulation: this.#live(operation).id,
      position: requirePosition(operation, 'position', position),
    };
    return this.#engine.handleOf(this.#engine.core.run(operation, args));
  }

  /** By position in the chunk grid. */
  getChunk(position: VoxelPosition): AtmosChunk | undefined {
    const { x, y, z } = requirePosition('getChunk', 'position', position);
    const chunk = this.#live('getChunk').chunkAt(x, y, z);
    return chunk && this.#engine.handleOf(chunk);
  }

  /** The chunks, or undefined if none has come or gone since the revision that an earlier call gave. */
  getChunksIfChanged(
    revision?: number,
  ): { readonly revision: number; readonly chunks: readonly AtmosChunk[] } | undefined {
    const { listRevision } = this.#live('getChunksIfChanged');
    return listRevision === revision ? undefined : { revision: listRevision, chunks: this.chunks };
  }

  /** A reference to a voxel, for links and commands. */
  getCell(position: VoxelPosition): CellRef {
    return cellOf(this.#voxel('getCell', position));
  }

  getMixture(position: VoxelPosition): GasMixture {
    return mixtureOf(this.#engine, this.#voxel('getMixture', position));
  }

  addGas(position: VoxelPosition, addition: GasAddition): void {
    mixtureOf(this.#engine, this.#voxel('addGas', position)).addGas(addition);
  }

  /** Changes one voxel, as `editBox` would. */
  setClassification(position: VoxelPosition, classification: Classification): void {
    encodeClassification('setClassification', classification);
    this.editBox({ min: this.#voxel('setClassification', position).position, classification });
  }

  /** Changes a box in one operation. It skips voxels that no chunk holds, and counts the others. */
  editBox(edit: BoxEdit): { readonly voxelCount: number } {
    const operation = 'editBox';
    const simulation = this.#live(operation).id;
    // Copied, so that another library's vectors work as corners and the command is still plain data.
    for (const corner of [edit?.min, edit?.max]) this.#requireOwnCell(operation, corner);
    const min = requirePosition(operation, 'min', edit?.min);
    const max = requirePosition(operation, 'max', edit.max ?? min);
    return { voxelCount: this.#engine.core.run(operation, { simulation, edit: { ...edit, min, max } }) };
  }

  /** Reads a voxel, or gives undefined where there is no chunk. With `out`, it allocates nothing. */
  sample(position: VoxelPosition, out: GasSample = createGasSample()): GasSample | undefined {
    if (!out?.wind)
      throw new OrreryError(
        'invalid-argument',
        'sample',
        'out must come from createGasSample or an earlier call.',
      );
    const chunk = this.#chunkHolding('sample', position);
    return chunk && this.#engine.sampler.sample(chunk, this.#grid.slotOf(chunk, position), out);
  }

  /** The moles of one gas in a voxel, or undefined where there is no chunk. It allocates nothing. */
  sampleMoles(position: VoxelPosition, gas: GasKey): number | undefined {
    const { id } = requireGas('sampleMoles', this.#engine.config.gases, gas);
    const chunk = this.#chunkHolding('sampleMoles', position);
    if (!chunk) return undefined;
    return (
      chunk.read(this.#grid.slotOf(chunk, position), this.#engine.sampler.parcel).amounts[id]! / quantaPerMole
    );
  }

  getChunkSnapshot(chunk: AtmosChunk): ChunkSnapshot {
    return snapshotChunk(this.#engine.sampler, this.#own('getChunkSnapshot', chunk));
  }

  /** Undefined, with nothing copied, if the chunk is still at `revision`. */
  getChunkSnapshotIfChanged(chunk: AtmosChunk, revision: number | undefined): ChunkSnapshot | undefined {
    return this.#own('getChunkSnapshotIfChanged', chunk).revision === revision
      ? undefined
      : this.getChunkSnapshot(chunk);
  }

  getVoxelSnapshot(position: VoxelPosition): VoxelSnapshot {
    return snapshotVoxel(this.#engine.sampler, this.#voxel('getVoxelSnapshot', position));
  }

  /** Undefined, with nothing copied, if the voxel's chunk is still at `revision`. */
  getVoxelSnapshotIfChanged(
    position: VoxelPosition,
    revision: number | undefined,
  ): VoxelSnapshot | undefined {
    const voxel = this.#voxel('getVoxelSnapshotIfChanged', position);
    return voxel.chunk.revision === revision ? undefined : snapshotVoxel(this.#engine.sampler, voxel);
  }

  /** What this simulation's voxels hold. */
  getTotals(): GasTotals {
    return readTotals(this.#engine.gas, this.#live('getTotals').chunks);
  }

  /** A hash of the gas field alone. Unlike the state hash, it does not depend on chunk size or sleep. */
  computeDigest(): bigint {
    return computeDigest(this.#live('computeDigest'));
  }

  /** This simulation's value for a key, built on first use. Fetch it again in each callback. */
  getSolverData<T>(key: SolverDataKey<T>): T {
    const { solverData } = this.#engine;
    const grid = this.#live('getSolverData');
    if (!solverData.has(grid)) solverData.set(grid, new SolverDataCache());
    return solverData.get(grid)!.get(this.#engine, this, key);
  }

  /** This grid alone: no time, configuration, links or containers. For those, use the world's. */
  captureCheckpoint(): Checkpoint {
    const grid = this.#live('captureCheckpoint');
    this.#engine.requireBetweenTicks('captureCheckpoint');
    this.#engine.core.requireNotFaulted('captureCheckpoint');
    this.#engine.checkLentState('captureCheckpoint');
    return captureGrid(grid, this.world.info.tickRate);
  }

  /** Rolls this grid back, outside a recording. The ledger books the difference, and every chunk wakes. */
  restoreCheckpoint(checkpoint: Checkpoint): void {
    const operation = 'restoreCheckpoint';
    const engine = this.#engine;
    const grid = this.#live(operation);
    engine.core.requireSetUp(operation);
    engine.requireWritable(operation);
    engine.requireBetweenTicks(operation);
    const load = planGridRestore(engine.gas, grid, checkpoint);
    engine.fields.requireCompatible(checkpoint.blocks);
    load();
    engine.dropTransientState([grid]);
    engine.stages.notifyRestored();
  }

  /** Removes it from its world, with its links. One made alone disposes its private world. */
  dispose(): void {
    if (this.#ownsWorld) this.world.dispose();
    else if (!this.isDisposed) this.#engine.core.run('destroySimulation', { simulation: this.id });
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #live(operation: string): Grid {
    if (!this.isDisposed) return this.#grid;
    const problem =
      'this simulation has been disposed or rewound away. Create another, or get one from its world.';
    throw new OrreryError('disposed', operation, problem);
  }

  #own(operation: string, handle: AtmosChunk): Chunk {
    const grid = this.#live(operation);
    const chunk = requireOwnChunk(operation, this.#engine, handle);
    if (chunk.grid !== grid) throw foreignHandle(operation, 'chunk', 'simulation');
    return chunk;
  }

  #chunkHolding(operation: string, position: VoxelPosition): Chunk | undefined {
    const grid = this.#live(operation);
    requireCoordinate(operation, 'position', 'x', position?.x);
    requireCoordinate(operation, 'position', 'y', position.y);
    requireCoordinate(operation, 'position', 'z', position.z ?? 0);
    this.#requireOwnCell(operation, position);
    return grid.chunkOf(position);
  }

  #requireOwnCell(operation: string, position: VoxelPosition | undefined): void {
    const owner = (position as Partial<CellRef> | undefined)?.simulation ?? this.id;
    if (owner !== this.id) throw foreignHandle(operation, 'cell', 'simulation');
  }

  #voxel(operation: string, position: VoxelPosition): VoxelVessel {
    this.#chunkHolding(operation, position);
    return requireVoxelIn(operation, this.#grid, requirePosition(operation, 'position', position));
  }
}
