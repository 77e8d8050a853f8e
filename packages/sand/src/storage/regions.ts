// Reads of whole rectangles.
import { invalidArgument, show } from '@orrery/runtime/engine';
import { BOUNDARY, CHUNK_SIZE, MATERIAL_MASK } from '../cells/bits.js';
import { chunksOf, forEachPoint, indexOf, intersect, type SandLayer, type SandRect } from '../cells/rect.js';
import type { Grid } from './grid.js';

/** Visits each chunk's share of each row: `length` cells of `cells` from `start`, which begin at (x, y). */
function forEachSpan(
  grid: Grid,
  rect: SandRect,
  layer: SandLayer,
  visit: (cells: Uint32Array | undefined, start: number, length: number, x: number, y: number) => void,
): void {
  forEachPoint(chunksOf(rect), (chunkX, chunkY) => {
    const chunk = grid.load(chunkX, chunkY);
    const whole = { x: chunkX * CHUNK_SIZE, y: chunkY * CHUNK_SIZE, width: CHUNK_SIZE, height: CHUNK_SIZE };
    const { x, y, width, height } = intersect(rect, whole);
    const isFront = layer === 'foreground';
    const cells = isFront ? grid.machine.heap.u32 : chunk?.background;
    const base = isFront ? (chunk?.pointer ?? grid.wall) >> 2 : 0;
    for (let row = y; row < y + height; row++) visit(cells, base + indexOf(x, row), width, x, row);
  });
}

export function requireOutput<T extends Uint8Array | Uint32Array | Float32Array>(
  operation: string,
  out: T | undefined,
  type: { readonly name: string; new (length: number): T },
  length: number,
): T {
  if (out === undefined) return new type(length);
  if (out?.[Symbol.toStringTag] === type.name && out.length >= length) return out;
  const problem = `must be a ${type.name} of at least ${length}, but is ${show(out)} of ${out?.length}.`;
  throw invalidArgument(operation, problem, 'out');
}

export function readRegion(grid: Grid, rect: SandRect, layer: SandLayer, out: Uint32Array): Uint32Array {
  forEachSpan(grid, rect, layer, (cells, start, length, x, y) => {
    const to = (y - rect.y) * rect.width + x - rect.x;
    if (cells) for (let i = 0; i < length; i++) out[to + i] = cells[start + i]!;
    else out.fill(0, to, to + length);
  });
  return out;
}

/** Writes 1 wherever `isSolid` says so of the cell. */
export function readMask(
  grid: Grid,
  rect: SandRect,
  isSolid: (cell: number) => boolean,
  out: Uint8Array,
): Uint8Array {
  forEachSpan(grid, rect, 'foreground', (cells, start, length, x, y) => {
    const to = (y - rect.y) * rect.width + x - rect.x;
    for (let i = 0; i < length; i++) out[to + i] = Number(isSolid(cells![start + i]!));
  });
  return out;
}

/** By material id. Cells out of bounds are not counted. */
export function countMaterials(grid: Grid, rect: SandRect, layer: SandLayer): Uint32Array {
  const counts = new Uint32Array(256);
  forEachSpan(grid, intersect(rect, grid.config.extent), layer, (cells, start, length) => {
    if (cells) for (let i = start; i < start + length; i++) counts[cells[i]! & MATERIAL_MASK]!++;
    else counts[0]! += length;
  });
  counts[BOUNDARY] = 0;
  return counts;
}

/** Whether any chunk that touches these cells has changed since a revision. */
export function hasChangedSince(grid: Grid, rect: SandRect, revision: number): boolean {
  const { x, y, width, height } = chunksOf(rect);
  for (let row = y; row < y + height; row++) {
    for (let column = x; column < x + width; column++) {
      if ((grid.find(column, row)?.revision ?? 0) > revision) return true;
    }
  }
  return false;
}

/** Of the chunks that touch these cells. Unlike `hasChangedSince`, it may rise when nothing has changed. */
export function latestRevision(grid: Grid, rect: SandRect): number {
  const { x, y, width, height } = chunksOf(rect);
  let latest = 0;
  for (let i = 0; i < width * height; i++)
    latest = Math.max(latest, grid.revisionOf(x + (i % width), y + Math.floor(i / width)));
  return latest;
}
