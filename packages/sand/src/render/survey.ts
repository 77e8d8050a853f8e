import { BOUNDARY, MATERIAL_MASK } from '../cells/bits.js';
import { GAS, GLOW_MAX } from './palette.js';
import type { Sheet } from './sheet.js';
import { TILE_SHIFT, TILE_SIZE } from './tiles.js';

const TILE_SUM = 255 * TILE_SIZE * TILE_SIZE;
/** A flame is all surface, so each of its cells counts for less. */
const GAS_EMISSION = 0.4;

/** Adds a glowing cell, at a place on the sheet, to its tile. */
export function addEmission(
  { palette, columns }: Sheet,
  emission: Float32Array,
  x: number,
  y: number,
  cell: number,
): void {
  const id = cell & MATERIAL_MASK;
  const pixel = palette.pixelOf(cell, 256);
  const weight =
    ((palette.traits[id]! & GLOW_MAX) * (palette.phases[id] === GAS ? GAS_EMISSION : 1)) / (255 * GLOW_MAX);
  const at = 3 * ((y >> TILE_SHIFT) * columns + (x >> TILE_SHIFT));
  emission[at]! += (pixel & 255) * weight;
  emission[at + 1]! += ((pixel >> 8) & 255) * weight;
  emission[at + 2]! += ((pixel >> 16) & 255) * weight;
}

/** The inside of a lava lake would cost many lights and show none. */
function isExposed({ cells, width, palette: { phases } }: Sheet, at: number): boolean {
  const id = cells[at]! & MATERIAL_MASK;
  if (phases[id] === GAS) return true;
  for (let side = 0; side < 4; side++) {
    const other = (cells[at + (side & 1 ? 1 : -1) * (side & 2 ? width : 1)] ?? id) & MATERIAL_MASK;
    if (other !== id && other !== BOUNDARY) return true;
  }
  return false;
}

/** Sums up how a tile's cells stop, admit and give light. */
export function surveyTile(sheet: Sheet, x: number, y: number): void {
  const { cells, background, width, columns, emission } = sheet;
  const { opacities, clarities, traits } = sheet.palette;
  const tile = (y >> TILE_SHIFT) * columns + (x >> TILE_SHIFT);
  emission[3 * tile] = emission[3 * tile + 1] = emission[3 * tile + 2] = 0;
  let stopped = 0;
  let open = 0;
  for (let row = 0, start = y * width + x; row < TILE_SIZE; row++, start += width) {
    for (let at = start; at < start + TILE_SIZE; at++) {
      const id = cells[at]! & MATERIAL_MASK;
      stopped += opacities[id]!;
      open += (255 - opacities[id]!) * clarities[background[at]! & MATERIAL_MASK]!;
      if (traits[id]! & GLOW_MAX && isExposed(sheet, at)) addEmission(sheet, emission, x, y, cells[at]!);
    }
  }
  sheet.opacity[tile] = stopped / TILE_SUM;
  sheet.openness[tile] = open / (255 * TILE_SUM);
}
