// Rooms are found at two levels, so that a change costs one chunk and not one room. A part is a set of connected voxels
// within a chunk, and a room is a set of connected parts.
import { outsideOf } from '../outside/outside-fields.js';
import type { Chunk } from '../storage/chunk.js';
import type { Side } from '../storage/layout.js';
import { SOLID, VOID } from '../storage/records.js';

/** A barrier that is less open than this divides rooms, so that a leaky door is still a door. */
const DIVIDES_BELOW = 0.1;

/** The labels of voxels that are in no part. */
const WALL = -1;
const SPACE = -2;
const UNSEEN = -3;

/** The index in `Part.openings` of those within the chunk. The sides come before it. */
const WITHIN = 6;

export class Part {
  readonly home: ChunkParts;
  /** The index of its first voxel. */
  readonly first: number;
  voxelCount: number = 0;
  /** The parts of other chunks that it touches. */
  readonly neighbors: Set<Part> = new Set();
  /** How many of its faces are open to space: through each side of the chunk, and within it. */
  readonly openings: number[] = [0, 0, 0, 0, 0, 0, 0];

  constructor(home: ChunkParts, first: number) {
    this.home = home;
    this.first = first;
  }

  get isOpenToSpace(): boolean {
    return this.openings.some((count) => count > 0);
  }
}

export function isPassable({ barriers }: Chunk, slot: number, { index, toHalo }: Side): boolean {
  return barriers.openFractionAt(index & 1 ? slot : slot + toHalo, index >> 1) >= DIVIDES_BELOW;
}

/** One chunk's parts, as its walls were when this was made. */
export class ChunkParts {
  readonly chunk: Chunk;
  readonly parts: Part[] = [];
  /** By slot. The halo is wall. */
  readonly #labels: Int32Array;

  constructor(chunk: Chunk) {
    const { slots, slotCount } = chunk.layout;
    const outside = outsideOf(chunk);
    const labels = new Int32Array(slotCount).fill(WALL);
    this.chunk = chunk;
    this.#labels = labels;
    for (let index = 0; index < slots.length; index++) {
      const kind = chunk.classificationAt(slots[index]!);
      if (kind !== SOLID) labels[slots[index]!] = kind === VOID || outside?.[index] ? SPACE : UNSEEN;
    }
    for (let index = 0; index < slots.length; index++)
      if (labels[slots[index]!] === UNSEEN) this.#flood(index);
  }

  partAt(slot: number): Part | undefined {
    const label = this.#labels[slot]!;
    return label >= 0 ? this.parts[label] : undefined;
  }

  isSpaceAt(slot: number): boolean {
    return this.#labels[slot] === SPACE;
  }

  /** Joins the parts on both sides of a seam, and counts its openings afresh. */
  link(side: Side, other: ChunkParts | undefined): void {
    for (const part of this.parts) part.openings[side.index] = 0;
    if (!other) return;
    for (const part of other.parts) part.openings[side.index ^ 1] = 0;
    for (const slot of side.slots) {
      if (!isPassable(this.chunk, slot, side)) continue;
      const [own, theirs] = [this.partAt(slot), other.partAt(slot + side.toNeighbor)];
      if (own && theirs) {
        own.neighbors.add(theirs);
        theirs.neighbors.add(own);
      } else if (own && other.isSpaceAt(slot + side.toNeighbor)) own.openings[side.index]!++;
      else if (theirs && this.isSpaceAt(slot)) theirs.openings[side.index ^ 1]!++;
    }
  }

  #flood(first: number): void {
    const { chunk } = this;
    const labels = this.#labels;
    const part = new Part(this, first);
    const label = this.parts.push(part) - 1;
    const stack = [chunk.layout.slots[first]!];
    labels[stack[0]!] = label;
    for (let slot = stack.pop(); slot !== undefined; slot = stack.pop()) {
      part.voxelCount++;
      for (const side of chunk.layout.sides) {
        const next = slot + side.toHalo;
        if (labels[next]! >= WALL || !isPassable(chunk, slot, side)) continue;
        if (labels[next] === SPACE) part.openings[WITHIN]!++;
        else labels[stack[stack.push(next) - 1]!] = label;
      }
    }
  }
}
