// What can bear a body. Sand that lies on a body, or sinks past one, cannot: it would pin the body in place.
import { CHUNK_SIZE, HELD, MATERIAL_MASK, MODE_MASK } from '../cells/bits.js';
import type { SandRect } from '../cells/rect.js';
import type { Grid } from '../storage/grid.js';

/** A resting powder is ground if it stands on a solid, or is this deep. */
export const GROUND_DEPTH = 24;

/** The depth of resting powder from a cell down, which counts as full if it reaches a solid. */
function depthAt(grid: Grid, x: number, y: number): number {
  const { isSolid, isPowder } = grid.config.catalog;
  for (let depth = 0; depth < GROUND_DEPTH; depth++) {
    const cell = grid.cellAt(x, y + depth);
    if (isSolid[cell & MATERIAL_MASK]) return cell & HELD ? depth : GROUND_DEPTH;
    if (!isPowder[cell & MATERIAL_MASK] || cell & MODE_MASK) return depth;
  }
  return GROUND_DEPTH;
}

export function isGround(grid: Grid, x: number, y: number): boolean {
  const { collision } = grid.config.catalog.materials[grid.cellAt(x, y) & MATERIAL_MASK]!;
  return collision === 'solid' && depthAt(grid, x, y) === GROUND_DEPTH;
}

/** `isGround` for each cell of a rectangle, in reading order. */
export function readGround(grid: Grid, rect: SandRect, out: Uint8Array): Uint8Array {
  const { isSolid, isPowder, isBlocking } = grid.config.catalog;
  const { x: left, y: top, width, height } = rect;
  const depths = new Uint8Array(width);
  for (let column = 0; column < width; column++) depths[column] = depthAt(grid, left + column, top + height);
  for (let row = height - 1; row >= 0; row--) {
    for (let column = 0; column < width; ) {
      const start = grid.locate(left + column, top + row) - column;
      const end = Math.min(width, column + CHUNK_SIZE - ((left + column) & 63));
      for (const { words } = grid; column < end; column++) {
        // No branches, since in a shower of sand none could be predicted.
        const cell = words[start + column]! | 0;
        const id = cell & MATERIAL_MASK;
        const isFixed = isSolid[id]! & (((cell & HELD) - 1) >>> 31);
        const isResting = isPowder[id]! & (((cell & MODE_MASK) - 1) >>> 31);
        const below = depths[column]!;
        const depth = (GROUND_DEPTH & -isFixed) | ((below + ((below - GROUND_DEPTH) >>> 31)) & -isResting);
        depths[column] = depth;
        out[row * width + column] = isBlocking[id]! & ((GROUND_DEPTH - 1 - depth) >>> 31);
      }
    }
  }
  return out;
}
