import { quantaPerMole } from '@orrery/atmos-core';
import {
  type Chunk,
  captureGrid,
  computeDigest,
  type Grid,
  planGridRestore,
  type VoxelVessel,
} from '@orrery/atmos-core/internal';
import { Int3 } from '@orrery/maths';
import type { Checkpoint } from '@orrery/runtime';
import { OrreryError, wrongValue } from '@orrery/runtime/engine';
import {
  type Barrier,
  type BarrierOptions,
  type Face,
  listBarriers,
  locateFace,
  readBarrier,
} from './barriers/barrier.js';
import { type AtmosChunk, type ChunkHandles, mixtureOf } from './chunk.js';
import { type GasKey, requireGas } from './config/gas-registry.js';
import type { BoxEdit } from './engine/box-edit.js';
import { cellOf, foreignHandle, requireVoxelIn } from './engine/lookup.js';
import type { WorldState } from './engine/world-state.js';
import type { GasMixture } from './mixtures/mixture.js';
import type { GasAddition } from './mixtures/quantities.js';
import { AtmosOutside } from './outside/outside.js';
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
import { AtmosRooms } from './rooms/rooms.js';
import { AtmosSolids } from './solids/solids.js';

/** The voxels of one simulation: what an `AtmosSimulation` does without its world. A missing chunk is a wall. */
export abstract class AtmosGrid {
  readonly id: AtmosSimulationId;
  readonly chunkSize: Int3;
  readonly isFlat: boolean;
  readonly rooms: AtmosRooms;
  readonly solids: AtmosSolids;
  readonly outside: AtmosOutside;
  readonly #state: WorldState;
  readonly #grid: Grid;
  readonly #handles: ChunkHandles;
  #list: { of: readonly Chunk[]; chunks: readonly AtmosChunk[] } | undefined;

  /** @internal */
  constructor(state: WorldState, handles: ChunkHandles, grid: Grid) {
    this.id = grid.id as AtmosSimulationId;
    this.chunkSize = grid.layout.size;
    this.isFlat = grid.layout.isFlat;
    this.#state = state;
    this.#grid = grid;
    this.#handles = handles;
    const live = (operation: string): Grid => this.live(operation);
    this.rooms = new AtmosRooms(state, live);
    this.solids = new AtmosSolids(state, live);
    this.outside = new AtmosOutside(state, live);
  }

  /** True after `dispose`, and after a restore to a checkpoint that lacks this simulation. */
  get isDisposed(): boolean {
    return !this.#grid.isAlive;
  }

  /** In order of z, y and x. */
  get chunks(): readonly AtmosChunk[] {
    const { chunks } = this.live('chunks');
    if (this.#list?.of !== chunks)
      this.#list = { of: chunks, chunks: Object.freeze(chunks.map((chunk) => this.#handles.of(chunk))) };
    return this.#list.chunks;
  }

  get awakeChunkCount(): number {
    const grid = this.live('awakeChunkCount');
    return this.#state.gas.awake.list.filter((chunk) => chunk.grid === grid && chunk.isAlive && chunk.isAwake)
      .length;
  }

  /** Adds an open, empty chunk. `position` counts chunks, not voxels. */
  createChunk(position: VoxelPosition): AtmosChunk {
    const operation = 'createChunk';
    const args = {
      simulation: this.live(operation).id,
      position: requirePosition(operation, 'position', position),
    };
    return this.#handles.of(this.#state.core.run(operation, args));
  }

  /** By position in the chunk grid. */
  getChunk(position: VoxelPosition): AtmosChunk | undefined {
    const { x, y, z } = requirePosition('getChunk', 'position', position);
    const chunk = this.live('getChunk').chunkAt(x, y, z);
    return chunk && this.#handles.of(chunk);
  }

  /** The chunks, or undefined if none has come or gone since the revision that an earlier call gave. */
  getChunksIfChanged(
    revision?: number,
  ): { readonly revision: number; readonly chunks: readonly AtmosChunk[] } | undefined {
    const { listRevision } = this.live('getChunksIfChanged');
    return listRevision === revision ? undefined : { revision: listRevision, chunks: this.chunks };
  }

  /**
   * A reference to a voxel, for links and commands. It is plain data, so you can keep it in state, but it has meaning
   * only in this world and its copies.
   */
  getCell(position: VoxelPosition): CellRef {
    return cellOf(this.#voxel('getCell', position));
  }

  getMixture(position: VoxelPosition): GasMixture {
    return mixtureOf(this.#state, this.#voxel('getMixture', position));
  }

  addGas(position: VoxelPosition, addition: GasAddition): void {
    mixtureOf(this.#state, this.#voxel('addGas', position)).addGas(addition);
  }

  /** Strikes a spark in a voxel, as its mixture's `ignite` does, and returns whether anything burnt. */
  ignite(position: VoxelPosition): boolean {
    return mixtureOf(this.#state, this.#voxel('ignite', position)).ignite();
  }

  /** Changes one voxel, as `editBox` would. */
  setClassification(position: VoxelPosition, classification: Classification): void {
    encodeClassification('setClassification', classification);
    this.editBox({ min: this.#voxel('setClassification', position).position, classification });
  }

  /**
   * Changes a box in one operation. It skips voxels that no chunk holds, and counts the others. Gas and heat go only
   * into open voxels.
   */
  editBox(edit: BoxEdit): { readonly voxelCount: number } {
    const operation = 'editBox';
    const simulation = this.live(operation).id;
    // Copied, so that another library's vectors work as corners and the command is still plain data.
    for (const corner of [edit?.min, edit?.max]) this.#requireOwnCell(operation, corner);
    const min = requirePosition(operation, 'min', edit?.min);
    const max = requirePosition(operation, 'max', edit.max ?? min);
    return { voxelCount: this.#state.core.run(operation, { simulation, edit: { ...edit, min, max } }) };
  }

  /**
   * Puts a thin wall, such as a door or a window, on one face of a voxel, or changes the one that is there. It takes
   * no room, so it displaces no gas. It belongs to the chunk on its negative side, which must exist.
   */
  setBarrier(position: VoxelPosition, face: Face, options: BarrierOptions = {}): void {
    this.#state.core.run('setBarrier', { cell: this.#cell('setBarrier', position), face, options });
  }

  /** Returns whether there was one. */
  removeBarrier(position: VoxelPosition, face: Face): boolean {
    return this.#state.core.run('removeBarrier', { cell: this.#cell('removeBarrier', position), face });
  }

  /** A barrier can be read from the voxel on either side. */
  getBarrier(position: VoxelPosition, face: Face): Barrier | undefined {
    const operation = 'getBarrier';
    const { x, y, z } = this.#cell(operation, position);
    const { lower, axis, isPositive } = locateFace(operation, this.#grid, { x, y, z }, face);
    if (!this.#grid.chunkOf(lower)) return undefined;
    const barrier = readBarrier(this.#state.sampler, requireVoxelIn(operation, this.#grid, lower), axis);
    if (!barrier || isPositive) return barrier;
    return { ...barrier, position: { x, y, z }, face, pressureDifference: 0 - barrier.pressureDifference };
  }

  /** Each barrier once, by its positive face, in order of z, y and x. */
  getBarriers(): Barrier[] {
    return this.live('getBarriers')
      .chunks.flatMap((chunk) => listBarriers(this.#state.sampler, chunk))
      .sort((a, b) => Int3.compare(a.position, b.position));
  }

  /** Reads a voxel, or gives undefined where there is no chunk. With `out`, it allocates nothing. */
  sample(position: VoxelPosition, out: GasSample = createGasSample()): GasSample | undefined {
    if (!out?.wind) throw wrongValue('sample', 'out', 'from createGasSample or an earlier call', out);
    const chunk = this.#chunkHolding('sample', position);
    return chunk && this.#state.sampler.sample(chunk, chunk.slotOf(position), out);
  }

  /** The moles of one gas in a voxel, or undefined where there is no chunk. It allocates nothing. */
  sampleMoles(position: VoxelPosition, gas: GasKey): number | undefined {
    const { id } = requireGas('sampleMoles', this.#state.config.gases, gas);
    const chunk = this.#chunkHolding('sampleMoles', position);
    if (!chunk) return undefined;
    return chunk.read(chunk.slotOf(position), this.#state.sampler.parcel).amounts[id]! / quantaPerMole;
  }

  getChunkSnapshot(chunk: AtmosChunk): ChunkSnapshot {
    return snapshotChunk(this.#state.sampler, this.#own('getChunkSnapshot', chunk));
  }

  /** Undefined, with nothing copied, if the chunk is still at `revision`. */
  getChunkSnapshotIfChanged(chunk: AtmosChunk, revision: number | undefined): ChunkSnapshot | undefined {
    return this.#own('getChunkSnapshotIfChanged', chunk).revision === revision
      ? undefined
      : this.getChunkSnapshot(chunk);
  }

  getVoxelSnapshot(position: VoxelPosition): VoxelSnapshot {
    return snapshotVoxel(this.#state.sampler, this.#voxel('getVoxelSnapshot', position));
  }

  /** Undefined, with nothing copied, if the voxel's chunk is still at `revision`. */
  getVoxelSnapshotIfChanged(
    position: VoxelPosition,
    revision: number | undefined,
  ): VoxelSnapshot | undefined {
    const voxel = this.#voxel('getVoxelSnapshotIfChanged', position);
    return voxel.chunk.revision === revision ? undefined : snapshotVoxel(this.#state.sampler, voxel);
  }

  /** What this simulation's voxels hold. */
  getTotals(): GasTotals {
    return readTotals(this.#state.gas, this.live('getTotals').chunks);
  }

  /** A hash of the gas field alone. Unlike the state hash, it does not depend on chunk size or sleep. */
  computeDigest(): bigint {
    return computeDigest(this.live('computeDigest'));
  }

  /** This grid alone: no time, configuration, links or containers. For those, use the world's. */
  captureCheckpoint(): Checkpoint {
    const grid = this.live('captureCheckpoint');
    this.#state.core.requireNotFaulted('captureCheckpoint');
    this.#state.prepareCapture();
    return captureGrid(grid, this.#state.core.info.tickRate);
  }

  /** Rolls this grid back, outside a recording. The ledger books the difference, and every chunk wakes. */
  restoreCheckpoint(checkpoint: Checkpoint): void {
    const operation = 'restoreCheckpoint';
    const state = this.#state;
    const grid = this.live(operation);
    state.core.requireSetUp(operation);
    state.requireWritable(operation);
    state.requireBetweenTicks(operation);
    const load = planGridRestore(state.gas, grid, checkpoint);
    state.fields.requireCompatible(checkpoint.blocks);
    load();
    state.dropTransientState(grid);
    state.stages.notifyRestored();
  }

  /** @internal */
  protected live(operation: string): Grid {
    if (!this.isDisposed) return this.#grid;
    const problem =
      'this simulation has been disposed or rewound away. Create another, or get one from its world.';
    throw new OrreryError('disposed', operation, problem);
  }

  #own(operation: string, handle: AtmosChunk): Chunk {
    const grid = this.live(operation);
    const chunk = this.#handles.require(operation, handle);
    if (chunk.grid !== grid) throw foreignHandle(operation, 'chunk', 'simulation');
    return chunk;
  }

  #chunkHolding(operation: string, position: VoxelPosition): Chunk | undefined {
    const grid = this.live(operation);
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

  #cell(operation: string, position: VoxelPosition): CellRef {
    this.#chunkHolding(operation, position);
    return { simulation: this.id, ...requirePosition(operation, 'position', position) };
  }

  #voxel(operation: string, position: VoxelPosition): VoxelVessel {
    this.#chunkHolding(operation, position);
    return requireVoxelIn(operation, this.#grid, requirePosition(operation, 'position', position));
  }
}
