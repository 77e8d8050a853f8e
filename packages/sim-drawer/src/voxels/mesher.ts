import { Int3 } from '@orrery/maths';
import { isSameArray } from '../arrays.js';
import { buildMesh, type KindGrid, SIDES, type VoxelMesh, visitSide, writeColors } from './mesh.js';
import { HIDDEN, type VoxelBox, type VoxelChunk, type VoxelPainter, voxelCountOf } from './painter.js';

/** What a renderer must do for the chunk named by `key`. */
export type MeshUpdate<Chunk> =
  /** `mesh`: upload a new mesh, which may have no faces. `colors`: upload only the colours of the last one. */
  | {
      readonly type: 'mesh' | 'colors';
      readonly key: string;
      readonly chunk: Chunk;
      readonly mesh: VoxelMesh;
    }
  | { readonly type: 'removed'; readonly key: string };

export interface VoxelMesherOptions<Chunk extends VoxelChunk> {
  readonly painter: VoxelPainter<Chunk>;
  /** For a grid of one layer: draws fluid as a low floor between the solids. Default false. */
  readonly isRelief?: boolean | undefined;
}

interface Entry<Chunk> {
  readonly key: string;
  chunk: Chunk;
  /** Undefined until the chunk is first classified. */
  grid: KindGrid | undefined;
  /** The chunk that `grid` describes, or undefined if the painter or the cut has changed since. */
  classified: Chunk | undefined;
  /** Undefined while it needs building. */
  mesh: VoxelMesh | undefined;
}

const keyOf = ({ x, y, z }: Int3): string => `${x},${y},${z}`;

/** The part of a chunk inside a box, in the chunk's coordinates, from `min` up to but excluding `max`. */
function overlapOf({ origin, size }: VoxelChunk, box: VoxelBox | undefined): [min: Int3, max: Int3] {
  if (!box) return [Int3.create(), size];
  const clamp = (corner: Int3): Int3 => Int3.min(size, Int3.max(Int3.create(), Int3.sub(corner, origin)));
  return [clamp(box.min), clamp(Int3.add(box.max, Int3.create(1, 1, 1)))];
}

function hideOutside(chunk: VoxelChunk, box: VoxelBox, kinds: Uint8Array): void {
  const [min, max] = overlapOf(chunk, box);
  const { size } = chunk;
  for (let z = 0, row = 0; z < size.z; z++) {
    for (let y = 0; y < size.y; y++, row += size.x) {
      const isKept = z >= min.z && z < max.z && y >= min.y && y < max.y;
      if (!isKept || min.x > 0) kinds.fill(HIDDEN, row, row + (isKept ? min.x : size.x));
      if (isKept && max.x < size.x) kinds.fill(HIDDEN, row + max.x, row + size.x);
    }
  }
}

/**
 * Keeps one mesh for each chunk of a grid. Changes only mark chunks; `takeUpdate` does the work, one chunk at a
 * time, so that a renderer can spread it over frames.
 */
export class VoxelMesher<Chunk extends VoxelChunk> {
  readonly #entries = new Map<string, Entry<Chunk>>();
  /** In order of waiting, so that a busy chunk cannot starve the others. */
  readonly #pending = new Set<Entry<Chunk>>();
  readonly #removed = new Set<string>();
  readonly #isRelief: boolean;
  #painter: VoxelPainter<Chunk>;
  #cut: VoxelBox | undefined;
  #faceColors = new Uint32Array(0);

  constructor({ painter, isRelief = false }: VoxelMesherOptions<Chunk>) {
    this.#painter = painter;
    this.#isRelief = isRelief;
  }

  /** Chunks that `takeUpdate` has yet to look at. */
  get pendingCount(): number {
    return this.#pending.size + this.#removed.size;
  }

  /** Adds a chunk, or replaces the one at its position. */
  setChunk(chunk: Chunk): void {
    const key = keyOf(chunk.position);
    let entry = this.#entries.get(key);
    if (entry?.chunk === chunk) return;
    if (entry && !Int3.equals(entry.chunk.size, chunk.size)) entry.grid = undefined;
    entry ??= { key, chunk, grid: undefined, classified: undefined, mesh: undefined };
    entry.chunk = chunk;
    this.#entries.set(key, entry);
    this.#pending.add(entry);
  }

  removeChunk(position: Int3): void {
    const entry = this.#entries.get(keyOf(position));
    if (!entry) return;
    this.#entries.delete(entry.key);
    this.#pending.delete(entry);
    this.#removed.add(entry.key);
    for (const neighbor of this.#neighborsOf(entry)) if (neighbor) this.#dropMesh(neighbor);
  }

  /** Makes these the chunks. Those that it has already, as the same objects, cost nothing. */
  setChunks(chunks: readonly Chunk[]): void {
    for (const chunk of chunks) this.setChunk(chunk);
    if (this.#entries.size === chunks.length) return;
    const kept = new Set(chunks);
    for (const { chunk } of this.#entries.values()) if (!kept.has(chunk)) this.removeChunk(chunk.position);
  }

  setPainter(painter: VoxelPainter<Chunk>): void {
    if (painter === this.#painter) return;
    const isReshaped = painter.shapeKey !== this.#painter.shapeKey;
    this.#painter = painter;
    for (const entry of this.#entries.values()) {
      if (isReshaped) entry.classified = undefined;
      this.#pending.add(entry);
    }
  }

  /** Hides every voxel outside a box. Undefined shows them all. */
  setCut(box: VoxelBox | undefined): void {
    const old = this.#cut;
    this.#cut = box;
    for (const entry of this.#entries.values()) {
      const before = overlapOf(entry.chunk, old);
      if (overlapOf(entry.chunk, box).every((corner, at) => Int3.equals(corner, before[at]!))) continue;
      entry.classified = undefined;
      this.#pending.add(entry);
    }
  }

  /** The next change to what is drawn, or undefined when all is up to date. */
  takeUpdate(): MeshUpdate<Chunk> | undefined {
    for (const key of this.#removed) {
      this.#removed.delete(key);
      return { type: 'removed', key };
    }
    for (const entry of this.#pending) {
      const update = this.#update(entry);
      this.#pending.delete(entry);
      if (update) return update;
    }
    return undefined;
  }

  #update(entry: Entry<Chunk>): MeshUpdate<Chunk> | undefined {
    const { key, chunk } = entry;
    const grid = this.#classify(entry);
    const type = entry.mesh ? 'colors' : 'mesh';
    if (!entry.mesh) {
      // Neighbours come up to date first, or each would make this chunk be built again.
      const neighbors = this.#neighborsOf(entry).map((neighbor) => neighbor && this.#classify(neighbor));
      entry.mesh = buildMesh(grid, neighbors, this.#isRelief);
    }
    const { mesh } = entry;
    if (this.#faceColors.length < mesh.faceCount) this.#faceColors = new Uint32Array(2 * mesh.faceCount);
    this.#painter.paint(chunk, mesh.voxels, this.#faceColors);
    const hasNewColors = writeColors(mesh, this.#faceColors);
    return type === 'mesh' || hasNewColors ? { type, key, chunk, mesh } : undefined;
  }

  #classify(entry: Entry<Chunk>): KindGrid {
    const { chunk, classified, grid: old } = entry;
    entry.classified = chunk;
    if (old && classified && (classified === chunk || this.#painter.hasSameShape(classified, chunk)))
      return old;
    const { size } = chunk;
    const kinds = new Uint8Array(voxelCountOf(chunk));
    this.#painter.classify(chunk, kinds);
    if (this.#cut) hideOutside(chunk, this.#cut, kinds);
    if (old && isSameArray(old.kinds, kinds)) return old;
    entry.grid = { size, kinds };
    this.#dropMesh(entry);
    this.#neighborsOf(entry).forEach((neighbor, side) => {
      if (!neighbor?.mesh) return;
      let hasChanged = false;
      visitSide(size, side, (x, y, z) => {
        const index = x + size.x * (y + size.y * z);
        hasChanged ||= kinds[index] !== (old?.kinds[index] ?? HIDDEN);
      });
      if (hasChanged) this.#dropMesh(neighbor);
    });
    return entry.grid;
  }

  #dropMesh(entry: Entry<Chunk>): void {
    entry.mesh = undefined;
    this.#pending.add(entry);
  }

  #neighborsOf({ chunk }: Entry<Chunk>): (Entry<Chunk> | undefined)[] {
    return SIDES.map((side) => this.#entries.get(keyOf(Int3.add(chunk.position, side))));
  }
}
