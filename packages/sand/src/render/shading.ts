// The unlit pixels of a tile. They depend on the cells up to four away, and on nothing else.
import { BOUNDARY, FALLING, MATERIAL_MASK } from '../cells/bits.js';
import { FIRM, GAS, GLOW_MAX, IS_LIQUID, IS_SURFACE, LIQUID } from './palette.js';
import { fade, mix } from './pixels.js';
import type { Sheet } from './sheet.js';
import { TILE_SIZE } from './tiles.js';

// Gains, in 256ths.
const BACKGROUND_GAIN = 128;
/** For each of three cells that stand between the background and the top left. */
const CONTACT_SHADOW = 14;
/** Toward a paler and denser colour, by depth under a liquid's surface. */
const FOAM = [190, 80, 32];

/** 0 inside a material, 1 against another firm one, and 3 against anything else. */
function stepTo(phases: Uint8Array, id: number, neighbour: number): number {
  const other = neighbour & MATERIAL_MASK;
  if (other === id || other === BOUNDARY) return 0;
  return phases[other] === FIRM ? 1 : 3;
}

/** A bevel three cells wide, bright toward the top left and dark toward the bottom right. */
function edgeGain(cells: Int32Array, at: number, width: number, phases: Uint8Array): number {
  const id = cells[at]! & MATERIAL_MASK;
  const lit =
    10 * stepTo(phases, id, cells[at - width]!) +
    5 * stepTo(phases, id, cells[at - 2 * width - 1]!) +
    3 * stepTo(phases, id, cells[at - 3 * width - 2]!) +
    3 * stepTo(phases, id, cells[at - 1]!);
  const shaded =
    12 * stepTo(phases, id, cells[at + width]!) +
    6 * stepTo(phases, id, cells[at + 2 * width + 1]!) +
    4 * stepTo(phases, id, cells[at + 3 * width + 2]!) +
    5 * stepTo(phases, id, cells[at + 1]!);
  return 256 + lit - shaded;
}

function shadeLiquid({ cells, width, palette, front, traits }: Sheet, at: number, cell: number): void {
  const { phases } = palette;
  const pixel = palette.pixelOf(cell, 256);
  let depth = 0;
  while (depth < FOAM.length && phases[cells[at - (depth + 1) * width]! & MATERIAL_MASK] === LIQUID) depth++;
  const isNearAir = depth < FOAM.length && phases[cells[at - (depth + 1) * width]! & MATERIAL_MASK]! < LIQUID;
  front[at] = isNearAir ? mix(pixel, mix(palette.pixelOf(cell, 460), -1, 80), FOAM[depth]!) : pixel;
  const isPool = !(cell & FALLING) && phases[cells[at + width]! & MATERIAL_MASK] === LIQUID;
  traits[at] = palette.traits[cell & MATERIAL_MASK]! | (isNearAir && depth === 0 && isPool ? IS_SURFACE : 0);
}

/** Air and gas take after their neighbours, so that drops merge into streams and specks of smoke into clouds. */
function shadeThin(sheet: Sheet, at: number): void {
  const { cells, width, palette, front, traits } = sheet;
  const { phases } = palette;
  const own = cells[at]!;
  let gas = own;
  let gasWeight = 0;
  let liquid = 0;
  let liquidWeight = 0;
  for (let row = -1; row <= 1; row++) {
    for (let column = -1; column <= 1; column++) {
      const cell = cells[at + row * width + column]!;
      const phase = phases[cell & MATERIAL_MASK]!;
      const weight = row === 0 || column === 0 ? 2 : 1;
      if (phase === GAS) {
        gas ||= cell;
        gasWeight += weight;
      } else if (phase === LIQUID) {
        liquid = cell;
        liquidWeight += weight;
      }
    }
  }
  // A level pool gives the air over it a weight of 4, and must stay sharp.
  if (own === 0 && liquidWeight > 4) {
    front[at] = fade(palette.pixelOf(liquid, 280), Math.min(256, 48 * (liquidWeight - 3)));
    traits[at] = palette.traits[liquid & MATERIAL_MASK]! & ~IS_LIQUID;
    return;
  }
  const gasTraits = palette.traits[gas & MATERIAL_MASK]!;
  traits[at] = gasTraits;
  if (!(gasTraits & GLOW_MAX)) {
    front[at] = fade(palette.pixelOf(gas, 256), Math.min(256, (own === 0 ? 0 : 90) + 24 * gasWeight));
    return;
  }
  // A flame is hottest where it is densest.
  const flame = palette.pixelOf(gas, 256 + 14 * gasWeight);
  front[at] = own === 0 ? fade(flame, Math.min(256, 30 + 32 * gasWeight)) : flame;
}

function backgroundGain({ cells, background, width, palette }: Sheet, at: number): number {
  const { phases } = palette;
  const casters =
    Number(phases[cells[at - width - 1]! & MATERIAL_MASK] === FIRM) +
    Number(phases[cells[at - 3 * width - 2]! & MATERIAL_MASK] === FIRM) +
    Number(phases[cells[at - 4 * width - 3]! & MATERIAL_MASK] === FIRM);
  const rim = (background[at - width] === 0 ? 30 : 0) - (background[at + width] === 0 ? 30 : 0);
  return BACKGROUND_GAIN + rim - CONTACT_SHADOW * casters;
}

function shadeFirm({ cells, width, palette, front, traits }: Sheet, at: number, cell: number): void {
  const id = cell & MATERIAL_MASK;
  front[at] = palette.pixelOf(cell, id === BOUNDARY ? 256 : edgeGain(cells, at, width, palette.phases));
  traits[at] = palette.traits[id]!;
}

export function shadeTile(sheet: Sheet, left: number, top: number): void {
  const { cells, background, width, palette, front, back, traits } = sheet;
  for (let y = top; y < top + TILE_SIZE; y++) {
    for (let at = y * width + left, end = at + TILE_SIZE; at < end; at++) {
      const cell = cells[at]!;
      const phase = palette.phases[cell & MATERIAL_MASK]!;
      if (phase === FIRM) shadeFirm(sheet, at, cell);
      else if (phase === LIQUID) shadeLiquid(sheet, at, cell);
      else if (cell | cells[at - 1]! | cells[at + 1]! | cells[at - width]! | cells[at + width]!)
        shadeThin(sheet, at);
      else front[at] = traits[at] = 0;
      const behind = background[at]!;
      back[at] =
        behind && palette.pixelOf(behind, phase === FIRM ? BACKGROUND_GAIN : backgroundGain(sheet, at));
    }
  }
}

export function shadeTileFlat(sheet: Sheet, left: number, top: number): void {
  const { cells, background, width, palette, front, back, traits } = sheet;
  for (let y = top; y < top + TILE_SIZE; y++) {
    for (let at = y * width + left, end = at + TILE_SIZE; at < end; at++) {
      front[at] = palette.pixelOf(cells[at]!, 256);
      traits[at] = palette.traits[cells[at]! & MATERIAL_MASK]!;
      back[at] = palette.pixelOf(background[at]!, BACKGROUND_GAIN);
    }
  }
}
