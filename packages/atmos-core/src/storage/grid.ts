import { Int3 } from '@orrery/maths';
import type { Identity } from '../gas/identity.js';
import { type AwakeChunks, Chunk } from './chunk.js';
import { GridMemory } from './grid-memory.js';
import type { Coordinates, Layout } from './layout.js';
import { mirrorSeams, mirrorSide, setNeighbor } from './seams.js';
import type { Store } from './store.js';

// A small integer, so that looking a chunk up allocates nothing.
function bucketOf(x: number, y: number, z: number): number {
  return (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) & 0x3fffffff;
}

/** One simulation's chunks. */
export class Grid extends GridMemory {
  identity: Identity;
  isAlive: boolean = true;
  /** Rises when a chunk is added or removed. */
  listRevision: number;
  readonly #awake: AwakeChunks;
  readonly #buckets = new Map<number, Chunk[]>();
  #sorted: readonly Chunk[] | undefined = [];

  constructor(store: Store, awake: AwakeChunks, layout: Layout, takeId: () => number) {
    super(store, layout, takeId);
    this.#awake = awake;
    this.listRevision = store.nextRevision();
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

  /** Adds an open, empty, sleeping chunk. The position must be free. */
  addChunk(position: Int3, identity: Identity): Chunk {
    const chunk = new Chunk(this, this.#awake, position, identity);
    const key = bucketOf(position.x, position.y, position.z);
    this.#buckets.set(key, [...(this.#buckets.get(key) ?? []), chunk]);
    for (const side of this.layout.sides) {
      const { x, y, z } = Int3.add(position, side.step);
      const neighbor = this.chunkAt(x, y, z);
      setNeighbor(chunk, side, neighbor);
      if (neighbor) setNeighbor(neighbor, this.layout.sides[side.index ^ 1]!, chunk);
    }
    mirrorSeams(chunk);
    this.store.watchers.wallsChanged(chunk);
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
}
