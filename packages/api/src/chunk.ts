import { quantaPerMole } from '@orrery/atmos-core';
import {
  type Chunk,
  fieldTypes,
  type Grid,
  type Parcel,
  showPosition,
  VoxelVessel,
} from '@orrery/atmos-core/internal';
import { Int3 } from '@orrery/maths';
import { OrreryError, show } from '@orrery/runtime/engine';
import { type Barrier, listBarriers } from './barriers/barrier.js';
import { type GasKey, requireGas } from './config/gas-registry.js';
import type { ChunkField, FieldArray, FieldType } from './engine/chunk-field.js';
import { cellOf, foreignHandle, staleHandle } from './engine/lookup.js';
import type { WorldState } from './engine/world-state.js';
import { GasMixture } from './mixtures/mixture.js';
import {
  type CellRef,
  type Classification,
  decodeClassification,
  requirePosition,
  type VoxelPosition,
} from './positions.js';
import type { AtmosSimulation } from './world.js';

/** Gives each chunk of a world one handle, and finds the chunk behind a handle. */
export class ChunkHandles {
  readonly #state: WorldState;
  readonly #simulationOf: (grid: Grid) => AtmosSimulation;
  readonly #handles = new WeakMap<Chunk, AtmosChunk>();
  readonly #chunks = new WeakMap<AtmosChunk, Chunk>();

  constructor(state: WorldState, simulationOf: (grid: Grid) => AtmosSimulation) {
    this.#state = state;
    this.#simulationOf = simulationOf;
  }

  of(chunk: Chunk): AtmosChunk {
    let handle = this.#handles.get(chunk);
    if (handle) return handle;
    handle = new AtmosChunk(
      this.#state,
      chunk,
      this.#simulationOf(this.#state.gas.gridWithId(chunk.grid.id)!),
    );
    this.#handles.set(chunk, handle);
    this.#chunks.set(handle, chunk);
    return handle;
  }

  require(operation: string, handle: AtmosChunk): Chunk {
    this.#state.core.requireAlive(operation);
    const chunk = this.#chunks.get(handle);
    if (!chunk) throw foreignHandle(operation, 'chunk', 'world');
    if (!chunk.isAlive) throw staleHandle(operation, 'chunk');
    return chunk;
  }
}

export function requireSlot(operation: string, { layout }: Chunk, index: number): number {
  const slot = typeof index === 'number' ? layout.slots[index] : undefined;
  if (slot !== undefined) return slot;
  const problem = `the index must be a whole number from 0 to ${layout.voxelCount - 1}, but is ${show(index)}.`;
  throw new OrreryError('out-of-range', operation, problem);
}

export function mixtureOf(state: WorldState, voxel: VoxelVessel): GasMixture {
  return new GasMixture({ state, vessel: voxel, place: cellOf(voxel), owner: voxel.chunk });
}

/** A handle to one chunk. Its voxels go by index: `x + y·width + z·width·height`. */
export class AtmosChunk {
  /** In the chunk grid. */
  readonly position: Int3;
  /** The global coordinates of index 0. */
  readonly origin: Int3;
  readonly voxelCount: number;
  readonly #state: WorldState;
  readonly #chunk: Chunk;
  readonly #simulation: AtmosSimulation;

  /** @internal */
  constructor(state: WorldState, chunk: Chunk, simulation: AtmosSimulation) {
    this.position = chunk.position;
    this.origin = chunk.origin;
    this.voxelCount = chunk.layout.voxelCount;
    this.#state = state;
    this.#chunk = chunk;
    this.#simulation = simulation;
  }

  get simulation(): AtmosSimulation {
    return this.#simulation;
  }

  get isAlive(): boolean {
    return this.#chunk.isAlive && !this.#state.core.isDisposed;
  }

  get isAwake(): boolean {
    return this.#live('isAwake').isAwake;
  }

  /** The revision that a snapshot taken now would have. */
  get revision(): number {
    return this.#live('revision').revision;
  }

  /** Rises when one of its voxels changes classification, or a barrier on their faces changes, restores included. */
  get wallRevision(): number {
    return this.#live('wallRevision').wallRevision;
  }

  /** The barriers on the positive faces of its voxels, in order of index. */
  getBarriers(): Barrier[] {
    return listBarriers(this.#state.sampler, this.#live('getBarriers'));
  }

  /** The index of a voxel, from its coordinates within the chunk. */
  indexOf(local: VoxelPosition): number {
    const { size } = this.#live('indexOf').layout;
    const position = requirePosition('indexOf', 'position', local);
    if (Int3.equals(Int3.floorMod(position, size), position)) return Int3.toIndex(position, size);
    const problem = `${showPosition(position)} is outside a chunk of ${size.x}x${size.y}x${size.z}.`;
    throw new OrreryError('out-of-range', 'indexOf', problem);
  }

  getCell(index: number): CellRef {
    return cellOf(this.#voxel('getCell', index));
  }

  getMixture(index: number): GasMixture {
    return mixtureOf(this.#state, this.#voxel('getMixture', index));
  }

  getClassification(index: number): Classification {
    const chunk = this.#live('getClassification');
    return decodeClassification(chunk.classificationAt(requireSlot('getClassification', chunk, index)));
  }

  /** Whether a voxel can hold gas: it is neither solid nor void. */
  isOpen(index: number): boolean {
    const chunk = this.#live('isOpen');
    return chunk.holdsGasAt(requireSlot('isOpen', chunk, index));
  }

  /** Pa. */
  getPressure(index: number): number {
    return this.#read('getPressure', index).pressureIn(this.#state.config.voxelVolume);
  }

  /** K, and 0 in vacuum. */
  getTemperature(index: number): number {
    return this.#read('getTemperature', index).temperature;
  }

  /** Of one gas, or of all together. */
  getMoles(index: number, gas?: GasKey): number {
    const parcel = this.#read('getMoles', index);
    if (gas === undefined) return parcel.amount / quantaPerMole;
    return parcel.amounts[requireGas('getMoles', this.#state.config.gases, gas).id]! / quantaPerMole;
  }

  /**
   * A field's live array. Only solvers can fetch it. They may keep it for as long as the chunk lives, because a restore
   * writes into the same array.
   *
   * To find writes, each hash and checkpoint compares every array that this has ever returned with a copy, and so does
   * each tick while recording. A write between ticks is recorded as `setField`.
   */
  field<Type extends FieldType>(field: ChunkField<Type>): FieldArray<Type> {
    this.#state.requireWritable('field');
    return this.#state.fields.lend(this.#live('field'), field) as FieldArray<Type>;
  }

  /** A copy of a field. */
  readField<Type extends FieldType>(field: ChunkField<Type>): FieldArray<Type> {
    const spec = this.#state.fields.admit('readField', field);
    const values = this.#live('readField').fields.find(spec)?.values;
    return (values?.slice() ?? new fieldTypes[spec.type](spec.length ?? this.voxelCount)) as FieldArray<Type>;
  }

  /** Writes one value of a field, as a command. It does not wake the chunk. */
  setField(field: ChunkField, index: number, value: number): void {
    this.#run('setField', { field, index, value });
  }

  /** Keeps the chunk awake through the next tick. Changes to its gas do this by themselves. */
  wake(): void {
    this.#run('wakeChunk');
  }

  /** Removes the chunk and its links. Its gas is booked as removed, and its neighbours find a wall. */
  destroy(): void {
    this.#run('destroyChunk');
  }

  #live(operation: string): Chunk {
    this.#state.core.requireAlive(operation);
    if (!this.#chunk.isAlive) throw staleHandle(operation, 'chunk');
    return this.#chunk;
  }

  #voxel(operation: string, index: number): VoxelVessel {
    const chunk = this.#live(operation);
    return new VoxelVessel(chunk, requireSlot(operation, chunk, index));
  }

  #read(operation: string, index: number): Parcel {
    const chunk = this.#live(operation);
    return chunk.read(requireSlot(operation, chunk, index), this.#state.sampler.parcel);
  }

  #run(type: string, args?: object): void {
    this.#state.core.run(type, { simulation: this.#live(type).grid.id, position: this.position, ...args });
  }
}
