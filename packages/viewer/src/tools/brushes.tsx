import { Int3 } from '@orrery/maths';
import type { VoxelBox } from '@orrery/sim-drawer';
import type { WorkbenchRequest } from '@orrery/workbench';
import { signal } from '@preact/signals';
import { BrickWall, Cloud, DoorOpen, Droplets, Flame, Sparkles } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Extension } from '../extension.js';
import { NumberField, Select, Slider, set } from '../ui/controls.js';
import type { Grid } from '../world/world-model.js';
import { clampToGrid, GRID_VIEWS, hasGrid, targetOf, walk } from './cells.js';
import type { Pick, Tool } from './tool.js';

type Contents = Omit<WorkbenchRequest<'editRegion'>, 'op' | 'min'>;

interface Brush extends Omit<Tool, 'views' | 'isAvailable' | 'hint' | 'target'> {
  readonly target: Grid['kind'];
  readonly advice: string;
  dab(grid: Grid, box: VoxelBox): void;
}

/** Stands for ordinary air among the names of gases, none of which is empty. */
const AIR = '';

export const brushTools: Extension = (session) => {
  const size = signal(1);
  const gas = signal(AIR);
  const moles = signal(10);
  const temperature = signal(293);

  function boxAround(grid: Grid, center: Int3, { sliceAxis }: Pick): VoxelBox {
    const corner = (offset: number): Int3 =>
      clampToGrid(
        grid,
        Int3.add(center, { x: offset, y: offset, z: offset, ...(sliceAxis && { [sliceAxis]: 0 }) }),
      );
    return { min: corner(-Math.floor((size.value - 1) / 2)), max: corner(Math.floor(size.value / 2)) };
  }

  const SizeOption = (): JSX.Element => (
    <Slider label="Size" min={1} max={9} value={size.value} onChange={set(size)} />
  );
  const chosenGas = (): string => (session.gasNames.value.includes(gas.value) ? gas.value : AIR);
  const fill = (contents: () => Contents) => (grid: Grid, box: VoxelBox) =>
    void session.edit({ op: 'editRegion', ...targetOf(grid), ...box, ...contents() });
  const fire = (op: 'ignite' | 'douse') => (grid: Grid, box: VoxelBox) =>
    void session.edit({ op, member: grid.member, ...box });

  const toTool = ({ advice, dab, ...brush }: Brush): Tool => ({
    Options: SizeOption,
    ...brush,
    views: GRID_VIEWS,
    hint: () => advice,
    isAvailable: () => hasGrid(session, brush.target),
    cursorAt: (pick) =>
      pick.cell && { grid: pick.cell.grid, box: boxAround(pick.cell.grid, pick.cell.voxel, pick) },
    press(first) {
      if (!first.cell) return undefined;
      const { grid } = first.cell;
      let last = first.cell.voxel;
      dab(grid, boxAround(grid, last, first));
      return {
        move({ cell }) {
          for (const voxel of cell ? walk(last, clampToGrid(grid, cell.voxel)) : []) {
            dab(grid, boxAround(grid, voxel, first));
            last = voxel;
          }
        },
      };
    },
  });

  const brushes: Brush[] = [
    {
      id: 'wall',
      label: 'Paint walls',
      icon: BrickWall,
      shortcut: 'w',
      target: 'gas',
      advice: 'Drag to build walls. Their gas is pushed aside.',
      dab: fill(() => ({ classification: 'solid' })),
    },
    {
      id: 'open',
      label: 'Remove walls',
      icon: DoorOpen,
      shortcut: 'r',
      target: 'gas',
      advice: 'Drag to open voxels, so that gas can pass.',
      dab: fill(() => ({ classification: 'open' })),
    },
    {
      id: 'space',
      label: 'Paint space',
      icon: Sparkles,
      shortcut: 'x',
      target: 'gas',
      advice: 'Drag to breach. Gas that reaches space is lost.',
      dab: fill(() => ({ classification: 'void' })),
    },
    {
      id: 'gas',
      label: 'Paint gas',
      icon: Cloud,
      shortcut: 'g',
      target: 'gas',
      advice: 'Drag to add gas to open voxels.',
      dab: fill(() => ({
        gases: chosenGas() === AIR ? 'air' : { [chosenGas()]: moles.value },
        gasTemperature: temperature.value,
      })),
      Options: () => (
        <>
          <SizeOption />
          <Select
            label="Add"
            value={chosenGas()}
            options={[[AIR, '1 atm of air'], ...session.gasNames.value.map((name) => [name, name] as const)]}
            onChange={set(gas)}
          />
          {chosenGas() !== AIR && (
            <NumberField label="Amount" unit="mol" min={0} value={moles.value} onChange={set(moles)} />
          )}
          <NumberField label="At" unit="K" min={1} value={temperature.value} onChange={set(temperature)} />
        </>
      ),
    },
    {
      id: 'ignite',
      label: 'Ignite',
      icon: Flame,
      shortcut: 'l',
      target: 'fire',
      advice: 'Drag to light fuel. It catches in the next tick.',
      dab: fire('ignite'),
    },
    {
      id: 'douse',
      label: 'Douse',
      icon: Droplets,
      shortcut: 'u',
      target: 'fire',
      advice: 'Drag to soak and cool. It shows in the next tick.',
      dab: fire('douse'),
    },
  ];
  return { tools: brushes.map(toTool) };
};
