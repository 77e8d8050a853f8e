import { MATERIAL_MASK } from '../cells/bits.js';
import type { SandRect } from '../cells/rect.js';
import type { SandSplash } from '../stepping/stepper.js';
import { IS_SURFACE, LIQUID } from './palette.js';
import { fade, mix } from './pixels.js';
import type { Sheet } from './sheet.js';
import type { Layer } from './sprites.js';

interface Ripple {
  readonly x: number;
  readonly y: number;
  readonly seconds: number;
  /** Cells. */
  height: number;
}

const LIFE_SECONDS = 2;
/** Cells/s. */
const SPEED = 36;
/** Cells. */
const MAX_HEIGHT = 3;
const SWELL = 0.45;
/** A ripple moves the surfaces within this many cells of its own level. */
const LEVEL_REACH = 10;
/** Splashes this near in cells and seconds make one ripple. */
const MERGE_CELLS = 10;
const MERGE_SECONDS = 0.3;
const MAX_RIPPLES = 256;

/** Moves the drawn surface of pools. The cells stay where they are. */
export class Waves {
  /** Oldest first. */
  #ripples: Ripple[] = [];

  add({ x, y, speed, width }: SandSplash, seconds: number): void {
    // After a rewind, the splashes of the old future are yet to happen.
    while (this.#ripples.length > 0 && this.#ripples.at(-1)!.seconds > seconds) this.#ripples.pop();
    const height = Math.min(MAX_HEIGHT, (0.5 + Math.abs(speed) / 300) * Math.sqrt(width));
    const near = this.#ripples.findLast(
      (each) =>
        seconds - each.seconds < MERGE_SECONDS && Math.abs(each.x - x) + Math.abs(each.y - y) < MERGE_CELLS,
    );
    if (near) near.height = Math.max(near.height, height);
    else if (this.#ripples.push({ x, y, seconds, height }) > MAX_RIPPLES) this.#ripples.shift();
  }

  /** `area` is in the sheet's coordinates. */
  draw(sheet: Sheet, layer: Layer, area: SandRect, seconds: number): void {
    const ripples = this.#ripples.filter(
      (each) => each.seconds <= seconds && seconds - each.seconds < LIFE_SECONDS,
    );
    const { traits, width } = sheet;
    // Surfaces are rare, so they are sought four cells at a time.
    const quads = new Int32Array(traits.buffer);
    const anySurface = (IS_SURFACE * 0x1010101) | 0;
    for (let y = area.y; y < area.y + area.height; y++) {
      const start = y * width;
      for (let quad = (start + area.x) >> 2, end = (start + area.x + area.width) >> 2; quad < end; quad++) {
        if ((quads[quad]! & anySurface) === 0) continue;
        for (let at = 4 * quad; at < 4 * quad + 4; at++) {
          if (traits[at]! & IS_SURFACE)
            lift(sheet, layer, at, heightAt(ripples, sheet.x + at - start, sheet.y + y, seconds));
        }
      }
    }
  }
}

/** In cells, upwards. */
function heightAt(ripples: readonly Ripple[], x: number, y: number, seconds: number): number {
  let height = SWELL * (0.6 * Math.sin(0.21 * x + 1.9 * seconds) + 0.4 * Math.sin(0.37 * x - 2.7 * seconds));
  for (const ripple of ripples) {
    const age = seconds - ripple.seconds;
    const behindFront = SPEED * age + 5 - Math.abs(x - ripple.x);
    if (behindFront <= 0 || Math.abs(y - ripple.y) > LEVEL_REACH) continue;
    const left = 1 - age / LIFE_SECONDS;
    height -= (ripple.height * left * left * Math.sin(0.42 * behindFront)) / (1 + (behindFront / 22) ** 2);
  }
  return Math.max(-MAX_HEIGHT, Math.min(MAX_HEIGHT, height));
}

/** Redraws the top of a column of liquid `height` cells higher, blending between whole cells. */
function lift(
  { cells, width, palette, front, traits }: Sheet,
  layer: Layer,
  surface: number,
  height: number,
): void {
  const phaseAt = (depth: number): number => palette.phases[cells[surface + depth * width]! & MATERIAL_MASK]!;
  let [top, bottom] = [0, 0];
  while (top > -Math.ceil(height) && phaseAt(top - 1) < LIQUID) top--;
  while (bottom <= MAX_HEIGHT && phaseAt(bottom + 1) === LIQUID) bottom++;
  const rise = Math.max(-bottom, Math.min(-top, height));
  const whole = Math.floor(rise);
  const part = Math.round(256 * (rise - whole));
  const pixelAt = (depth: number): number => front[surface + Math.min(bottom, depth) * width]!;
  for (let depth = top; depth <= bottom; depth++) {
    const at = surface + depth * width;
    const from = depth + whole;
    if (from >= 0) layer.front[at] = mix(pixelAt(from), pixelAt(from + 1), part);
    else layer.front[at] = from === -1 ? fade(pixelAt(0), part) : 0;
    if (depth < 0) layer.traits[at] = traits[surface]!;
  }
}
