// The last pass: it stacks the sky and the two layers, and lights them. It runs for every pixel of every frame, so
// the layout of a light map's lanes is written in literals, which a bundler cannot turn into variables.
import type { LightMap } from './light-map.js';
import { GLOW_MAX, IS_LIQUID } from './palette.js';
import { brighten, mix } from './pixels.js';
import type { Sheet } from './sheet.js';
import type { Layer } from './sprites.js';
import { TILE_SHIFT, TILE_SIZE, type TileBox } from './tiles.js';
import type { Settings } from './view.js';

/** One turn in 256 steps, from -127 to 127. */
const SINE = /* @__PURE__ */ Int8Array.from({ length: 256 }, (_, at) =>
  Math.round(127 * Math.sin((at * Math.PI) / 128)),
);
/** Steps of `SINE` a second. */
const SHIMMER_RATE = 60;

/** From lanes that hold four times their bytes. */
function lanesToPixel(lanes: number): number {
  return ((lanes >> 2) & 255) | ((lanes >> 4) & 0xff00) | ((lanes >> 6) & 0xff0000);
}

/** Multiplies by such lanes of light. It drops the alpha. */
function illuminate(pixel: number, light: number): number {
  const red = Math.imul(pixel & 255, light & 1023) >> 9;
  const green = Math.imul((pixel >> 8) & 255, (light >> 10) & 1023) >> 9;
  const blue = Math.imul((pixel >> 16) & 255, light >> 20) >> 9;
  const color = red | (green << 8) | (blue << 16);
  if ((red | green | blue) < 256) return color;
  // Scaled as a whole, since clipping each channel would bleach the colour.
  const scale = (65_280 / Math.max(red, green, blue)) | 0;
  return ((red * scale) >> 8) | ((green * scale) & 0xff00) | (((blue * scale) << 8) & 0xff0000);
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

/** What one row of the picture is drawn from. The light map's fields are blended to its height, by tile. */
interface Row {
  readonly light: Int32Array;
  readonly haze: Int32Array;
  readonly sky: Int32Array;
  readonly front: Int32Array;
  readonly traits: Uint8Array;
  readonly back: Int32Array;
  readonly stride: number;
  readonly hasSky: boolean;
  readonly hasWaves: boolean;
  /** The phase of the shimmer. */
  readonly clock: number;
  /** In the world. */
  y: number;
}

/** Any pixel, without its haze. Liquids shimmer and bend what is behind them. */
function stack(row: Row, at: number, x: number, light: number, sky: number): number {
  const { back, clock, y } = row;
  const trait = row.traits[at]!;
  const glow = trait & GLOW_MAX;
  let pixel = row.front[at]!;
  let wall = back[at]!;
  if (trait & IS_LIQUID && row.hasWaves) {
    const sway = SINE[(y * 13 + clock) & 255]!;
    const bob = SINE[(x * 7 - clock) & 255]!;
    // A wall's own edge would look torn, so it stays.
    if (wall !== 0)
      wall = back[at + ((sway + (bob >> 1) + 64) >> 7) + ((bob + 96) >> 7) * row.stride]! || wall;
    // Two crossing waves cancel along wandering lines, as caustics do.
    const crossing =
      SINE[(x * 6 + (sway >> 2) + (clock >> 1)) & 255]! + SINE[(y * 11 + (bob >> 2) - x * 2) & 255]!;
    pixel = brighten(pixel, glow ? 224 + glow + (crossing >> 2) : 256 + Math.max(0, 44 - Math.abs(crossing)));
  }
  let color = illuminate(pixel, light);
  if (glow !== 0) color = mix(color, pixel & 0xffffff, Math.min(256, 5 * glow));
  let under = wall === 0 ? sky : illuminate(wall, light);
  if (wall !== 0 && wall >> 24 !== -1) under = mix(sky, under, wall >>> 24);
  return pixel >> 24 === -1 ? color : mix(under, color, pixel >>> 24);
}

/** `start` is the first cell's index in the sheet, and `place` its distance from the middle of tile 0. */
function composeRow(row: Row, start: number, place: number, x: number, out: Int32Array): void {
  const { front, back, traits, light: lights, haze: hazes, sky: skies, hasSky } = row;
  const width = out.length | 0;
  for (let column = 0, tile = place >> 2; column < width; tile++) {
    // Each field is four times its value at the first cell, and takes a step for each further one.
    const part = (place + column) & 3;
    const lightStep = (lights[tile + 1]! - lights[tile]!) | 0;
    const hazeStep = (hazes[tile + 1]! - hazes[tile]!) | 0;
    const skyStep = (skies[tile + 1]! - skies[tile]!) | 0;
    let light = ((lights[tile]! << 2) + Math.imul(lightStep, part)) | 0;
    let haze = ((hazes[tile]! << 2) + Math.imul(hazeStep, part)) | 0;
    let sky = ((skies[tile]! << 2) + Math.imul(skyStep, part)) | 0;
    for (const end = Math.min(width, column + 4 - part); column < end; column++) {
      const at = start + column;
      const pixel = front[at]!;
      // Most places show one thing alone.
      const top = pixel === 0 ? back[at]! : pixel;
      let color = 0;
      let glare = haze === 0 ? 0 : lanesToPixel(haze);
      if (top === 0) color = lanesToPixel(sky);
      else if (top >> 24 === -1 && traits[at] === 0) color = illuminate(top, light);
      else {
        color = stack(row, at, x + column, light, lanesToPixel(sky));
        if (pixel >> 24 === -1) glare = (glare >> 1) & 0x7f7f7f;
      }
      if (glare !== 0) color = addColors(color, glare);
      out[column] = hasSky ? color | (255 << 24) : liftOffSky(color, pixel >>> 24, back[at]! >>> 24, glare);
      light = (light + lightStep) | 0;
      haze = (haze + hazeStep) | 0;
      sky = (sky + skyStep) | 0;
    }
  }
}

function blendRows(field: Int32Array, into: Int32Array, place: number, { left, right }: TileBox): void {
  const stride = into.length | 0;
  const part = place & (TILE_SIZE - 1);
  for (let tile = left, at = (place >> TILE_SHIFT) * stride + left; tile < right; tile++, at++) {
    const upper = field[at]!;
    into[tile] = (((upper << 2) + Math.imul(field[at + stride]! - upper, part)) >> 2) & 0xff3fcff;
  }
}

export function compose(sheet: Sheet, layer: Layer, map: LightMap, view: Settings, seconds: number): void {
  const { x, y, width, height } = sheet.place(view, 0);
  const out = new Int32Array(view.out.buffer, view.out.byteOffset, width * height);
  const row: Row = {
    light: new Int32Array(sheet.columns),
    haze: new Int32Array(sheet.columns),
    sky: new Int32Array(sheet.columns),
    front: layer.front,
    traits: layer.traits,
    back: sheet.back,
    stride: sheet.width,
    hasSky: view.sky,
    hasWaves: view.waves,
    clock: Math.floor(seconds * SHIMMER_RATE) & 511,
    y: 0,
  };
  for (let line = 0; line < height; line++) {
    // Tiles are blended between their middles.
    const place = y + line - TILE_SIZE / 2;
    blendRows(map.light, row.light, place, map.box);
    blendRows(map.haze, row.haze, place, map.box);
    if (view.sky) blendRows(map.sky, row.sky, place, map.box);
    row.y = view.y + line;
    composeRow(
      row,
      (y + line) * sheet.width + x,
      x - TILE_SIZE / 2,
      view.x,
      out.subarray(line * width, (line + 1) * width),
    );
  }
}
