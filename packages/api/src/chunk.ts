import { quantaPerMole } from '@orrery/atmos-core';
import { type Chunk, fieldTypes, type Parcel, VoxelVessel } from '@orrery/atmos-core/internal';
import { Int3 } from '@orrery/maths';
import { OrreryError, show } from '@orrery/runtime/engine';
import { type GasKey, requireGas } from './config/gas-registry.js';
import { cellOf, foreignHandle, staleHandle } from './engine/lookup.js';
import type { WorldEngine } from './engine/world-engine.js';
import { GasMixture } from './mixtures/mixture.js';
import {
  type CellRef,
  type Classification,
  decodeClassification,
  requirePosition,
  type VoxelPosition,
} from './positions.js';
import { type AtmosSimulation, simulationOf } from './simulation.js';
import type { ChunkField, FieldArray, FieldType } from './solvers/chunk-field.js';

const storage = /* @__PURE__ */ new WeakMap<AtmosChunk, Chunk>();

export function requireOwnChunk(operation: string, engine: WorldEngine, handle: AtmosChunk): Chunk {
  engine.core.requireAlive(operation);
  const chunk = storage.get(handle);
  if (chunk?.store !== engine.gas.store) throw foreignHandle(operation, 'chunk', 'world');
  if (!chunk.isAlive) throw staleHandle(operation, 'chunk');
  return chunk;
}

export function requireSlot(operation: string, { layout }: Chunk, index: number): number {
  const slot = typeof index === 'number' ? layout.slots[index] : undefined;
  if (slot !== undefined) return slot;
  const problem = `the index must be a whole number from 0 to ${layout.voxelCount - 1}, but is ${show(index)}.`;
  throw new OrreryError('out-of-range', operation, problem);
}

export function mixtureOf(engine: WorldEngine, voxel: VoxelVessel): GasMixture {
  return new GasMixture({ engine, vessel: voxel, place: cellOf(voxel), owner: voxel.chunk });
}

/** A handle to one chunk. Its voxels go by index: `x + y·width + z·width·height`. */
export class AtmosChunk {
  /** In the chunk grid. */
  readonly position: Int3;
  /** The global coordinates of index 0. */
  readonly origin: Int3;
  readonly voxelCount: number;
  readonly #engine: WorldEngine;
  readonly #chunk: Chunk;

  /** @internal */
  constructor(engine: WorldEngine, chunk: Chunk) {
    this.position = chunk.position;
    this.origin = chunk.origin;
    this.voxelCount = chunk.layout.voxelCount;
    this.#engine = engine;
    this.#chunk = chunk;
    storage.set(this, chunk);
  }

  get simulation(): AtmosSimulation {
    return simulationOf(this.#engine, this.#chunk.grid);
  }

  get isAlive(): boolean {
    return this.#chunk.isAlive && !this.#engine.core.isDisposed;
  }

  get isAwake(): boolean {
    return this.#live('isAwake').isAwake;
  }

  /** The revision that a snapshot taken now would have. */
  get revision(): number {
    return this.#live('revision').revision;
  }

  /** The index of a voxel, from its coordinates within the chunk. */
  indexOf(local: VoxelPosition): number {
    const { size } = this.#live('indexOf').layout;
    const position = requirePosition('indexOf', 'position', local);
    if (Int3.equals(Int3.floorMod(position, size), position)) return Int3.toIndex(position, size);
    const { x, y, z } = position;
    throw new OrreryError(
      'out-of-range',
      'indexOf',
      `${x},${y},${z} is outside a chunk of ${size.x}x${size.y}x${size.z}.`,
    );
  }

  getCell(index: number): CellRef {
    return cellOf(this.#voxel('getCell', index));
  }

  getMixture(index: number): GasMixture {
    return mixtureOf(this.#engine, this.#voxel('getMixture', index));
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
    return this.#read('getPressure', index).pressureIn(this.#engine.config.voxelVolume);
  }

  /** K, and 0 in vacuum. */
  getTemperature(index: number): number {
    return this.#read('getTemperature', index).temperature;
  }

  /** Of one gas, or of all together. */
  getMoles(index: number, gas?: GasKey): number {
    const parcel = this.#read('getMoles', index);
    if (gas === undefined) return parcel.amount / quantaPerMole;
    return parcel.amounts[requireGas('getMoles', this.#engine.config.gases, gas).id]! / quantaPerMole;
  }

  /** A field's live array. Only solvers can fetch it. It stays the same array for as long as the chunk lives. */
  field<Type extends FieldType>(field: ChunkField<Type>): FieldArray<Type> {
    this.#engine.requireWritable('field');
    return this.#engine.fields.lend(this.#live('field'), field) as FieldArray<Type>;
  }

  /** A copy of a field. */
  readField<Type extends FieldType>(field: ChunkField<Type>): FieldArray<Type> {
    const spec = this.#engine.fields.admit('readField', field);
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
    this.#engine.core.requireAlive(operation);
    if (!this.#chunk.isAlive) throw staleHandle(operation, 'chunk');
    return this.#chunk;
  }

  #voxel(operation: string, index: number): VoxelVessel {
    const chunk = this.#live(operation);
    return new VoxelVessel(chunk, requireSlot(operation, chunk, index));
  }

  #read(operation: string, index: number): Parcel {
    const chunk = this.#live(operation);
    return chunk.read(requireSlot(operation, chunk, index), this.#engine.sampler.parcel);
  }

  #run(type: string, args?: object): void {
    this.#engine.core.run(type, { simulation: this.#live(type).grid.id, position: this.position, ...args });
  }
}
