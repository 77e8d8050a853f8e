// The last pass: it stacks the sky and the two layers, and lights them.
import { LANE, LANE_BYTES, type LightMap } from './light-map.js';
import { GLOW_MAX, IS_LIQUID } from './palette.js';
import { brighten, mix, OPAQUE } from './pixels.js';
import type { Sheet } from './sheet.js';
import type { Layer } from './sprites.js';
import { TILE_SHIFT, TILE_SIZE } from './tiles.js';
import type { Settings } from './view.js';

/** One turn in 256 steps, from -127 to 127. */
const SINE = /* @__PURE__ */ Int8Array.from({ length: 256 }, (_, at) =>
  Math.round(127 * Math.sin((at * Math.PI) / 128)),
);
/** Steps of `SINE` a second. */
const SHIMMER_RATE = 60;

/** `part` is in quarters. */
function blendLanes(from: number, to: number, part: number): number {
  return ((Math.imul(from, TILE_SIZE - part) + Math.imul(to, part)) >> TILE_SHIFT) & LANE_BYTES;
}

function lanesToPixel(lanes: number): number {
  return (lanes & 255) | ((lanes >> 2) & 0xff00) | ((lanes >> 4) & 0xff0000);
}

/** Multiplies by the light. It drops the alpha. */
function illuminate(pixel: number, light: number): number {
  const red = ((pixel & 255) * (light & 255)) >> 7;
  const green = (((pixel >> 8) & 255) * ((light >> LANE) & 255)) >> 7;
  const blue = (((pixel >> 16) & 255) * (light >> (2 * LANE))) >> 7;
  return Math.min(255, red) | (Math.min(255, green) << 8) | (Math.min(255, blue) << 16);
}

/** Adds the colours of two pixels, each channel stopping at 255. */
function addColors(a: number, b: number): number {
  const redBlue = (a & 0xff00ff) + (b & 0xff00ff);
  const green = (a & 0xff00) + (b & 0xff00);
  const carries = (redBlue & 0x1000100) | (green & 0x10000);
  return (redBlue & 0xff00ff) | (green & 0xff00) | (carries - (carries >> 8));
}

/** For a pixel that was stacked on black in place of the sky. */
function liftOffSky(color: number, frontAlpha: number, backAlpha: number, haze: number): number {
  const glare = Math.max(haze & 255, (haze >> 8) & 255, haze >> 16);
  const alpha = 255 - Math.round(((255 - frontAlpha) * (255 - backAlpha) * (255 - glare)) / 255 ** 2);
  return alpha === 0 ? 0 : brighten(color, Math.round((256 * 255) / alpha)) | (alpha << 24);
}

/** A light map's fields along one row of cells, by tile. */
interface Line {
  readonly light: Int32Array;
  readonly haze: Int32Array;
  readonly sky: Int32Array;
}

function composeRow(
  sheet: Sheet,
  layer: Layer,
  line: Line,
  view: Settings,
  row: number,
  clock: number,
  out: Int32Array,
): void {
  const { front, traits } = layer;
  const { back, width: stride } = sheet;
  const { light: lights, haze: hazes, sky: skies } = line;
  const { x: left, width, waves, sky: hasSky } = view;
  const y = view.y + row;
  const start = (y - sheet.y) * stride + left - sheet.x;
  // Tiles are blended between their middles.
  const firstPlace = left - sheet.x - TILE_SIZE / 2;
  const sway = SINE[(y * 13 + clock) & 255]!;
  for (let column = 0, to = row * width; column < width; column++, to++) {
    const at = start + column;
    const tile = (firstPlace + column) >> TILE_SHIFT;
    const part = (firstPlace + column) & (TILE_SIZE - 1);
    const light = blendLanes(lights[tile]!, lights[tile + 1]!, part);
    const trait = traits[at]!;
    const glow = trait & GLOW_MAX;
    let pixel = front[at]!;
    const alpha = pixel >>> 24;
    let behind = at;
    if (trait & IS_LIQUID && waves) {
      const x = left + column;
      const bob = SINE[(x * 7 - clock) & 255]!;
      behind += ((sway + (bob >> 1) + 64) >> 7) + ((bob + 96) >> 7) * stride;
      // Two crossing waves cancel along wandering lines, as caustics do.
      const crossing =
        SINE[(x * 6 + (sway >> 2) + (clock >> 1)) & 255]! + SINE[(y * 11 + (bob >> 2) - x * 2) & 255]!;
      pixel = brighten(
        pixel,
        glow ? 256 + (crossing >> 3) : 250 + (Math.max(0, 56 - Math.abs(crossing)) >> 1),
      );
    }
    let color = alpha === 0 ? 0 : illuminate(pixel, light);
    if (glow !== 0) color = mix(color, pixel & 0xffffff, Math.min(256, 7 * glow));
    // A wall's own edge would look torn.
    const wall = back[at] === 0 ? 0 : back[behind]! || back[at]!;
    const wallAlpha = wall >>> 24;
    if (alpha < 255) {
      let under = wallAlpha === 0 ? 0 : illuminate(wall, light);
      if (wallAlpha < 255) {
        const sky = hasSky ? lanesToPixel(blendLanes(skies[tile]!, skies[tile + 1]!, part)) : 0;
        under = wallAlpha === 0 ? sky : mix(sky, under, wallAlpha);
      }
      color = alpha === 0 ? under : mix(under, color, alpha);
    }
    const haze = lanesToPixel(blendLanes(hazes[tile]!, hazes[tile + 1]!, part));
    if (haze !== 0) color = addColors(color, glow === 0 ? haze : (haze >> 2) & 0x3f3f3f);
    out[to] = hasSky ? color | OPAQUE : liftOffSky(color, alpha, wallAlpha, haze);
  }
}

export function compose(sheet: Sheet, layer: Layer, map: LightMap, view: Settings, seconds: number): void {
  const { columns } = sheet;
  const out = new Int32Array(view.out.buffer, view.out.byteOffset, view.width * view.height);
  const line = {
    light: new Int32Array(columns),
    haze: new Int32Array(columns),
    sky: new Int32Array(columns),
  };
  const clock = Math.floor(seconds * SHIMMER_RATE) & 511;
  const { left, right } = map.box;
  const blendRows = (field: Int32Array, into: Int32Array, place: number): void => {
    const start = (place >> TILE_SHIFT) * columns;
    for (let tile = left; tile < right; tile++)
      into[tile] = blendLanes(field[start + tile]!, field[start + columns + tile]!, place & (TILE_SIZE - 1));
  };
  for (let row = 0; row < view.height; row++) {
    const place = view.y + row - sheet.y - TILE_SIZE / 2;
    blendRows(map.light, line.light, place);
    blendRows(map.haze, line.haze, place);
    blendRows(map.sky, line.sky, place);
    composeRow(sheet, layer, line, view, row, clock, out);
  }
}
