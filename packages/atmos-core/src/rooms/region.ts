import { Int3 } from '@orrery/maths';
import type { Part } from './parts.js';

/** A room: connected parts, and sums over them that are kept up to date. */
export class Region {
  readonly parts: Set<Part> = new Set();
  /** Those of its parts that are open to space. */
  readonly openParts: Set<Part> = new Set();
  voxelCount: number = 0;
  /** Set during the update that makes it. */
  isNew: boolean = true;
  #anchor: Int3 | undefined;

  get isAlive(): boolean {
    return this.parts.size > 0;
  }

  /** Its first voxel, in order of z, y and x. It depends on the walls alone. */
  get anchor(): Int3 {
    if (this.#anchor) return this.#anchor;
    for (const { home, first } of this.parts) {
      const own = Int3.add(home.chunk.origin, Int3.fromIndex(first, home.chunk.layout.size));
      if (!this.#anchor || Int3.compare(own, this.#anchor) < 0) this.#anchor = Object.freeze(own);
    }
    return this.#anchor!;
  }

  add(part: Part): void {
    this.parts.add(part);
    this.voxelCount += part.voxelCount;
    this.#anchor = undefined;
    this.recount(part);
  }

  remove(part: Part): void {
    this.parts.delete(part);
    this.openParts.delete(part);
    this.voxelCount -= part.voxelCount;
    this.#anchor = undefined;
  }

  /** Call when a part's openings have changed. */
  recount(part: Part): void {
    if (part.isOpenToSpace) this.openParts.add(part);
    else this.openParts.delete(part);
  }
}
