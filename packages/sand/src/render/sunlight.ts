import { type Climate, TOWARD_SUN } from './climate.js';
import type { Sheet } from './sheet.js';
import type { TileBox } from './tiles.js';

/** Tiles. With the blur that follows, it must stay within the sheet's margin. */
const REACH = 20;
/** What a tile of open sky gives, by its distance. Five near ones make full light, and a shaft fades out. */
const WEIGHTS = /* @__PURE__ */ Float32Array.from({ length: REACH }, (_, step) => 0.24 * (1 - step / REACH));

/** The share of light that an opaque tile stops. Light soaks into what it falls on, or only outlines would show. */
export const SOAKING_LOSS = 0.36;
export const SHADOW_LOSS = 0.92;

/** Sets each tile to its share of the biome's light, by looking toward that light for gaps in the background. */
export function castSunlight(sheet: Sheet, climate: Climate, box: TileBox, sun: Float32Array): void {
  const { columns, opacity, openness } = sheet;
  const { here } = climate;
  for (let row = box.top; row < box.bottom; row++) {
    for (let column = box.left; column < box.right; column++) {
      climate.blend(column, row);
      // In 65,536ths of a tile.
      const stepX = Math.round(here[TOWARD_SUN]! * 65_536);
      const stepY = Math.round(here[TOWARD_SUN + 1]! * 65_536);
      const start = row * columns + column;
      let light = 0;
      let passed = 1;
      let inside = 1;
      for (let step = 0; step < REACH && light < 1 && passed > 0.02; step++) {
        const tile = start + ((step * stepY + 32_768) >> 16) * columns + ((step * stepX + 32_768) >> 16);
        const stopped = opacity[tile]!;
        light += passed * openness[tile]! * WEIGHTS[step]!;
        if (2 * stopped < inside) inside = 2 * stopped;
        passed *= 1 - stopped * (SHADOW_LOSS - (SHADOW_LOSS - SOAKING_LOSS) * inside);
      }
      sun[start] = Math.min(light, 1);
    }
  }
}
