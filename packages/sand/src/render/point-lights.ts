import type { SandPoint } from '../cells/rect.js';
import { parseRgb } from './pixels.js';
import type { Sheet } from './sheet.js';
import { SHADOW_LOSS, SOAKING_LOSS } from './sunlight.js';
import { grow, TILE_SIZE, type TileBox } from './tiles.js';

/** A lamp of the game's own. Its place may lie between cells. */
export interface SandLight extends SandPoint {
  /** Cells, up to 1,024. Default 80. */
  readonly radius?: number | undefined;
  /** `#rrggbb`. Default a warm white. */
  readonly color?: string | undefined;
  /** Default 1. */
  readonly intensity?: number | undefined;
}

/** In the tiles of a sheet. */
interface Source {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
  readonly red: number;
  readonly green: number;
  readonly blue: number;
}

/** The glowing cells of a square of this many tiles make one light. */
const CLUSTER = 4;
/** Tiles. A cluster that can reach the view must lie whole within the sheet's margin. */
const MAX_GLOW_RADIUS = 18;
const MAX_GLOW_LIGHTS = 384;
const RAYS_PER_RADIUS = 6;
const MIN_RAYS = 8;

export function toSource(sheet: Sheet, light: SandLight): Source {
  const { radius = 80, color = '#ffd9a0', intensity = 1 } = light;
  const [red, green, blue] = parseRgb(color);
  const gain = 2.2 * intensity;
  return {
    x: (light.x - sheet.x) / TILE_SIZE,
    y: (light.y - sheet.y) / TILE_SIZE,
    radius: radius / TILE_SIZE,
    red: red * gain,
    green: green * gain,
    blue: blue * gain,
  };
}

export function reaches({ x, y, radius }: Source, { left, top, right, bottom }: TileBox): boolean {
  return radius > 0 && x + radius > left && x - radius < right && y + radius > top && y - radius < bottom;
}

function gatherCluster(
  emission: Float32Array,
  columns: number,
  left: number,
  top: number,
): Source | undefined {
  let x = 0;
  let y = 0;
  let red = 0;
  let green = 0;
  let blue = 0;
  let total = 0;
  for (let row = top; row < top + CLUSTER; row++) {
    for (let column = left; column < left + CLUSTER; column++) {
      const at = 3 * (row * columns + column);
      if (emission[at]! + emission[at + 1]! + emission[at + 2]! === 0) continue;
      const weight = Math.max(emission[at]!, emission[at + 1]!, emission[at + 2]!);
      red += emission[at]!;
      green += emission[at + 1]!;
      blue += emission[at + 2]!;
      x += weight * (column - left + 0.5);
      y += weight * (row - top + 0.5);
      total += weight;
    }
  }
  if (total === 0) return undefined;
  // By the root, so that one spark shows and a blaze does not white out.
  const strength = Math.sqrt(total);
  const gain = (0.24 * strength) / total;
  return {
    x: left + x / total,
    y: top + y / total,
    radius: Math.min(MAX_GLOW_RADIUS, 4 + 4 * strength),
    red: red * gain,
    green: green * gain,
    blue: blue * gain,
  };
}

/** The lights that glowing cells make, as far as they reach `box`. Of too many, it keeps the brightest. */
export function gatherGlow(columns: number, emission: Float32Array, box: TileBox): Source[] {
  const { left, top, right, bottom } = grow(box, MAX_GLOW_RADIUS);
  const sources: Source[] = [];
  for (let row = top & -CLUSTER; row < bottom; row += CLUSTER) {
    for (let column = left & -CLUSTER; column < right; column += CLUSTER) {
      const source = gatherCluster(emission, columns, column, row);
      if (source && reaches(source, box)) sources.push(source);
    }
  }
  if (sources.length <= MAX_GLOW_LIGHTS) return sources;
  const brightness = ({ red, green, blue }: Source): number => red + green + blue;
  return sources.sort((a, b) => brightness(b) - brightness(a)).slice(0, MAX_GLOW_LIGHTS);
}

/** Casts a fan of rays from each light, and then lights each tile by the two rays beside it. */
export class RayCaster {
  /** By ray and then by step: the share of the light that gets that far. */
  #shares = new Float32Array(0);

  /** Adds the lights to `lamps`, which has three numbers a tile. Returns the samples taken. */
  cast(sheet: Sheet, sources: readonly Source[], budget: number, box: TileBox, lamps: Float32Array): number {
    const stepsOf = ({ radius }: Source): number => Math.ceil(radius) + 1;
    const fullRays = (source: Source): number => Math.max(MIN_RAYS, RAYS_PER_RADIUS * stepsOf(source));
    const sum = (cost: (source: Source) => number): number =>
      sources.reduce((total, source) => total + cost(source), 0);
    // Every light gets its fewest rays, and they share out the rest of the budget.
    const least = sum((source) => MIN_RAYS * stepsOf(source));
    const spare = sum((source) => fullRays(source) * stepsOf(source)) - least;
    const quality = Math.max(0, Math.min(1, (budget - least) / (spare || 1)));
    let samples = 0;
    for (const source of sources) {
      const steps = stepsOf(source);
      const rays = MIN_RAYS + Math.floor((fullRays(source) - MIN_RAYS) * quality);
      if (this.#shares.length < (rays + 1) * steps) this.#shares = new Float32Array(2 * (rays + 1) * steps);
      if (samples + rays * steps <= budget) {
        this.#trace(sheet, source, rays, steps);
        samples += rays * steps;
      } else this.#shares.fill(1, 0, (rays + 1) * steps);
      this.#spread(sheet.columns, source, rays, steps, box, lamps);
    }
    return samples;
  }

  /** Rays are evenly spaced round a diamond, on which a tile finds its own with one division. */
  #trace({ columns, rows, opacity }: Sheet, { x, y }: Source, rays: number, steps: number): void {
    const shares = this.#shares;
    for (let ray = 0; ray < rays; ray++) {
      const turn = (4 * ray) / rays;
      const across = Math.abs(turn - 2) - 1;
      const down = (turn < 2 ? 1 : -1) * (1 - Math.abs(across));
      const scale = 1 / Math.sqrt(across * across + down * down);
      let soaking = 1;
      let direct = 1;
      for (let step = 0; step < steps; step++) {
        const column = Math.floor(x + across * scale * step);
        const row = Math.floor(y + down * scale * step);
        const isOnSheet = column >= 0 && column < columns && row >= 0 && row < rows;
        const stopped = isOnSheet ? opacity[row * columns + column]! : 0;
        // What has soaked into a wall does not come out behind it.
        if (stopped < 0.5) soaking = direct + (soaking - direct) * 2 * stopped;
        shares[ray * steps + step] = soaking;
        if (step === 0) continue;
        soaking *= 1 - SOAKING_LOSS * stopped;
        direct *= 1 - SHADOW_LOSS * stopped;
      }
    }
    shares.copyWithin(rays * steps, 0, steps);
  }

  #spread(
    columns: number,
    source: Source,
    rays: number,
    steps: number,
    box: TileBox,
    lamps: Float32Array,
  ): void {
    const { x, y, radius, red, green, blue } = source;
    const shares = this.#shares;
    const perRadius = 1 / radius;
    for (let row = Math.max(box.top, Math.floor(y - radius)); row < Math.min(box.bottom, y + radius); row++) {
      const down = row + 0.5 - y;
      const half = Math.sqrt(Math.max(0, radius * radius - down * down));
      const end = Math.min(box.right, x + half - 0.5);
      for (let column = Math.max(box.left, Math.ceil(x - half - 0.5)); column < end; column++) {
        const across = column + 0.5 - x;
        const distance = Math.sqrt(across * across + down * down);
        const slant = across / (Math.abs(across) + Math.abs(down) + 1e-6);
        const place = ((down < 0 ? 3 + slant : 1 - slant) * rays) / 4;
        const ray = place | 0;
        const near = ray * steps + ((distance + 0.5) | 0);
        const share = shares[near]! + (shares[near + steps]! - shares[near]!) * (place - ray);
        const left = 1 - distance * perRadius;
        const amount = share * left * left;
        const at = 3 * (row * columns + column);
        lamps[at]! += red * amount;
        lamps[at + 1]! += green * amount;
        lamps[at + 2]! += blue * amount;
      }
    }
  }
}
