// Archimedes' principle, a row at a time. Between its first and last cell in a row, a piece displaces the liquid that
// lies beside that row. So the air in a boat carries it, and sand or water in it weighs it down.
import { FALLING, HELD, MATERIAL_MASK } from '../cells/bits.js';
import type { SandPoint, SandRect } from '../cells/rect.js';
import type { Grid } from '../storage/grid.js';
import type { Window } from '../storage/window.js';
import type { Piece, PieceCells, SandImmersion } from './piece.js';

/** How far beside a row the liquid is looked for. */
export const IMMERSION_MARGIN = 12;
/** Fewer cells of liquid side by side are spray. */
const POOL_WIDTH = 3;

/**
 * The density beside one end of a row, or -1 where something firm hides it. It looks past bubbles and flotsam, since a
 * lift that failed at each of those would keep a body bobbing.
 */
function densityBeside(grid: Grid, window: Window, x: number, y: number, side: number): number {
  const { materials, isLiquid, isSolid } = grid.config.catalog;
  let [total, wet, open] = [0, 0, 0];
  for (let distance = 1; distance <= IMMERSION_MARGIN; distance++) {
    const cell = window.words[window.indexOf(x + side * distance, y)]!;
    const id = cell & MATERIAL_MASK;
    if (isSolid[id] && !(cell & HELD)) break;
    if (isSolid[id]) continue;
    open++;
    if (!isLiquid[id]) continue;
    wet++;
    total += materials[id]!.density;
  }
  if (open === 0) return -1;
  return 2 * wet >= open ? total / wet : 0;
}

const ORIGIN = { x: 0, y: 0 };
const DRY: SandImmersion = {
  displaced: 0,
  lift: 0,
  moment: 0,
  waterline: 0,
  center: ORIGIN,
  ownCenter: ORIGIN,
};

function meanOf({ x, y }: Pick<PieceCells, 'x' | 'y'>, origin: SandPoint): SandPoint {
  let [across, down] = [0, 0];
  for (let i = 0; i < x.length; i++) {
    across += x[i]!;
    down += y[i]!;
  }
  return { x: origin.x + across / x.length + 0.5, y: origin.y + down / x.length + 0.5 };
}

/** Looks beside a box at three heights, and under it in three places. */
function isNearPool({ config }: Grid, window: Window, { x, y, width, height }: SandRect): boolean {
  const { isLiquid } = config.catalog;
  const isPool = (column: number, row: number, dx: number, dy: number): boolean => {
    for (let i = 0; i < POOL_WIDTH; i++) {
      const cell = window.words[window.indexOf(column + i * dx, row + i * dy)]!;
      if (!isLiquid[cell & MATERIAL_MASK] || cell & FALLING) return false;
    }
    return true;
  };
  for (let half = 0; half <= 2; half++) {
    const row = y + ((half * (height - 1)) >> 1);
    if (
      isPool(x - 1, row, -1, 0) ||
      isPool(x - 1 - POOL_WIDTH, row, -1, 0) ||
      isPool(x + width + POOL_WIDTH, row, 1, 0) ||
      isPool(x + width, row, 1, 0) ||
      isPool(x + ((half * (width - 1)) >> 1), y + height, 0, 1)
    )
      return true;
  }
  return false;
}

export function measureImmersion(grid: Grid, window: Window, piece: Piece): SandImmersion {
  window.open(piece.boxWith(IMMERSION_MARGIN));
  if (!isNearPool(grid, window, piece.boxWith(0))) return DRY;
  const { raster, header } = piece;
  const { materials, isSolid } = grid.config.catalog;
  const { x: xs, y: ys, top } = raster;
  const height = raster.bottom - top + 1;
  // For each row: its first column, its last, and its number of cells.
  const rows: number[] = [];
  for (let row = 0; row < height; row++) rows.push(raster.right, raster.left, 0);
  for (let i = 0; i < xs.length; i++) {
    const at = 3 * (ys[i]! - top);
    const x = xs[i]!;
    if (x < rows[at]!) rows[at] = x;
    if (x > rows[at + 1]!) rows[at + 1] = x;
    rows[at + 2]!++;
  }
  const center = meanOf(raster, header.pose);
  const result = { ...DRY, center, ownCenter: meanOf(piece.own, ORIGIN) };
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
    result.moment += mass * ((first + last + 1) / 2 - center.x);
    if (row > 0) result.waterline += (density - above) * (last - first + 1);
    if (rows[3 * row + 2] === last - first + 1) continue;
    for (let x = first + 1; x < last; x++) {
      const cell = window.words[window.indexOf(x, y)]!;
      if (cell === 0 || cell & FALLING) continue;
      // Another body in the gap is carried by its contacts, and floats by itself.
      const load = isSolid[cell & MATERIAL_MASK] ? 0 : materials[cell & MATERIAL_MASK]!.density;
      result.lift -= load;
      result.moment -= load * (x + 0.5 - center.x);
    }
  }
  return result;
}
