import type { SandBiome } from '../generation/biome.js';
import type { SandWorld } from '../world.js';
import { parseRgb } from './pixels.js';
import type { Sheet } from './sheet.js';
import { TILE_SIZE, type TileBox } from './tiles.js';

// Where each part of a biome lies among a tile's numbers.
export const SKY = 0;
export const AMBIENT = 3;
export const SUN = 6;
/** A unit vector toward the sun, or 0 for one straight behind the world. */
export const TOWARD_SUN = 9;
const CLIMATE_SIZE = 11;

/** Biomes are asked for this many tiles apart, and blended in between. */
const SPACING_SHIFT = 3;
const SPACING = 8;

/** The biomes over a view. They are asked for anew in each frame, so a game may turn day into night. */
export class Climate {
  /** What `blend` last gave. */
  readonly here: Float32Array = new Float32Array(CLIMATE_SIZE);
  readonly #parsed = new WeakMap<SandBiome, Float32Array>();
  #corners: Float32Array[] = [];
  #stride = 0;
  #last: Float32Array | undefined;

  sample(world: SandWorld, sheet: Sheet, { left, top, right, bottom }: TileBox): void {
    this.#stride = (sheet.columns >> SPACING_SHIFT) + 1;
    this.#corners = new Array(this.#stride * ((sheet.rows >> SPACING_SHIFT) + 1));
    const cells = SPACING * TILE_SIZE;
    for (let row = top >> SPACING_SHIFT; row <= (bottom >> SPACING_SHIFT) + 1; row++) {
      for (let column = left >> SPACING_SHIFT; column <= (right >> SPACING_SHIFT) + 1; column++) {
        const biome = world.biomeAt(sheet.x + column * cells, sheet.y + row * cells);
        this.#corners[row * this.#stride + column] = this.#parse(biome);
      }
    }
  }

  /** Sets `here` for a tile. */
  blend(column: number, row: number): void {
    const at = (row >> SPACING_SHIFT) * this.#stride + (column >> SPACING_SHIFT);
    const { here } = this;
    const a = this.#corners[at]!;
    const b = this.#corners[at + 1]!;
    const c = this.#corners[at + this.#stride]!;
    const d = this.#corners[at + this.#stride + 1]!;
    if (a === b && a === c && a === d) {
      if (a !== this.#last) here.set(a);
      this.#last = a;
      return;
    }
    this.#last = undefined;
    const across = (column % SPACING) / SPACING;
    const down = (row % SPACING) / SPACING;
    for (let i = 0; i < CLIMATE_SIZE; i++) {
      const upper = a[i]! + (b[i]! - a[i]!) * across;
      here[i] = upper + (c[i]! + (d[i]! - c[i]!) * across - upper) * down;
    }
  }

  #parse(biome: SandBiome): Float32Array {
    let numbers = this.#parsed.get(biome);
    if (numbers) return numbers;
    const { x, y } = biome.light.direction;
    const length = Math.hypot(x, y) || 1;
    const colors = [biome.sky, biome.ambient, biome.light.color].flatMap(parseRgb);
    numbers = Float32Array.of(...colors, -x / length, -y / length);
    this.#parsed.set(biome, numbers);
    return numbers;
  }
}
