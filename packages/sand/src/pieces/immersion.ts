// Archimedes' principle, a row at a time. Between its first and last cell in a row, a piece displaces the liquid that
// lies beside that row. So the air in a boat carries it, and sand or water in it weighs it down.
import { FALLING, HELD, MATERIAL_MASK } from '../cells/bits.js';
import type { Grid } from '../storage/grid.js';
import type { Window } from '../storage/window.js';
import type { Piece, SandImmersion } from './piece.js';

/** How far beside a row the liquid is looked for. */
export const IMMERSION_MARGIN = 8;
/** The first cell out may be a bubble of the piece's own wake. */
const NEAREST_SAMPLE = 2;

/** The density beside one end of a row, or -1 where something firm hides it. */
function densityBeside(grid: Grid, window: Window, x: number, y: number, side: number): number {
  const { materials } = grid.config.catalog;
  for (let distance = 1; distance <= IMMERSION_MARGIN; distance++) {
    const cell = window.words[window.indexOf(x + side * distance, y)]!;
    const { kind, density } = materials[cell & MATERIAL_MASK]!;
    if (kind === 'liquid') return cell & FALLING ? 0 : density;
    if (kind === 'powder' || (kind === 'solid' && !(cell & HELD))) break;
    if (kind !== 'solid' && distance >= NEAREST_SAMPLE) return 0;
  }
  return -1;
}

/** `originX` is that of the piece's frame as it stands in the grid. */
export function measureImmersion(grid: Grid, window: Window, piece: Piece, originX: number): SandImmersion {
  const { raster, header } = piece;
  const { materials, isSolid } = grid.config.catalog;
  const { x: xs, y: ys, top } = raster;
  const height = raster.bottom - top + 1;
  // For each row: its first column, its last, and its number of cells.
  const rows: number[] = [];
  for (let row = 0; row < height; row++) rows.push(raster.right, raster.left, 0);
  for (let i = 0; i < xs.length; i++) {
    const at = 3 * (ys[i]! - top);
    rows[at] = Math.min(rows[at]!, xs[i]!);
    rows[at + 1] = Math.max(rows[at + 1]!, xs[i]!);
    rows[at + 2]!++;
  }
  window.open(piece.boxWith(IMMERSION_MARGIN));
  const result = { displaced: 0, lift: 0, moment: 0, waterline: 0 };
  for (let row = 0, density = 0; row < height; row++) {
    if (rows[3 * row + 2] === 0) continue;
    const y = header.pose.y + top + row;
    const first = header.pose.x + rows[3 * row]!;
    const last = header.pose.x + rows[3 * row + 1]!;
    const left = densityBeside(grid, window, first, y, -1);
    const right = densityBeside(grid, window, last, y, 1);
    const above = density;
    if (left >= 0 || right >= 0) density = left < 0 || right < 0 ? Math.max(left, right) : (left + right) / 2;
    const mass = density * (last - first + 1);
    result.displaced += mass;
    result.lift += mass;
    result.moment += mass * ((first + last + 1) / 2 - originX);
    if (row > 0) result.waterline += (density - above) * (last - first + 1);
    if (rows[3 * row + 2] === last - first + 1) continue;
    for (let x = first + 1; x < last; x++) {
      const cell = window.words[window.indexOf(x, y)]!;
      if (cell === 0 || cell & FALLING) continue;
      // Another body in the gap is carried by its contacts, and floats by itself.
      const load = isSolid[cell & MATERIAL_MASK] ? 0 : materials[cell & MATERIAL_MASK]!.density;
      result.lift -= load;
      result.moment -= load * (x + 0.5 - originX);
    }
  }
  return result;
}
