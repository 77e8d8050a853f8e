// What can bear a body. Sand that lies on a body, or sinks past one, cannot: it would pin the body in place.
import { CHUNK_SIZE, GROUND_DEPTH, HELD, MATERIAL_MASK, MODE_MASK } from '../cells/bits.js';
import { chunksOf, forEachPoint, indexOf, intersect, type SandRect } from '../cells/rect.js';
import type { Grid } from '../storage/grid.js';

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
  out.fill(0, 0, rect.width * rect.height);
  forEachPoint(chunksOf(rect), (chunkX, chunkY) => {
    const whole = { x: chunkX * CHUNK_SIZE, y: chunkY * CHUNK_SIZE, width: CHUNK_SIZE, height: CHUNK_SIZE };
    const part = intersect(rect, whole);
    grid.makeRoom(2);
    const [own, below] = [grid.locate(whole.x, whole.y), grid.locate(whole.x, whole.y + CHUNK_SIZE)];
    const found = grid.machine.findGround(4 * own, 4 * below, part);
    if (found === 0) return;
    const { u8 } = grid.machine.heap;
    const { x, y, width, height } = part;
    for (let row = y; row < y + height; row++) {
      const from = found + indexOf(x, row);
      const to = (row - rect.y) * rect.width + x - rect.x;
      for (let i = 0; i < width; i++) out[to + i] = u8[from + i]!;
    }
  });
  return out;
}
