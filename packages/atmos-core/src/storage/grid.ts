import { Int3 } from '@orrery/maths';
import { Heap, IdPool } from '@orrery/runtime/engine';
import type { Identity } from '../gas/identity.js';
import { FLAT_FLOW_GAIN, SPACE_FLOW_GAIN, VACUUM_PRESSURE } from '../gas/model.js';
import { capacityScaleOf, pressureScaleOf } from '../gas/parcel.js';
import { Chunk } from './chunk.js';
import type { Layout } from './layout.js';
import {
  GRID_ARRAY_BYTES,
  GRID_BYTES,
  GRID_CAPACITY_SCALE,
  GRID_DEPTH,
  GRID_FLOW_GAIN,
  GRID_HEIGHT,
  GRID_IS_FLAT,
  GRID_PLANE_BYTES,
  GRID_PRESSURE_SCALE,
  GRID_ROW_BYTES,
  GRID_SAFE_ENERGY,
  GRID_SHEET_BYTES,
  GRID_SIDES,
  GRID_WIDTH,
  SIDE_BYTES,
  SIDE_COUNT,
  SIDE_LIST,
  SIDE_TO_HALO,
  SIDE_TO_NEIGHBOR,
} from './records.js';
import { mirrorSeams, mirrorSide, setNeighbor } from './seams.js';
import type { Store } from './store.js';

type Coordinates = { readonly x: number; readonly y: number; readonly z?: number | undefined };

// A small integer, so that looking a chunk up allocates nothing.
function bucketOf(x: number, y: number, z: number): number {
  return (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) & 0x3fffffff;
}

export function blockPrefixOf(gridId: number): string {
  return `simulation/${IdPool.slotOf(gridId)}/`;
}

/** One simulation's chunks. */
export class Grid {
  readonly id: number;
  readonly store: Store;
  readonly layout: Layout;
  readonly record: number;
  readonly blockPrefix: string;
  identity: Identity;
  isAlive: boolean = true;
  /** Rises when a chunk is added or removed. */
  listRevision: number;
  readonly #staging: number;
  readonly #buckets = new Map<number, Chunk[]>();
  #sorted: readonly Chunk[] | undefined = [];

  static bytesFor(layout: Layout): number {
    const sideSlots = layout.sides.reduce((count, side) => count + side.slots.length, 0);
    return Heap.footprint(GRID_BYTES + 8 * layout.voxelCount + 4 * sideSlots);
  }

  constructor(store: Store, layout: Layout, takeId: () => number) {
    this.record = store.heap.allocate(Grid.bytesFor(layout), 'createSimulation');
    this.id = takeId();
    this.store = store;
    this.layout = layout;
    this.blockPrefix = blockPrefixOf(this.id);
    this.listRevision = store.nextRevision();
    this.#staging = this.record + GRID_BYTES;
    this.#writeLayout();
    this.writeRules();
  }

  /** In order of z, y and x. The array never changes; a later call may give another. */
  get chunks(): readonly Chunk[] {
    this.#sorted ??= [...this.#buckets.values()].flat().sort((a, b) => Int3.compare(a.position, b.position));
    return this.#sorted;
  }

  /** By position in the chunk grid. */
  chunkAt(x: number, y: number, z: number): Chunk | undefined {
    const bucket = this.#buckets.get(bucketOf(x, y, z));
    for (let i = 0; bucket && i < bucket.length; i++) {
      const { position } = bucket[i]!;
      if (position.x === x && position.y === y && position.z === z) return bucket[i];
    }
    return undefined;
  }

  /** By a voxel's global coordinates. */
  chunkOf({ x, y, z = 0 }: Coordinates): Chunk | undefined {
    const { size } = this.layout;
    return this.chunkAt(Math.floor(x / size.x), Math.floor(y / size.y), Math.floor(z / size.z));
  }

  /** The slot of a voxel in the chunk that holds it. */
  slotOf({ origin }: Chunk, { x, y, z = 0 }: Coordinates): number {
    return this.layout.slotAt(x - origin.x, y - origin.y, z - origin.z);
  }

  /** Adds an open, empty, sleeping chunk. The position must be free. */
  addChunk(position: Int3, identity: Identity): Chunk {
    const chunk = new Chunk(this, position, identity);
    const key = bucketOf(position.x, position.y, position.z);
    this.#buckets.set(key, [...(this.#buckets.get(key) ?? []), chunk]);
    for (const side of this.layout.sides) {
      const { x, y, z } = Int3.add(position, side.step);
      const neighbor = this.chunkAt(x, y, z);
      setNeighbor(chunk, side, neighbor);
      if (neighbor) setNeighbor(neighbor, this.layout.sides[side.index ^ 1]!, chunk);
    }
    mirrorSeams(chunk);
    this.#listChanged();
    return chunk;
  }

  /** Drops a chunk without booking its gas. Its neighbours wake, and find a wall. */
  dropChunk(chunk: Chunk): void {
    const key = bucketOf(chunk.position.x, chunk.position.y, chunk.position.z);
    const others = this.#buckets.get(key)!.filter((other) => other !== chunk);
    if (others.length > 0) this.#buckets.set(key, others);
    else this.#buckets.delete(key);
    for (const side of this.layout.sides) {
      const neighbor = chunk.neighbors[side.index ^ 1];
      if (!neighbor) continue;
      setNeighbor(neighbor, side, undefined);
      mirrorSide(neighbor, side);
      neighbor.markGasChanged();
    }
    chunk.release();
    this.#listChanged();
  }

  /** A field without its halo, valid until the next call, or undefined if it is all zeros. */
  pack(field: number): Float64Array | undefined {
    const { heap, kernel } = this.store;
    const start = this.#staging >> 3;
    const hasValues = kernel.pack(this.record, field, this.#staging);
    return hasValues ? heap.f64.subarray(start, start + this.layout.voxelCount) : undefined;
  }

  /** Loads a field, or clears it if there are no values. */
  unpack(field: number, values: Float64Array | undefined): void {
    const { heap, kernel } = this.store;
    const start = this.#staging >> 3;
    if (values) heap.f64.set(values, start);
    else heap.f64.fill(0, start, start + this.layout.voxelCount);
    kernel.unpack(this.record, field, this.#staging);
  }

  /** Call when the store's rules have changed. */
  writeRules(): void {
    const { heap, rules } = this.store;
    const pressureScale = pressureScaleOf(rules.voxelVolume);
    const heaviest = rules.gases.reduce((max, gas) => Math.max(max, gas.molarHeatCapacity), 1);
    heap.f64[(this.record + GRID_FLOW_GAIN) >> 3] = this.layout.isFlat ? FLAT_FLOW_GAIN : SPACE_FLOW_GAIN;
    heap.f64[(this.record + GRID_PRESSURE_SCALE) >> 3] = pressureScale;
    heap.f64[(this.record + GRID_CAPACITY_SCALE) >> 3] = capacityScaleOf(rules.voxelVolume);
    // The extra percent covers rounding.
    heap.f64[(this.record + GRID_SAFE_ENERGY) >> 3] = (1.01 * VACUUM_PRESSURE * heaviest) / pressureScale;
  }

  release(): void {
    for (const chunk of this.chunks) chunk.release();
    this.#buckets.clear();
    this.#listChanged();
    this.store.heap.free(this.record);
    this.isAlive = false;
  }

  #listChanged(): void {
    this.#sorted = undefined;
    this.listRevision = this.store.nextRevision();
  }

  #writeLayout(): void {
    const { layout } = this;
    const { i32 } = this.store.heap;
    const write = (offset: number, value: number): void => {
      i32[(this.record + offset) >> 2] = value;
    };
    write(GRID_WIDTH, layout.size.x);
    write(GRID_HEIGHT, layout.size.y);
    write(GRID_DEPTH, layout.size.z);
    write(GRID_IS_FLAT, Number(layout.isFlat));
    write(GRID_ROW_BYTES, 8 * layout.rowSlots);
    write(GRID_PLANE_BYTES, 8 * layout.planeSlots);
    write(GRID_SHEET_BYTES, layout.sheetBytes);
    write(GRID_ARRAY_BYTES, layout.arrayBytes);
    let list = this.#staging + 8 * layout.voxelCount;
    for (const { index, slots, toHalo, toNeighbor } of layout.sides) {
      const side = GRID_SIDES + index * SIDE_BYTES;
      write(side + SIDE_LIST, list);
      write(side + SIDE_COUNT, slots.length);
      write(side + SIDE_TO_HALO, 8 * toHalo);
      write(side + SIDE_TO_NEIGHBOR, 8 * toNeighbor);
      i32.set(
        slots.map((slot) => 8 * slot),
        list >> 2,
      );
      list += 4 * slots.length;
    }
  }
}
