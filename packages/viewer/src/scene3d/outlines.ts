import { Int3 } from '@orrery/maths';
import { voxelCountOf } from '@orrery/sim-drawer/core';
import type { Grid } from '@orrery/toolkit/view';
import type { ChunkFocus } from '../world/display.js';
import type { VoxelFinish } from './voxel-material.js';

const MAX_OUTLINED_VOXELS = 20_000;

/** Voxels are outlined in a focused chunk, or everywhere in a small scene. */
export function chooseFinishes(
  grids: readonly Grid[],
  focus: ChunkFocus | undefined,
  wantsOutlines: boolean,
): (gridKey: string, position: Int3) => VoxelFinish {
  const lit = wantsOutlines ? 'outlined' : 'plain';
  if (focus)
    return (key, position) =>
      key === focus.gridKey && Int3.equals(position, focus.position) ? lit : 'dimmed';
  const voxelCount = grids
    .flatMap((grid) => grid.chunks.map(voxelCountOf))
    .reduce((sum, count) => sum + count, 0);
  return () => (voxelCount <= MAX_OUTLINED_VOXELS ? lit : 'plain');
}
