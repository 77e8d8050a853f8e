import { pixelOfVoxel, type Slice, type VoxelBox } from '@orrery/sim-drawer/core';
import type { Sheet } from './grids.js';

/** The cells that a box covers, as left, top, width and height. */
export function rectangleOf(slice: Slice, { min, max }: VoxelBox): [number, number, number, number] {
  const [[x0, y0], [x1, y1]] = [pixelOfVoxel(slice, min), pixelOfVoxel(slice, max)];
  return [x0, Math.min(y0, y1), x1 - x0 + 1, Math.abs(y1 - y0) + 1];
}

/** The first and the end of the columns and of the rows that can be seen. */
export function visibleCells({
  slice,
  left,
  top,
  zoom,
  width,
  height,
}: Sheet): [number, number, number, number] {
  return [
    Math.max(0, Math.floor(-left / zoom)),
    Math.min(slice.width, Math.ceil((width - left) / zoom)),
    Math.max(0, Math.floor(-top / zoom)),
    Math.min(slice.height, Math.ceil((height - top) / zoom)),
  ];
}
