import { Int3 } from '@orrery/maths';
import type { VoxelBox } from '@orrery/sim-drawer/core';
import type { Cell, Grid } from './grids.js';
import type { Drag } from './tool.js';

export function isInBox({ min, max }: VoxelBox, voxel: Int3): boolean {
  return Int3.equals(Int3.min(max, Int3.max(min, voxel)), voxel);
}

export const boxBetween = (a: Int3, b: Int3): VoxelBox => ({ min: Int3.min(a, b), max: Int3.max(a, b) });

export function clampToGrid({ bounds }: Grid, voxel: Int3): Int3 {
  return bounds ? Int3.min(bounds.max, Int3.max(bounds.min, voxel)) : voxel;
}

/** The voxels of a straight line, without its first. Each shares a face with the last, so a wall has no gaps. */
export function walk(from: Int3, to: Int3): Int3[] {
  const span = Int3.sub(to, from);
  const crossings = (['x', 'y', 'z'] as const).flatMap((axis) =>
    Array.from({ length: Math.abs(span[axis]) }, (_, step) => ({
      axis,
      share: (step + 0.5) / Math.abs(span[axis]),
    })),
  );
  let at = from;
  return crossings
    .sort((a, b) => a.share - b.share)
    .map(({ axis }) => {
      at = { ...at, [axis]: at[axis] + Math.sign(span[axis]) };
      return at;
    });
}

/** Drags out a box from a cell. `onChange` hears each shape of it, and whether the drag has ended. */
export function dragBox({ grid, voxel }: Cell, onChange: (box: VoxelBox, isDone: boolean) => void): Drag {
  let box = boxBetween(voxel, voxel);
  onChange(box, false);
  return {
    move({ cell }) {
      if (cell) box = boxBetween(voxel, clampToGrid(grid, cell.voxel));
      onChange(box, false);
    },
    end: () => onChange(box, true),
  };
}
