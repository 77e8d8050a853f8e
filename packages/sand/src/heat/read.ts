import { CHUNK_SHIFT, CHUNK_SIZE } from '../cells/bits.js';
import { chunksOf, forEachPoint, indexOf, intersect, type SandRect } from '../cells/rect.js';
import type { Grid } from '../storage/grid.js';
import { degreesOf } from './units.js';

/** A chunk that has never changed has no heat, so it need not be generated. */
function layerOf(grid: Grid, chunkX: number, chunkY: number): Int16Array | undefined {
  const chunk = grid.find(chunkX, chunkY);
  return chunk && grid.heatOf(chunk.source ? grid.load(chunkX, chunkY)! : chunk);
}

export function heatAt(grid: Grid, x: number, y: number): number {
  return layerOf(grid, x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)?.[indexOf(x, y)] ?? 0;
}

export function readTemperatures(grid: Grid, rect: SandRect, out: Float32Array): Float32Array {
  const ambient = grid.config.ambientTemperature;
  out.fill(ambient, 0, rect.width * rect.height);
  forEachPoint(chunksOf(rect), (chunkX, chunkY) => {
    const layer = layerOf(grid, chunkX, chunkY);
    if (!layer) return;
    const whole = { x: chunkX * CHUNK_SIZE, y: chunkY * CHUNK_SIZE, width: CHUNK_SIZE, height: CHUNK_SIZE };
    const { x, y, width, height } = intersect(rect, whole);
    for (let row = y; row < y + height; row++) {
      const [from, to] = [indexOf(x, row), (row - rect.y) * rect.width + x - rect.x];
      for (let i = 0; i < width; i++) out[to + i] = degreesOf(layer[from + i]!, ambient);
    }
  });
  return out;
}
