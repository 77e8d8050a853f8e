import type { Block } from '@orrery/runtime';
import { type BlockContents, badCheckpoint, requireField } from '@orrery/runtime/engine';
import type { ChunkMemory } from './chunk-memory.js';
import type { Layout } from './layout.js';
import { CHUNK_BARRIERS } from './records.js';

/** A wall of no thickness on the face between two voxels. */
export interface Barrier {
  /** The share of the face that gas can cross, from 0 to 1. */
  readonly open: number;
  /** W/(m²·K), through the rest of the face. */
  readonly conductance: number;
}

export const MAX_CONDUCTANCE = 1e9;

/** A barrier on the positive face of a voxel, along one axis. */
export interface PlacedBarrier extends Barrier {
  readonly slot: number;
  readonly axis: number;
}

/** A barrier is saved as four numbers: its voxel's index, its axis, its open fraction and its conductance. */
const SAVED_LENGTH = 4;

/**
 * The barriers on the positive faces of a chunk's voxels. The kernel reads them from arrays laid out like the velocities:
 * one of open fractions for each axis, then one of conductances for each. Only a chunk that has met a barrier has them.
 */
export class ChunkBarriers {
  readonly #chunk: ChunkMemory;
  /** By 3 · slot + axis. */
  readonly #own = new Map<number, PlacedBarrier>();
  #arrays = 0;

  static bytesFor({ strides, singlesBytes }: Layout): number {
    return 2 * strides.length * singlesBytes;
  }

  constructor(chunk: ChunkMemory) {
    this.#chunk = chunk;
  }

  /** Whether the kernel has arrays to read, as it does once a barrier has touched any of the chunk's faces. */
  get isAllocated(): boolean {
    return this.#arrays !== 0;
  }

  get count(): number {
    return this.#own.size;
  }

  get(slot: number, axis: number): PlacedBarrier | undefined {
    return this.#own.get(3 * slot + axis);
  }

  /** In order of slot, then axis. */
  list(): PlacedBarrier[] {
    return [...this.#own.values()].sort((a, b) => a.slot - b.slot || a.axis - b.axis);
  }

  /** Of the positive face of any slot, the halo's included. In single precision, and 1 without a barrier. */
  openFractionAt(slot: number, axis: number): number {
    return this.#arrays ? this.#chunk.store.heap.f32[this.#indexOf(slot, axis)]! : 1;
  }

  allocate(operation: string): void {
    if (this.#arrays) return;
    const { store, layout, record } = this.#chunk;
    const { heap } = store;
    const bytes = ChunkBarriers.bytesFor(layout);
    this.#arrays = heap.allocate(bytes, operation);
    heap.f32.fill(1, this.#arrays >> 2, (this.#arrays + bytes / 2) >> 2);
    heap.i32[(record + CHUNK_BARRIERS) >> 2] = this.#arrays;
  }

  /** Places or removes one of the chunk's own barriers. */
  set(slot: number, axis: number, barrier: Barrier | undefined): void {
    this.mirror(slot, axis, barrier);
    if (barrier) this.#own.set(3 * slot + axis, { ...barrier, slot, axis });
    else this.#own.delete(3 * slot + axis);
  }

  /** Shows the kernel a barrier that may be a neighbour's. */
  mirror(slot: number, axis: number, barrier: Barrier | undefined): void {
    if (!barrier && !this.#arrays) return;
    this.allocate('setBarrier');
    const { store, layout } = this.#chunk;
    store.heap.f32[this.#indexOf(slot, axis)] = barrier?.open ?? 1;
    store.heap.f32[this.#indexOf(slot, axis + layout.strides.length)] = barrier?.conductance ?? 0;
  }

  /** The fields that they add to the chunk's block of cells. */
  save(): BlockContents['fields'] {
    if (this.count === 0) return {};
    const { layout } = this.#chunk;
    const values = this.list().flatMap((each) => [
      layout.indexOf(each.slot),
      each.axis,
      each.open,
      each.conductance,
    ]);
    return { barriers: Float64Array.from(values) };
  }

  /** Loads a checked block of cells, and returns whether any barrier changed. */
  load(block: Block): boolean {
    const saved = (block.fields.barriers ?? []) as ArrayLike<number>;
    const present = (this.save().barriers ?? []) as ArrayLike<number>;
    let isSame = saved.length === present.length;
    for (let at = 0; isSame && at < saved.length; at++) isSame = saved[at] === present[at];
    if (isSame) return false;
    for (const { slot, axis } of this.#own.values()) this.set(slot, axis, undefined);
    for (let at = 0; at < saved.length; at += SAVED_LENGTH) {
      const barrier = { open: saved[at + 2]!, conductance: saved[at + 3]! };
      this.set(this.#chunk.layout.slots[saved[at]!]!, saved[at + 1]!, barrier);
    }
    return true;
  }

  free(): void {
    if (this.#arrays) this.#chunk.store.heap.free(this.#arrays);
  }

  #indexOf(slot: number, array: number): number {
    return ((this.#arrays + array * this.#chunk.layout.singlesBytes) >> 2) + slot;
  }
}

export function checkSavedBarriers(block: Block, { slots, strides }: Layout): void {
  if (!('barriers' in block.fields)) return;
  const values = requireField(block, 'barriers', Float64Array);
  let previous = -1;
  for (let at = 0; at < Math.max(values.length, 1); at += SAVED_LENGTH) {
    const [index = -1, axis = -1, open = -1, conductance = -1] = values.subarray(at, at + SAVED_LENGTH);
    const isPlaced = index in slots && axis in strides && 3 * index + axis > previous;
    if (!(isPlaced && open >= 0 && open <= 1 && conductance >= 0 && conductance <= MAX_CONDUCTANCE))
      throw badCheckpoint(`${block.key} has a malformed barrier`);
    previous = 3 * index + axis;
  }
}
