// Lets the package's leveller work on the flat array of `ScalarSand`.
import type { SandMaterial, SandRect, SandWorld } from '@orrery/sand';
import { ChunkQueue, LEVELLING_BUDGET, Leveller } from '@orrery/sand/internal';

export class ScalarPools {
  readonly words: Int32Array;
  private readonly rect: SandRect;
  private readonly materials: readonly SandMaterial[];
  private readonly onChange: (x: number, y: number) => void;
  private readonly queue = new ChunkQueue(() => ({ markChanged() {} }) as never);

  /** The world must not have ticked yet. `onChange` takes a place relative to the rectangle. */
  constructor(world: SandWorld, rect: SandRect, cells: Int32Array, onChange: (x: number, y: number) => void) {
    this.words = cells;
    this.rect = rect;
    this.materials = world.materials;
    this.onChange = onChange;
  }

  locate(x: number, y: number): number {
    return (y - this.rect.y) * this.rect.width + x - this.rect.x;
  }

  cellAt(x: number, y: number): number {
    return this.words[this.locate(x, y)]!;
  }

  put(x: number, y: number, cell: number): void {
    this.words[this.locate(x, y)] = cell;
    this.onChange(x - this.rect.x, y - this.rect.y);
  }

  level(isWet: Uint8Array, seed: number): void {
    const { x, y, width } = this.rect;
    for (const parity of [0, 1]) {
      for (const [index, wet] of isWet.entries()) {
        const chunk = {
          x: (x >> 6) + (index % (width >> 6)),
          y: (y >> 6) + Math.floor(index / (width >> 6)),
        };
        if (wet && (chunk.y & 1) === parity) this.queue.add(chunk);
      }
    }
    const leveller = new Leveller(this, this.materials, seed);
    this.queue.serve(LEVELLING_BUDGET, (chunk, left) => leveller.levelChunk(chunk, left));
  }
}
