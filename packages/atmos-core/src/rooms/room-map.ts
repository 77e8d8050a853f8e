// Keeps a grid's rooms up to date. They are a function of the walls, so they are never saved. An update labels the
// changed chunks again, merges every room that their new parts touch or replace, and then splits off whatever is no
// longer connected. A merge moves the smaller room and a split searches the smaller side, so neither costs the larger.
import { type Int3, splitOff } from '@orrery/maths';
import type { Chunk } from '../storage/chunk.js';
import type { Grid } from '../storage/grid.js';
import type { Coordinates } from '../storage/layout.js';
import { ChunkParts, type Part } from './parts.js';
import { Region } from './region.js';
import { type RoomChange, RoomChanges } from './room-changes.js';

const keyOf = ({ x, y, z }: Int3): string => `${x},${y},${z}`;

export class RoomMap {
  /** Set to hear of splits, merges and breaches, which costs a little. */
  onChange: ((change: RoomChange) => void) | undefined;
  readonly grid: Grid;
  readonly #chunks = new Map<string, ChunkParts>();
  readonly #regionOf = new Map<Part, Region>();
  readonly #regions = new Set<Region>();
  /** The positions of the chunks to label again. */
  readonly #stale = new Map<string, Int3>();

  constructor(grid: Grid) {
    this.grid = grid;
    for (const { position } of grid.chunks) this.markStale(position);
  }

  /** In no particular order. */
  get regions(): ReadonlySet<Region> {
    this.update();
    return this.#regions;
  }

  markStale(position: Int3): void {
    this.#stale.set(keyOf(position), position);
  }

  regionAt(position: Coordinates): Region | undefined {
    this.update();
    const chunk = this.grid.chunkOf(position);
    const part = chunk && this.partsOf(chunk).partAt(chunk.slotOf(position));
    return part && this.#regionOf.get(part);
  }

  /** The map must be up to date. */
  partsOf(chunk: Chunk): ChunkParts {
    return this.#chunks.get(keyOf(chunk.position))!;
  }

  update(): void {
    if (this.#stale.size === 0) return;
    const changes = this.onChange && new RoomChanges();
    const relabelled = [...this.#stale].map(([key, position]) => {
      const chunk = this.grid.chunkAt(position.x, position.y, position.z);
      return { key, position, old: this.#chunks.get(key), fresh: chunk && new ChunkParts(chunk) };
    });
    this.#stale.clear();

    // Every piece of a room that may have split contains one of these.
    const seeds = new Set<Part>();
    const touch = (part: Part, heir: Part): void => changes?.note(this.#regionOf.get(part)!, heir);
    for (const { old, fresh, position } of relabelled) {
      for (const beside of this.#beside(position)) for (const part of beside?.parts ?? []) touch(part, part);
      for (const part of old?.parts ?? []) for (const neighbor of part.neighbors) seeds.add(neighbor);
      if (old && fresh) forEachOverlap(old, fresh, touch);
    }

    for (const { key, fresh } of relabelled) {
      if (fresh) this.#chunks.set(key, fresh);
      else this.#chunks.delete(key);
      for (const part of fresh?.parts ?? []) this.#move(part, new Region());
    }
    for (const { old, fresh } of relabelled) {
      // A room keeps its object through the voxels that it keeps.
      if (old && fresh) forEachOverlap(old, fresh, (part, heir) => this.#merge(part, heir));
      for (const part of old?.parts ?? []) this.#drop(part);
    }
    for (const { position, fresh } of relabelled) this.#relink(position, fresh);
    for (const part of relabelled.flatMap(({ fresh }) => fresh?.parts ?? [])) {
      for (const neighbor of part.neighbors) this.#merge(neighbor, part);
      seeds.add(part);
    }
    this.#split(seeds);
    for (const change of changes?.list((part) => this.#regionOf.get(part)) ?? []) this.onChange?.(change);
  }

  /** By side. */
  #beside({ x, y, z }: Int3): (ChunkParts | undefined)[] {
    return this.grid.layout.sides.map(({ step }) =>
      this.#chunks.get(keyOf({ x: x + step.x, y: y + step.y, z: z + step.z })),
    );
  }

  #relink(position: Int3, fresh: ChunkParts | undefined): void {
    const { sides } = this.grid.layout;
    const beside = this.#beside(position);
    for (const side of sides) {
      if (fresh) fresh.link(side, beside[side.index]);
      else beside[side.index]?.link(sides[side.index ^ 1]!, undefined);
    }
    for (const each of [fresh, ...beside])
      for (const part of each?.parts ?? []) this.#regionOf.get(part)!.recount(part);
  }

  #drop(part: Part): void {
    for (const neighbor of part.neighbors) neighbor.neighbors.delete(part);
    this.#leave(part);
    this.#regionOf.delete(part);
  }

  #leave(part: Part): void {
    const region = this.#regionOf.get(part);
    region?.remove(part);
    if (region?.isAlive === false) this.#regions.delete(region);
  }

  #move(part: Part, region: Region): void {
    this.#leave(part);
    region.add(part);
    this.#regions.add(region);
    this.#regionOf.set(part, region);
  }

  /** Of two rooms, the one that has existed or else the larger takes the other in. */
  #merge(a: Part, b: Part): void {
    const [first, second] = [this.#regionOf.get(a)!, this.#regionOf.get(b)!];
    if (first === second) return;
    const isSecondKept = second.isNew === first.isNew ? second.voxelCount > first.voxelCount : first.isNew;
    const [kept, lost] = isSecondKept ? [second, first] : [first, second];
    for (const part of lost.parts) this.#move(part, kept);
  }

  #split(seeds: ReadonlySet<Part>): void {
    const byRegion = new Map<Region, Part[]>();
    for (const seed of seeds) {
      const region = this.#regionOf.get(seed);
      if (region) (byRegion.get(region) ?? byRegion.set(region, []).get(region)!).push(seed);
    }
    for (const [region, starts] of byRegion) {
      region.isNew = false;
      for (const piece of splitOff(starts, (part) => part.neighbors)) {
        const own = Object.assign(new Region(), { isNew: false });
        for (const part of piece) this.#move(part, own);
      }
    }
  }
}

/** Visits the pairs of an old and a new part that share a voxel, some more than once. */
function forEachOverlap(old: ChunkParts, fresh: ChunkParts, visit: (old: Part, fresh: Part) => void): void {
  let lastBefore: Part | undefined;
  let lastAfter: Part | undefined;
  for (const slot of fresh.chunk.layout.slots) {
    const before = old.partAt(slot);
    const after = fresh.partAt(slot);
    if (!before || !after || (before === lastBefore && after === lastAfter)) continue;
    visit(before, after);
    lastBefore = before;
    lastAfter = after;
  }
}
