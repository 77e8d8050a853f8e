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
import { BrickWall, Cloud, DoorOpen, Sparkles } from 'lucide-preact';
import type { GasDisplay } from './display.js';

type Contents = Omit<OperationRequest<'editRegion'>, 'op' | 'min'>;

/** Stands for ordinary air among the names of gases, none of which is empty. */
const AIR = '';

export function createBrushes(session: ViewSession, { gasNames }: GasDisplay): Tool[] {
  const gas = signal(AIR);
  const moles = signal(10);
  const temperature = signal(293);

  const chosenGas = (): string => (gasNames.value.includes(gas.value) ? gas.value : AIR);
  const fill = (contents: () => Contents) => (grid: Grid, box: VoxelBox) =>
    void session.edit({ op: 'editRegion', ...grid.target, ...box, ...contents() });

  const brushes: Omit<Brush, 'target'>[] = [
    {
      id: 'wall',
      label: 'Paint walls',
      icon: BrickWall,
      shortcut: 'w',
      hint: 'Drag to build walls. Their gas is pushed aside.',
      dab: fill(() => ({ classification: 'solid' })),
    },
    {
      id: 'open',
      label: 'Remove walls',
      icon: DoorOpen,
      shortcut: 'r',
      hint: 'Drag to open voxels, so that gas can pass.',
      dab: fill(() => ({ classification: 'open' })),
    },
    {
      id: 'space',
      label: 'Paint space',
      icon: Sparkles,
      shortcut: 'x',
      hint: 'Drag to breach. Gas that reaches space is lost.',
      dab: fill(() => ({ classification: 'void' })),
    },
    {
      id: 'gas',
      label: 'Paint gas',
      icon: Cloud,
      shortcut: 'g',
      hint: 'Drag to add gas to open voxels.',
      dab: fill(() => ({
        gases: chosenGas() === AIR ? 'air' : { [chosenGas()]: moles.value },
        gasTemperature: temperature.value,
      })),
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
