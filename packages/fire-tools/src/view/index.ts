import { createBrush, set, type ViewParts, type ViewPlugin, type ViewSession } from '@orrery/toolkit/view';
import { signal } from '@preact/signals';
import { Droplets, Flame } from 'lucide-preact';
import thumbnails from '../../thumbnails.json' with { type: 'json' };
import { findGpuProblem } from '../gpu/browser-device.js';
import { firePlugin as headless } from '../index.js';
import { FireConfig, styles } from './config.js';
import type { FireLayers } from './fire-fields.js';
import { createFireGrid } from './grid.js';

export type { FireOperations } from '../index.js';

const defaultLayers: FireLayers = { flames: true, smoke: true, ground: true };

const brushes = [
  {
    id: 'ignite',
    label: 'Ignite',
    icon: Flame,
    shortcut: 'l',
    hint: 'Drag to light fuel. It catches in the next tick.',
    whyNothing: 'There is no fuel there to light.',
  },
  {
    id: 'douse',
    label: 'Douse',
    icon: Droplets,
    shortcut: 'u',
    hint: 'Drag to soak and cool. It shows in the next tick.',
    whyNothing: 'There is no fuel or heat there to douse.',
  },
] as const;

function view(session: ViewSession): ViewParts {
  const layers = signal(defaultLayers);
  return {
    engines: { fire: { icon: Flame, grid: createFireGrid(layers), Config: FireConfig } },
    tools: brushes.map((brush) =>
      createBrush(session, {
        ...brush,
        target: 'fire',
        async dab(grid, box) {
          const { cells = [] } = (await session.read({ op: 'sampleFire', ...grid.target, ...box })) ?? {};
          const hasWork = cells.some(
            (cell) => cell && (cell.fuel > 0 || (brush.id === 'douse' && cell.heat > 0)),
          );
          if (hasWork) await session.edit({ op: brush.id, ...grid.target, ...box });
          return hasWork;
        },
      }),
    ),
    styles,
    thumbnails,
    onProject: () => set(layers)(defaultLayers),
    findGpuProblem,
  };
}

export const firePlugin: ViewPlugin = { ...headless, view };
