import {
  Button,
  boxBetween,
  dragBox,
  NumberField,
  Select,
  set,
  type Tool,
  VectorField,
  type ViewSession,
} from '@orrery/toolkit/view';
import { signal } from '@preact/signals';
import { SquareDashed } from 'lucide-preact';
import type { JSX } from 'preact';
import type { GasDisplay } from './display.js';

type Kind = 'keep' | 'open' | 'solid' | 'void' | 'room';

/** Keeps the names of gases apart from the other choices. */
const NAMED = 'gas:';

export function createBoxTool(session: ViewSession, { gasNames }: GasDisplay): Tool {
  const { pinnedCursor: pinned } = session;
  const kind = signal<Kind>('keep');
  const room = signal(1);
  const contents = signal('air');
  const moles = signal(40);
  const temperature = signal(293);

  const holdsGas = (): boolean => kind.value !== 'solid' && kind.value !== 'void';

  function apply(): void {
    const { grid, box } = pinned.value!;
    const chosen = holdsGas() ? contents.value : 'keep';
    const gas = chosen.startsWith(NAMED) ? { [chosen.slice(NAMED.length)]: moles.value } : undefined;
    const gases = chosen === 'air' ? 'air' : gas;
    void session.edit({
      op: 'editRegion',
      ...grid.target,
      ...boxBetween(box.min, box.max),
      classification: kind.value === 'keep' ? undefined : kind.value === 'room' ? room.value : kind.value,
      clearGas: gases !== undefined || chosen === 'vacuum',
      temperature: chosen === 'heat' ? temperature.value : undefined,
      gases,
      gasTemperature: gases && temperature.value,
    });
  }

  function Options(): JSX.Element {
    const current = pinned.value;
    return (
      <>
        <Select
          label="Make"
          value={kind.value}
          options={[
            ['keep', 'no change'],
            ['open', 'open'],
            ['solid', 'wall'],
            ['void', 'space'],
            ['room', 'room'],
          ]}
          onChange={set(kind)}
        />
        {kind.value === 'room' && (
          <NumberField label="Id" min={1} isWhole value={room.value} onChange={set(room)} />
        )}
        {holdsGas() && (
          <>
            <Select
              label="Contents"
              value={contents.value}
              options={[
                ['keep', 'no change'],
                ['heat', 'set temperature'],
                ['vacuum', 'vacuum'],
                ['air', '1 atm of air'],
                ...gasNames.value.map((name) => [NAMED + name, name] as const),
              ]}
              onChange={set(contents)}
            />
            {contents.value.startsWith(NAMED) && (
              <NumberField label="Each" unit="mol" min={0} value={moles.value} onChange={set(moles)} />
            )}
            {!['keep', 'vacuum'].includes(contents.value) && (
              <NumberField
                label="At"
                unit="K"
                min={1}
                value={temperature.value}
                onChange={set(temperature)}
              />
            )}
          </>
        )}
        <span class="break" />
        {current &&
          (['min', 'max'] as const).map((corner) => (
            <VectorField
              key={corner}
              label={corner === 'min' ? 'From' : 'To'}
              isWhole
              value={current.box[corner]}
              onChange={(value) => set(pinned)({ ...current, box: { ...current.box, [corner]: value } })}
            />
          ))}
        <Button label="Apply" look="primary" isDisabled={!current} onClick={apply} />
      </>
    );
  }

  return {
    id: 'box',
    label: 'Box edit',
    icon: SquareDashed,
    shortcut: 'b',
    target: 'gas',
    Options,
    hint: () => (pinned.value ? 'Adjust the corners, then apply.' : 'Drag out a box.'),
    press: ({ cell }) => cell && dragBox(cell, (box) => set(pinned)({ grid: cell.grid, box })),
    cancel: () => set(pinned)(undefined),
  };
}
