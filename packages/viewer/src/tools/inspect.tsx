import type { Probe } from '@orrery/workbench';
import { signal } from '@preact/signals';
import { Activity, MousePointer2 } from 'lucide-preact';
import type { Extension } from '../extension.js';
import { probeQuantities, quantityLabels } from '../session/probes.js';
import { Select, set } from '../ui/controls.js';
import { GRID_VIEWS, hasGrid } from './cells.js';

export const inspectTool: Extension = (session) => ({
  tools: [
    {
      id: 'inspect',
      label: 'Inspect',
      icon: MousePointer2,
      shortcut: 'i',
      views: GRID_VIEWS,
      isAvailable: () => true,
      hint: () => 'Click anything to inspect it.',
      click({ body, cell }) {
        if (body) session.select({ type: 'body', ...body });
        else session.select(cell && { type: 'voxel', gridKey: cell.grid.key, voxel: cell.voxel });
      },
    },
  ],
});

export const probeTool: Extension = (session) => {
  const chosen = {
    gas: signal<Probe['quantity']>('pressure'),
    fire: signal<Probe['quantity']>('heat'),
    bodies: signal<Probe['quantity']>('speed'),
  };
  const subjects = (): (keyof typeof chosen)[] => [
    ...(['gas', 'fire'] as const).filter((kind) => hasGrid(session, kind)),
    ...(session.membersOf('physics').length > 0 ? (['bodies'] as const) : []),
  ];
  return {
    tools: [
      {
        id: 'probe',
        label: 'Pin a probe',
        icon: Activity,
        shortcut: 'm',
        views: GRID_VIEWS,
        isAvailable: () => subjects().length > 0,
        hint: () => 'Click a voxel or a body to plot it over time.',
        click({ body, cell }) {
          if (body) void session.probes.pinToBody(body, chosen.bodies.value);
          else if (cell) void session.probes.pinToCell(cell, chosen[cell.grid.kind].value);
        },
        Options: () => (
          <>
            {subjects().map((subject) => (
              <Select
                key={subject}
                label={`Of ${subject}`}
                value={chosen[subject].value}
                options={probeQuantities[subject].map((quantity) => [quantity, quantityLabels[quantity]!])}
                onChange={set(chosen[subject])}
              />
            ))}
          </>
        ),
      },
    ],
  };
};
