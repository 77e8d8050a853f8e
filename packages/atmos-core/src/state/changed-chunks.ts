// Finds the chunks that a restore of the world's own checkpoint must visit, from the keys of the blocks that differ.
import type { Block } from '@orrery/runtime';
import type { BlockChange, SavedBlocks } from '@orrery/runtime/engine';
import { isSameObject, readIdentity } from '../gas/identity.js';
import type { Chunk } from '../storage/chunk.js';
import type { Grid } from '../storage/grid.js';
import { GRID_PREFIX } from '../storage/grid-memory.js';

/** A key up to and with the first slash after `prefix`. */
const nextPrefix = (key: string, prefix: string): string => key.slice(0, key.indexOf('/', prefix.length) + 1);

/** Takes the grids' changes out of `blocks`, and lists them by the prefix of their grid. */
export function groupByGrid(blocks: SavedBlocks): Map<string, BlockChange[]> {
  const groups = new Map<string, BlockChange[]>();
  for (const change of blocks.takeChanges(GRID_PREFIX)) {
    const prefix = nextPrefix(change[0], GRID_PREFIX);
    if (!groups.get(prefix)?.push(change)) groups.set(prefix, [change]);
  }
  return groups;
}

/** The live chunks that these changes touch, and every saved block of each chunk that they touch. */
export function changedChunksOf(
  grid: Grid,
  changes: readonly BlockChange[],
  saved: SavedBlocks,
): { chunks: Chunk[]; blocks: Block[] } {
  const prefixes = new Set(changes.map(([key]) => nextPrefix(key, grid.blockPrefix)));
  const found: { chunks: Chunk[]; blocks: Block[] } = { chunks: [], blocks: [] };
  for (const prefix of prefixes) {
    found.blocks.push(...saved.under(prefix));
    const [x, y, z] = prefix.slice(grid.blockPrefix.length, -1).split(',').map(Number);
    const chunk = grid.chunkAt(x!, y!, z!);
    if (!chunk) continue;
    found.chunks.push(chunk);
    const cells = saved.get(chunk.cellsSlot.key);
    if (cells && isSameObject(chunk.identity, readIdentity(cells.key, cells.header))) continue;
    // Dropping it will wake its neighbours, which must then be put back too.
    for (const neighbor of chunk.neighbors) if (neighbor) prefixes.add(neighbor.blockPrefix);
  }
  return found;
}
