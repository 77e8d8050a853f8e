import { Select, type Subject, set, type Tool } from '@orrery/toolkit/view';
import { signal } from '@preact/signals';
import { Activity, MousePointer2 } from 'lucide-preact';
import type { Session } from '../session/session.js';

export const createInspectTool = (session: Session): Tool => ({
  id: 'inspect',
  label: 'Inspect',
  icon: MousePointer2,
  shortcut: 'i',
  hint: () => 'Click anything to inspect it.',
  click({ object, cell }) {
    if (object) session.select({ type: 'object', ...object });
    else session.select(cell && { type: 'voxel', gridKey: cell.grid.key, voxel: cell.voxel });
  },
});

export function createProbeTool(session: Session): Tool {
  const chosen = signal<ReadonlyMap<Subject | undefined, string>>(new Map());
  const subjects = (): Subject[] =>
    [...session.grids.views, ...session.layers.value].filter(({ quantities }) => quantities);
  return {
    id: 'probe',
    label: 'Pin a probe',
    icon: Activity,
    shortcut: 'm',
    isAvailable: () => subjects().length > 0,
    hint: () => 'Click a voxel or a body to plot it over time.',
    click({ object, cell }) {
      if (object)
        void session.probes.pinToObject(object, chosen.value.get(session.engineOf(object.member)?.layer));
      else if (cell) void session.probes.pinToCell(cell, chosen.value.get(cell.grid.view));
    },
    Options: () =>
      subjects().map((subject) => (
        <Select
          key={subject.label}
          label={`Of ${subject.label.toLowerCase()}`}
          value={chosen.value.get(subject) ?? Object.keys(subject.quantities!)[0]!}
          options={Object.entries(subject.quantities!)}
          onChange={(quantity) => set(chosen)(new Map(chosen.value).set(subject, quantity))}
        />
      )),
  };
}
