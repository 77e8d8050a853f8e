import { Int3 } from '@orrery/maths';
import type { VoxelBox } from '@orrery/sim-drawer/core';
import { signal } from '@preact/signals';
import { Brush as BrushIcon } from 'lucide-preact';
import { clampToGrid, walk } from './cells.js';
import { NumberField, Slider, set } from './controls.js';
import type { Grid } from './grids.js';
import type { ViewSession } from './session.js';
import type { PointerPick, Tool } from './tool.js';

export interface Brush extends Pick<Tool, 'id' | 'label' | 'shortcut' | 'Options'> {
  readonly icon?: Tool['icon'];
  /** The kind of grid that it paints. */
  readonly target: string;
  readonly hint: string;
  /** A number for the user to choose, which `dab` is given. */
  readonly amount?: { label: string; unit?: string; value: number; min?: number; max?: number };
  /** Edits one box of the stroke, which lies within the grid's bounds. It gives false if the box had nothing to change. */
  dab(grid: Grid, box: VoxelBox, amount: number): unknown;
  /** Shown after a stroke in which every dab gave false. */
  readonly whyNothing?: string;
}

/** A tool that is dragged over a grid, in 3D or in the slice. */
export function createBrush(
  session: ViewSession,
  { hint, dab, whyNothing, amount, Options, ...brush }: Brush,
): Tool {
  const size = session.brushSize;
  const chosen = signal(amount?.value ?? 0);

  function boxAround(grid: Grid, center: Int3, { sliceAxis }: PointerPick): VoxelBox {
    const corner = (offset: number): Int3 =>
      clampToGrid(
        grid,
        Int3.add(center, { x: offset, y: offset, z: offset, ...(sliceAxis && { [sliceAxis]: 0 }) }),
      );
    return { min: corner(-Math.floor((size.value - 1) / 2)), max: corner(Math.floor(size.value / 2)) };
  }

  return {
    icon: BrushIcon,
    ...brush,
    hint: () => hint,
    cursorAt: (pick) =>
      pick.cell && { grid: pick.cell.grid, box: boxAround(pick.cell.grid, pick.cell.voxel, pick) },
    press(first) {
      if (!first.cell) return undefined;
      const { grid } = first.cell;
      let last = first.cell.voxel;
      const outcomes = [dab(grid, boxAround(grid, last, first), chosen.value)];
      return {
        move({ cell }) {
          for (const voxel of cell ? walk(last, clampToGrid(grid, cell.voxel)) : []) {
            outcomes.push(dab(grid, boxAround(grid, voxel, first), chosen.value));
            last = voxel;
          }
        },
        end: () =>
          session.activity.during(async () => {
            if (whyNothing && (await Promise.all(outcomes)).every((outcome) => outcome === false))
              session.messages.announce('info', whyNothing);
          }),
      };
    },
    Options: () => (
      <>
        <Slider label="Size" min={1} max={9} value={size.value} onChange={set(size)} />
        {amount && <NumberField {...amount} value={chosen.value} onChange={set(chosen)} />}
        {Options && <Options />}
      </>
    ),
  };
}
