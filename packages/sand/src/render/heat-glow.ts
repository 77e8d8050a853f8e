// Hot cells glow, from a dull red to a yellowish white. It is drawn over the cells, before the light.
import { CHUNK_CELLS, CHUNK_SIZE, MATERIAL_MASK } from '../cells/bits.js';
import { chunksOf, forEachPoint, intersect, type SandRect, WHOLE_WORLD } from '../cells/rect.js';
import { keyOf } from '../storage/chunk-keys.js';
import type { SandWorld } from '../world.js';
import { GLOW_MAX, LIQUID } from './palette.js';
import { mix, OPAQUE } from './pixels.js';
import { MARGIN, type Sheet } from './sheet.js';
import type { Layer } from './sprites.js';
import { TILE_SHIFT } from './tiles.js';

/** °C. The first is below real incandescence, so that heat shows before it does harm. */
const FAINTEST = 150;
const BRIGHTEST = 1400;
/** Of a glowing material's light. Hot cells lie several deep, and those are mostly buried. */
const EMISSION = 0.15;

/** A chunk's glowing cells: each is its index, and its level from 1 to 255 << 12. */
interface Glowing {
  readonly revision: number;
  readonly cells: readonly number[];
}

function colorOf(level: number): number {
  const channel = (value: number): number => Math.max(0, Math.min(255, Math.round(value)));
  return (
    channel(170 + level) | (channel(1.05 * level - 10) << 8) | (channel(1.5 * level - 210) << 16) | OPAQUE
  );
}

export class HeatGlow {
  #chunks = new Map<number, Glowing>();
  readonly #degrees = new Float32Array(CHUNK_CELLS);

  /** It also adds to `emission`. */
  draw(
    world: SandWorld,
    sheet: Sheet,
    view: SandRect,
    layer: Layer,
    emission: Float32Array,
    drawn: SandRect,
  ): void {
    const { palette, width, columns } = sheet;
    const near = {
      x: view.x - MARGIN,
      y: view.y - MARGIN,
      width: view.width + 2 * MARGIN,
      height: view.height + 2 * MARGIN,
    };
    const chunks = new Map<number, Glowing>();
    forEachPoint(chunksOf(intersect(near, WHOLE_WORLD)), (chunkX, chunkY) => {
      const glowing = this.#read(world, chunkX, chunkY);
      chunks.set(keyOf(chunkX, chunkY), glowing);
      for (const entry of glowing.cells) {
        const x = chunkX * CHUNK_SIZE - sheet.x + (entry & 63);
        const y = chunkY * CHUNK_SIZE - sheet.y + ((entry >> 6) & 63);
        const [at, level] = [y * width + x, entry >> 12];
        const id = sheet.cells[at]! & MATERIAL_MASK;
        // Air does not glow, and lava has a look of its own.
        if (palette.phases[id]! < LIQUID || palette.traits[id]! & GLOW_MAX) continue;
        const color = colorOf(level);
        const tile = 3 * ((y >> TILE_SHIFT) * columns + (x >> TILE_SHIFT));
        for (let lane = 0; lane < 3; lane++)
          emission[tile + lane]! += (EMISSION * level * ((color >> (8 * lane)) & 255)) / 65_025;
        if (y < drawn.y || y >= drawn.y + drawn.height) continue;
        layer.front[at] = mix(layer.front[at]!, color, Math.min(230, 2 * level));
        layer.traits[at] = (layer.traits[at]! & ~GLOW_MAX) | Math.min(GLOW_MAX, level >> 1);
      }
    });
    this.#chunks = chunks;
  }

  #read(world: SandWorld, chunkX: number, chunkY: number): Glowing {
    const revision = world.getChunkRevision(chunkX, chunkY);
    const known = this.#chunks.get(keyOf(chunkX, chunkY));
    if (known?.revision === revision) return known;
    const square = { x: chunkX * CHUNK_SIZE, y: chunkY * CHUNK_SIZE, width: CHUNK_SIZE, height: CHUNK_SIZE };
    const degrees = world.readTemperatures({ ...square, out: this.#degrees });
    const faintest = Math.max(FAINTEST, world.ambientTemperature);
    const cells: number[] = [];
    for (let index = 0; index < CHUNK_CELLS; index++) {
      if (degrees[index]! <= faintest) continue;
      cells.push(
        index |
          (Math.min(255, Math.ceil((255 * (degrees[index]! - faintest)) / (BRIGHTEST - faintest))) << 12),
      );
    }
    return { revision, cells };
  }
}
