import type { Classification } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import type { VoxelBox } from '@orrery/sim-drawer/core';
import {
  type Brush,
  createBrush,
  type Grid,
  NumberField,
  type OperationRequest,
  Select,
  set,
  type Tool,
  type ViewSession,
} from '@orrery/toolkit/view';
import { signal } from '@preact/signals';
import { BrickWall, Cloud, DoorOpen, Sparkles, Zap } from 'lucide-preact';
import type { GasDisplay } from './display.js';

type Contents = Omit<OperationRequest<'editRegion'>, 'op' | 'min'>;

/** Stands for ordinary air among the names of gases, none of which is empty. */
const AIR = '';

export function createBrushes(session: ViewSession, { gasNames }: GasDisplay): Tool[] {
  const gas = signal(AIR);
  const moles = signal(10);
  const temperature = signal(293);

  const chosenGas = (): string => (gasNames.value.includes(gas.value) ? gas.value : AIR);
  /** Leaves a box alone unless it has a voxel that the brush would change. */
  const fill =
    (wouldChange: (classification: Classification) => boolean, contents: () => Contents) =>
    async (grid: Grid, box: VoxelBox): Promise<boolean> => {
      const edit = { op: 'editRegion', ...grid.target, ...box, ...contents() } as const;
      const { voxels = [] } = (await session.read({ op: 'sampleVoxels', ...grid.target, ...box })) ?? {};
      const hasWork = voxels.some((voxel) => voxel && wouldChange(voxel.classification));
      if (hasWork) await session.edit(edit);
      return hasWork;
    };
  const classify = (wanted: Classification): Brush['dab'] =>
    fill(
      (classification) => classification !== wanted,
      () => ({ classification: wanted }),
    );

  const brushes: Omit<Brush, 'target'>[] = [
    {
      id: 'wall',
      label: 'Paint walls',
      icon: BrickWall,
      shortcut: 'w',
      hint: 'Drag to build walls. Their gas is pushed aside.',
      whyNothing: 'That is wall already.',
      dab: classify('solid'),
    },
    {
      id: 'open',
      label: 'Remove walls',
      icon: DoorOpen,
      shortcut: 'r',
      hint: 'Drag to open voxels, so that gas can pass.',
      whyNothing: 'That is open already.',
      dab: classify('open'),
    },
    {
      id: 'space',
      label: 'Paint space',
      icon: Sparkles,
      shortcut: 'x',
      hint: 'Drag to breach. Gas that reaches space is lost.',
      whyNothing: 'That is space already.',
      dab: classify('void'),
    },
    {
      id: 'spark',
      label: 'Ignite gas',
      icon: Zap,
      shortcut: 'z',
      hint: 'Click to strike a spark. It lights gas that can burn.',
      dab(grid, { min, max }) {
        const position = Int3.floorDiv(Int3.add(min, max), { x: 2, y: 2, z: 2 });
        void session.edit({ op: 'igniteGas', ...grid.target, position });
      },
    },
    {
      id: 'gas',
      label: 'Paint gas',
      icon: Cloud,
      shortcut: 'g',
      hint: 'Drag to add gas to open voxels.',
      whyNothing: 'Walls and space hold no gas. Paint it on open voxels.',
      dab: fill(
        (classification) => classification !== 'solid' && classification !== 'void',
        () => ({
          gases: chosenGas() === AIR ? 'air' : { [chosenGas()]: moles.value },
          gasTemperature: temperature.value,
        }),
      ),
      Options: () => (
        <>
          <Select
            label="Add"
            value={chosenGas()}
            options={[[AIR, '1 atm of air'], ...gasNames.value.map((name) => [name, name] as const)]}
            onChange={set(gas)}
          />
          {chosenGas() !== AIR && (
            <NumberField label="Amount" unit="mol" min={0} value={moles.value} onChange={set(moles)} />
          )}
          <NumberField label="At" unit="K" min={1} value={temperature.value} onChange={set(temperature)} />
        </>
      ),
    },
  ];
  return brushes.map((brush) => createBrush(session, { ...brush, target: 'gas' }));
}
