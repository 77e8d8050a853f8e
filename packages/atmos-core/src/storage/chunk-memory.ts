import { Int3 } from '@orrery/maths';
import { Heap } from '@orrery/runtime/engine';
import type { Parcel } from '../gas/parcel.js';
import { ChunkBarriers } from './chunk-barriers.js';
import type { GridMemory } from './grid-memory.js';
import type { Coordinates, Layout } from './layout.js';
import {
  CHUNK_BYTES,
  CHUNK_CELLS,
  CHUNK_DIVERGENCE,
  CHUNK_ENERGY,
  CHUNK_GAS_COUNT,
  CHUNK_GASES,
  CHUNK_GRID,
  CHUNK_VELOCITY,
  CHUNK_WIND,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_DIFFUSION,
  GAS_HEAT_CAPACITY,
  GAS_ID,
  GAS_MOLAR_MASS,
  OPEN,
  SOLID,
} from './records.js';
import type { Store } from './store.js';

// Fields start 8 bytes into their allocation, which aligns the first real voxel of each row to 16.
const FIELD_OFFSET = 8;

/** A chunk's list of gases grows by eights, because each move leaves a hole in the heap. */
const gasListBytes = (gasCount: number): number => Math.ceil(Math.max(gasCount, 1) / 8) * 8 * GAS_BYTES;

/** One chunk's record and arrays. Pointers are byte offsets into the world's memory. */
export class ChunkMemory {
  readonly grid: GridMemory;
  readonly store: Store;
  readonly layout: Layout;
  readonly position: Int3;
  /** The global coordinates of its first voxel. */
  readonly origin: Int3;
  readonly blockPrefix: string;
  readonly record: number;
  readonly energy: number;
  /** Singles, a field for each axis: the voxels a substep through each voxel's face on the positive side. */
  readonly velocity: number;
  /** Singles: the velocities out of each voxel in the last substep, less those into it. */
  readonly divergence: number;
  /** Singles, a field for each axis: the velocities of each voxel's two faces, added up over the last tick. */
  readonly wind: number;
  readonly cells: number;
  readonly emptiedMap: number;
  readonly barriers: ChunkBarriers = new ChunkBarriers(this);
  /** By gas id, and 0 until that gas arrives, so that the kernel skips it. */
  amounts: number[] = [];
  /** The gases that have arrived, in ascending order. */
  gasIds: number[] = [];
  /** Rises when a voxel's classification changes, or a barrier on one of its voxels' faces. */
  wallRevision: number;
  /** The array for each gas in play, by name. */
  readonly #arrays = new Map<string, number>();
  #gasList = { pointer: 0, bytes: 0 };

  static bytesFor(layout: Layout, gasCount: number): number {
    return ChunkMemory.#ownBytes(layout) + gasCount * layout.arrayBytes + gasListBytes(gasCount);
  }

  /** The record, energy, velocities, divergence, classification, winds and map of emptied voxels. */
  static #ownBytes({ strides, arrayBytes, singlesBytes, windBytes, slotCount }: Layout): number {
    const fields = arrayBytes + (strides.length + 2) * singlesBytes + strides.length * windBytes;
    return Heap.footprint(Heap.footprint(CHUNK_BYTES) + FIELD_OFFSET + fields + slotCount);
  }

  constructor(grid: GridMemory, position: Int3) {
    const { store, layout } = grid;
    this.record = store.heap.allocate(ChunkMemory.#ownBytes(layout), 'createChunk');
    this.grid = grid;
    this.store = store;
    this.layout = layout;
    this.wallRevision = store.nextRevision();
    this.position = Object.freeze({ x: position.x, y: position.y, z: position.z });
    this.origin = Object.freeze(Int3.mul(position, layout.size));
    this.blockPrefix = `${grid.blockPrefix}${position.x},${position.y},${position.z}/`;
    this.energy = this.record + Heap.footprint(CHUNK_BYTES) + FIELD_OFFSET;
    this.velocity = this.energy + layout.arrayBytes;
    this.divergence = this.velocity + layout.strides.length * layout.singlesBytes;
    this.cells = this.divergence + layout.singlesBytes;
    const winds = this.cells + layout.singlesBytes;
    this.wind = winds - (layout.isFlat ? 0 : 4 * layout.planeSlots);
    this.emptiedMap = winds + layout.strides.length * layout.windBytes;
    try {
      this.fitGases('createChunk');
    } catch (error) {
      this.free();
      throw error;
    }
    store.chunks.add(this);

    const { i32 } = store.heap;
    i32[(this.record + CHUNK_GRID) >> 2] = grid.record;
    i32[(this.record + CHUNK_CELLS) >> 2] = this.cells;
    i32[(this.record + CHUNK_ENERGY) >> 2] = this.energy;
    i32[(this.record + CHUNK_VELOCITY) >> 2] = this.velocity;
    i32[(this.record + CHUNK_DIVERGENCE) >> 2] = this.divergence;
    i32[(this.record + CHUNK_WIND) >> 2] = this.wind;
    i32.fill(SOLID, this.cells >> 2, winds >> 2);
    for (const slot of layout.slots) i32[(this.cells >> 2) + slot] = OPEN;
  }

  /** By global coordinates. */
  contains({ x, y, z = 0 }: Coordinates): boolean {
    return Int3.equals(Int3.floorDiv({ x, y, z }, this.layout.size), this.position);
  }

  /** The slot of one of its voxels, from global coordinates. */
  slotOf({ x, y, z = 0 }: Coordinates): number {
    const { origin } = this;
    return this.layout.slotAt(x - origin.x, y - origin.y, z - origin.z);
  }

  classificationAt(slot: number): number {
    return this.store.heap.i32[(this.cells >> 2) + slot]!;
  }

  /** Whether a voxel is neither solid nor void. */
  holdsGasAt(slot: number): boolean {
    return this.classificationAt(slot) >= OPEN;
  }

  /** The index in the heap's singles of the velocity through a voxel's positive face. */
  velocityIndex(axis: number, slot: number): number {
    return ((this.velocity + axis * this.layout.singlesBytes) >> 2) + slot;
  }

  windIndex(axis: number, slot: number): number {
    return ((this.wind + axis * this.layout.windBytes) >> 2) + slot;
  }

  read(slot: number, out: Parcel): Parcel {
    const { f64 } = this.store.heap;
    for (let id = 0; id < this.amounts.length; id++) {
      const amounts = this.amounts[id]!;
      out.amounts[id] = amounts ? f64[(amounts >> 3) + slot]! : 0;
    }
    out.energy = f64[(this.energy >> 3) + slot]!;
    return out;
  }

  holds(id: number): boolean {
    const amounts = this.amounts[id]!;
    const { f64 } = this.store.heap;
    // From the end, so that it stops at once while an edit is emptying the chunk from the start.
    return amounts !== 0 && this.layout.slots.findLastIndex((slot) => f64[(amounts >> 3) + slot] !== 0) >= 0;
  }

  isEmpty(): boolean {
    return !this.gasIds.some((id) => this.holds(id));
  }

  ensureGasesOf(contents: Parcel, operation: string): void {
    let missing: number[] | undefined;
    for (let id = 0; id < this.amounts.length; id++) {
      if (contents.amounts[id] === 0 || this.amounts[id]) continue;
      missing ??= [];
      missing.push(id);
    }
    if (missing) this.ensureGases(missing, operation);
  }

  /** Lets gases arrive. Only one that is new to the whole world takes memory, and so can be refused. */
  ensureGases(ids: readonly number[], operation: string): void {
    const { store } = this;
    const names = ids.map((id) => store.rules.gases[id]!.name);
    if (!names.every((name) => this.#arrays.has(name)))
      store.setRules(store.rules, store.reserveGases(operation, store.rules, names));
    for (const [place, id] of ids.entries()) this.amounts[id] = this.#arrays.get(names[place]!)!;
    this.#writeGasList();
  }

  /** What `fitGases` would allocate if `newCount` gases came into play, making `gasCount` in all. */
  bytesToFit(newCount: number, gasCount: number): number {
    const listBytes = gasListBytes(gasCount);
    return newCount * this.layout.arrayBytes + (listBytes > this.#gasList.bytes ? listBytes : 0);
  }

  /** Follows a change of the registry or of the gases in play. A gas that has left play is dropped. */
  fitGases(operation: string): void {
    const { heap, rules, gasesInPlay } = this.store;
    for (const [name, array] of this.#arrays) {
      if (gasesInPlay.has(name)) continue;
      heap.free(array - FIELD_OFFSET);
      this.#arrays.delete(name);
    }
    const arrived = new Set(this.amounts);
    this.amounts = rules.gases.map(({ name }) => {
      const array = this.#arrays.get(name) ?? 0;
      return arrived.has(array) ? array : 0;
    });
    for (const name of gasesInPlay) {
      if (!this.#arrays.has(name))
        this.#arrays.set(name, heap.allocate(this.layout.arrayBytes, operation) + FIELD_OFFSET);
    }
    const bytes = gasListBytes(gasesInPlay.size);
    if (bytes > this.#gasList.bytes)
      this.#gasList = { pointer: heap.reallocate(this.#gasList.pointer, bytes, operation), bytes };
    this.#writeGasList();
  }

  protected free(): void {
    const { heap, chunks } = this.store;
    chunks.delete(this);
    heap.free(this.record);
    this.barriers.free();
    for (const array of this.#arrays.values()) heap.free(array - FIELD_OFFSET);
    if (this.#gasList.pointer) heap.free(this.#gasList.pointer);
  }

  #writeGasList(): void {
    const { heap, rules, pace } = this.store;
    const { pointer } = this.#gasList;
    this.gasIds = [...this.amounts.keys()].filter((id) => this.amounts[id]);
    this.gasIds.forEach((id, place) => {
      const gas = pointer + place * GAS_BYTES;
      heap.i32[(gas + GAS_AMOUNTS) >> 2] = this.amounts[id]!;
      heap.i32[(gas + GAS_ID) >> 2] = id;
      heap.f64[(gas + GAS_HEAT_CAPACITY) >> 3] = rules.gases[id]!.molarHeatCapacity;
      heap.f64[(gas + GAS_DIFFUSION) >> 3] = pace.diffusions[id]!;
      heap.f64[(gas + GAS_MOLAR_MASS) >> 3] = rules.gases[id]!.molarMass;
    });
    heap.i32[(this.record + CHUNK_GASES) >> 2] = pointer;
    heap.i32[(this.record + CHUNK_GAS_COUNT) >> 2] = this.gasIds.length;
  }
}
