import { Int3 } from '@orrery/maths';
import type { VoxelBox } from '@orrery/sim-drawer';
import type { Session } from '../session/session.js';
import type { Grid } from '../world/world-model.js';
import type { Cell, Drag } from './tool.js';

export const GRID_VIEWS: readonly string[] = ['3d', 'slice'];

export const hasGrid = ({ world }: Session, kind: Grid['kind']): boolean =>
  world.grids.value.some((grid) => grid.kind === kind);

/** The arguments by which an operation names a grid. */
export const targetOf = (grid: Grid): { member: string; simulation?: number } =>
  grid.kind === 'gas' ? { member: grid.member, simulation: grid.simulation } : { member: grid.member };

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
