import { type ChunkSnapshot, classificationCodes } from '@orrery/api';
import type { Axis } from '@orrery/sim-drawer/core';

/**
 * The plane that shows the most of a gas grid: the one with the most voxels that can hold gas, or else the most
 * walls, and of equals the middle one. The middle of a level is often a slab or the void beside it.
 */
export function roomiestPlane(chunks: Iterable<ChunkSnapshot>, axis: Axis): number {
  const [open, walls] = [new Map<number, number>(), new Map<number, number>()];
  for (const { origin, size, classification } of chunks) {
    const stride = { x: 1, y: size.x, z: size.x * size.y }[axis];
    classification.forEach((code, index) => {
      if (code === classificationCodes.void) return;
      const counts = code === classificationCodes.solid ? walls : open;
      const plane = origin[axis] + (Math.floor(index / stride) % size[axis]);
      counts.set(plane, (counts.get(plane) ?? 0) + 1);
    });
    if (walls.size === 0) walls.set(origin[axis], 0);
  }
  const counts = [...(open.size > 0 ? open : walls)];
  const most = counts.reduce((best, [, count]) => Math.max(best, count), 0);
  const best = counts.flatMap(([plane, count]) => (count === most ? [plane] : [])).sort((a, b) => a - b);
  return best[best.length >> 1] ?? 0;
}
