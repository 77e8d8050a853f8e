// The unlit pixels of a chunk. They depend on the cells up to four away, and on nothing else.
import { BOUNDARY, CHUNK_SIZE, FALLING, MATERIAL_MASK } from '../cells/bits.js';
import { AIR, FIRM, GAS, GLOW_MAX, IS_LIQUID, IS_SURFACE, LIQUID } from './palette.js';
import { fade, mix } from './pixels.js';
import type { Sheet } from './sheet.js';

// Gains, in 256ths.
const BACKGROUND_GAIN = 150;
/** For each of three cells that stand between the background and the top left. */
const CONTACT_SHADOW = 15;
/** Toward a paler and denser colour, by depth under a liquid's surface. */
const FOAM = [140, 56, 24];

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
  const foam = mix(palette.pixelOf(cell, 400), -1, 110);
  front[at] = isNearAir ? mix(pixel, foam, FOAM[depth]!) : pixel;
  const isPool = !(cell & FALLING) && phases[cells[at + width]! & MATERIAL_MASK] === LIQUID;
  traits[at] = palette.traits[cell & MATERIAL_MASK]! | (isNearAir && depth === 0 && isPool ? IS_SURFACE : 0);
}

/** Air and gas take after their neighbours, so that drops merge into streams and specks of smoke into clouds. */
function shadeThin(sheet: Sheet, at: number): void {
  const { cells, width, palette, front, traits } = sheet;
  const { phases } = palette;
  const own = cells[at]!;
  let [gas, gasWeight, liquid, liquidWeight] = [own, 0, 0, 0];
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
  const core = own === 0 ? 0 : gasTraits & GLOW_MAX ? 170 : 80;
  front[at] = fade(palette.pixelOf(gas, 256), Math.min(256, core + 22 * gasWeight));
  traits[at] = gasTraits;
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

export function shadeChunk(sheet: Sheet, left: number, top: number, hasEdges: boolean): void {
  const { cells, background, width, palette, front, back, traits } = sheet;
  const { phases } = palette;
  for (let y = top; y < top + CHUNK_SIZE; y++) {
    for (let at = y * width + left, end = at + CHUNK_SIZE; at < end; at++) {
      const cell = cells[at]!;
      const id = cell & MATERIAL_MASK;
      const phase = phases[id]!;
      if (!hasEdges || phase === FIRM) {
        const isBevelled = hasEdges && id !== BOUNDARY;
        front[at] = palette.pixelOf(cell, isBevelled ? edgeGain(cells, at, width, phases) : 256);
        traits[at] = palette.traits[id]!;
      } else if (phase === LIQUID) shadeLiquid(sheet, at, cell);
      else if (
        phase === AIR &&
        (cells[at - 1]! | cells[at + 1]! | cells[at - width]! | cells[at + width]!) === 0
      ) {
        front[at] = traits[at] = 0;
      } else shadeThin(sheet, at);
      const behind = background[at]!;
      if (behind === 0) back[at] = 0;
      else
        back[at] = palette.pixelOf(
          behind,
          hasEdges && phase !== FIRM ? backgroundGain(sheet, at) : BACKGROUND_GAIN,
        );
    }
  }
}
