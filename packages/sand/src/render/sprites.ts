// What is drawn over the cells, before the light.
import { MATERIAL_MASK } from '../cells/bits.js';
import { contains, forEachPoint, intersect, type SandRect } from '../cells/rect.js';
import type { SandWorld } from '../world.js';
import { GLOW_MAX, IS_LIQUID } from './palette.js';
import { brighten, fade, mix, OPAQUE, parsePixel } from './pixels.js';
import { FRINGE, MARGIN, type Sheet } from './sheet.js';
import { addEmission } from './survey.js';

/** One frame's copy of a sheet's front pixels and their traits. */
export interface Layer {
  readonly front: Int32Array;
  readonly traits: Uint8Array;
}

/** A particle's streak covers where it was this long ago. */
const STREAK_SECONDS = 1 / 70;
const MAX_STREAK = 4;
const SUITS = ['#e8553f', '#3fb6e8', '#f0c03c', '#b579ea', '#58cc7a'];
const VISOR = '#fff6d8';

/** Glowing ones also add to `emission`. */
export function drawParticles(
  world: SandWorld,
  sheet: Sheet,
  view: SandRect,
  layer: Layer,
  emission: Float32Array,
): void {
  const { x, y, velocityX, velocityY, cells } = world.readParticles();
  const { palette, width } = sheet;
  const [near, drawn] = [sheet.place(view, MARGIN), sheet.place(view, FRINGE)];
  for (let i = 0; i < cells.length; i++) {
    const left = x[i]! - sheet.x;
    const top = y[i]! - sheet.y;
    if (!contains(near, left, top)) continue;
    const cell = cells[i]!;
    const glow = palette.traits[cell & MATERIAL_MASK]! & GLOW_MAX;
    if (glow) addEmission(sheet, emission, left | 0, top | 0, cell);
    if (!contains(drawn, left, top)) continue;
    const pixel = palette.pixelOf(cell, 280) | OPAQUE;
    const speed = Math.max(Math.abs(velocityX[i]!), Math.abs(velocityY[i]!), 1);
    const length = Math.min(MAX_STREAK, Math.floor(speed * STREAK_SECONDS));
    for (let step = 0; step <= length; step++) {
      const at =
        ((top - (velocityY[i]! * step) / speed) | 0) * width + ((left - (velocityX[i]! * step) / speed) | 0);
      if (step > 0 && layer.front[at] !== 0) continue;
      layer.front[at] = step === 0 ? pixel : fade(pixel, 150 - 30 * step);
      layer.traits[at] = glow;
    }
  }
}

/** Each is a rounded box with a visor on the side to which it walks. */
export function drawBodies(world: SandWorld, sheet: Sheet, view: SandRect, layer: Layer): void {
  const visor = parsePixel(VISOR);
  world.bodies.forEach((body, index) => {
    const { width, height } = body;
    const box = sheet.place({ x: Math.round(body.x), y: Math.round(body.smoothY), width, height }, 0);
    const suit = parsePixel(SUITS[index % SUITS.length]!);
    const facesLeft = (body.walkSpeed || body.velocity.x) < 0;
    const isDetailed = width >= 4 && height >= 4;
    forEachPoint(intersect(box, sheet.place(view, 0)), (x, y) => {
      const [column, row] = [x - box.x, y - box.y];
      const [isSide, isEnd] = [column === 0 || column === width - 1, row === 0 || row === height - 1];
      if (isDetailed && isSide && isEnd) return;
      const ahead = (facesLeft ? width - 1 - column : column) / width;
      const isVisor =
        isDetailed && ahead >= 0.4 && row >= 0.15 * height && row < 0.15 * height + Math.max(1, height / 6);
      const gain = isDetailed && (isSide || isEnd) ? 150 : 290 - Math.round((90 * row) / height);
      const pixel = isVisor ? visor : brighten(suit, gain);
      const at = y * sheet.width + x;
      const isUnder = layer.traits[at]! & IS_LIQUID;
      layer.front[at] = isUnder ? mix(pixel, layer.front[at]!, layer.front[at]! >>> 25) | OPAQUE : pixel;
      layer.traits[at] = isVisor ? GLOW_MAX : 0;
    });
  });
}
