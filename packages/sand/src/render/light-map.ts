import type { SandRect } from '../cells/rect.js';
import type { SandWorld } from '../world.js';
import { AMBIENT, Climate, SKY, SUN } from './climate.js';
import { gatherGlow, RayCaster, reaches, toSource } from './point-lights.js';
import type { Sheet } from './sheet.js';
import { castSunlight } from './sunlight.js';
import { blur, grow, TILE_SHIFT, TILE_SIZE, type TileBox } from './tiles.js';
import type { Settings } from './view.js';

/** A tile's colour has three lanes of 10 bits, each holding a byte, so one multiplication blends them all. */
export const LANE = 10;
/** The byte that leaves a colour as it is. */
export const FULL_LIGHT = 128;

/** The most that lamps add to the light, in the dark. */
const LAMP_GAIN = 2;
/** Of full sunlight, against the palette. */
const DAYLIGHT = 1.05;
const SCATTER_RADIUS = 4;
const BLOOM_RADIUS = 2;
/** The sky at the horizon is this much nearer to the colour of its light. */
const HORIZON = 0.38;

const toByte = (value: number): number => (value > 255 ? 255 : (value + 0.5) | 0);

/** The light on each tile of a view. */
export class LightMap {
  /** By tile: what multiplies a pixel, what is added to it, and what shows behind it. */
  readonly light: Int32Array;
  readonly haze: Int32Array;
  readonly sky: Int32Array;
  /** The glowing cells of the sheet, and those in flight. */
  readonly emission: Float32Array;
  box: TileBox = { left: 0, top: 0, right: 0, bottom: 0 };
  lightCount: number = 0;
  sampleCount: number = 0;
  readonly #sheet: Sheet;
  readonly #climate = new Climate();
  readonly #caster = new RayCaster();
  readonly #sun: Float32Array;
  readonly #scatter: Float32Array;
  readonly #lamps: Float32Array;
  readonly #bloom: Float32Array;
  readonly #scratch: Float32Array;

  constructor(sheet: Sheet) {
    const tiles = sheet.columns * sheet.rows;
    this.#sheet = sheet;
    this.light = new Int32Array(tiles);
    this.haze = new Int32Array(tiles);
    this.sky = new Int32Array(tiles);
    this.#sun = new Float32Array(tiles);
    this.#scatter = new Float32Array(tiles);
    this.emission = new Float32Array(3 * tiles);
    this.#lamps = new Float32Array(3 * tiles);
    this.#bloom = new Float32Array(3 * tiles);
    this.#scratch = new Float32Array(3 * tiles);
  }

  update(world: SandWorld, view: Settings): void {
    const { x, y, width, height } = this.#sheet.place(view, TILE_SIZE / 2);
    this.box = {
      left: x >> TILE_SHIFT,
      top: y >> TILE_SHIFT,
      right: ((x + width) >> TILE_SHIFT) + 1,
      bottom: ((y + height) >> TILE_SHIFT) + 1,
    };
    this.#climate.sample(world, this.#sheet, grow(this.box, 1));
    this.lightCount = this.sampleCount = 0;
    if (view.light) this.#cast(view);
    this.#combine(world.bounds ?? view, view.light);
  }

  #cast({ lights, sampleBudget }: Settings): void {
    const sheet = this.#sheet;
    const { box } = this;
    const soften = (
      from: Float32Array,
      to: Float32Array,
      channels: number,
      radius: number,
      border = 0,
    ): void => blur(from, to, this.#scratch, { columns: sheet.columns, channels, radius }, grow(box, border));
    castSunlight(sheet, this.#climate, grow(box, 1), this.#sun);
    soften(this.#sun, this.#sun, 1, 1);
    soften(sheet.openness, this.#scatter, 1, SCATTER_RADIUS, SCATTER_RADIUS);
    soften(this.#scatter, this.#scatter, 1, SCATTER_RADIUS);

    const glow = gatherGlow(sheet.columns, this.emission, box);
    const sources = [
      ...lights.map((light) => toSource(sheet, light)).filter((each) => reaches(each, box)),
      ...glow,
    ];
    this.#lamps.fill(0);
    this.lightCount = sources.length;
    this.sampleCount = this.#caster.cast(sheet, sources, sampleBudget, box, this.#lamps);
    if (glow.length === 0) return void this.#bloom.fill(0);
    soften(this.emission, this.#bloom, 3, 1, BLOOM_RADIUS);
    soften(this.#bloom, this.#bloom, 3, BLOOM_RADIUS);
  }

  /** The sky pales from the top of `horizon` to its bottom. */
  #combine(horizon: SandRect, isLit: boolean): void {
    const { columns, opacity, y: sheetY } = this.#sheet;
    const { left, top, right, bottom } = this.box;
    const climate = this.#climate;
    const { here } = climate;
    const [sun, scatter, lamps, bloom] = [this.#sun, this.#scatter, this.#lamps, this.#bloom];
    for (let row = top; row < bottom; row++) {
      const fall = Math.max(0, Math.min(1, (sheetY + row * TILE_SIZE - horizon.y) / horizon.height));
      const paleness = HORIZON * fall * fall;
      for (let column = left; column < right; column++) {
        const tile = row * columns + column;
        climate.blend(column, row);
        const day = Math.min(1, 0.72 * sun[tile]! + 0.5 * scatter[tile]!);
        // Lamps matter less in daylight.
        const headroom = LAMP_GAIN * (1 - 0.8 * day) * (1 - 0.7 * here[AMBIENT + 1]!);
        // A glow hides the sky behind it, or on blue it would turn grey.
        const veil = bloom[3 * tile]! + bloom[3 * tile + 1]! + bloom[3 * tile + 2]!;
        const skyGain = (255 - (150 * veil) / (2.5 + veil)) * (0.8 + 0.2 * fall) * (0.9 + 0.1 * sun[tile]!);
        const airGain = 12 * (1 - opacity[tile]!) * (1 - day);
        // Lamps level off together, which keeps their hue.
        const lampScale = 1 / (1 + Math.max(lamps[3 * tile]!, lamps[3 * tile + 1]!, lamps[3 * tile + 2]!));
        let light = 0;
        let haze = 0;
        let sky = 0;
        for (let channel = 0, shift = 0; channel < 3; channel++, shift += LANE) {
          const clear = here[SKY + channel]!;
          if (!isLit) {
            light |= FULL_LIGHT << shift;
            sky |= toByte(255 * clear) << shift;
            continue;
          }
          const ambient = here[AMBIENT + channel]!;
          const sunColor = here[SUN + channel]!;
          const natural = ambient + (DAYLIGHT - ambient) * sunColor * day;
          const lampShare = lamps[3 * tile + channel]! * lampScale;
          const glare = bloom[3 * tile + channel]!;
          light |= toByte(FULL_LIGHT * (natural + headroom * lampShare)) << shift;
          haze |= toByte(airGain * lampShare + (190 * glare) / (2 + glare + veil / 3)) << shift;
          sky |= toByte(skyGain * (clear + Math.max(0, sunColor - clear) * paleness)) << shift;
        }
        this.light[tile] = light;
        this.haze[tile] = haze;
        this.sky[tile] = sky;
      }
    }
  }
}
