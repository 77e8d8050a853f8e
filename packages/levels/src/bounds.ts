import { Int3 } from '@orrery/maths';

/** The smallest box round the cells that it has been shown. It is one cell at zero until then. */
export class Bounds {
  #min: Int3 | undefined;
  #max: Int3 | undefined;

  include(cell: Int3): void {
    this.#min = Int3.min(this.#min ?? cell, cell);
    this.#max = Int3.max(this.#max ?? cell, cell);
  }

  /** Takes in the cells of a flat rectangle that are not 0. */
  includeTiles(tiles: Uint32Array, corner: Int3, width: number): void {
    for (let start = 0, y = corner.y; start < tiles.length; start += width, y++) {
      let [first, last] = [0, width - 1];
      while (first < width && tiles[start + first] === 0) first++;
      if (first === width) continue;
      while (tiles[start + last] === 0) last--;
      this.include({ x: corner.x + first, y, z: 0 });
      this.include({ x: corner.x + last, y, z: 0 });
    }
  }

  get min(): Int3 {
    return this.#min ?? Int3.create();
  }

  get max(): Int3 {
    return this.#max ?? Int3.create();
  }

  get size(): Int3 {
    return Int3.add(Int3.sub(this.max, this.min), Int3.create(1, 1, 1));
  }
}
