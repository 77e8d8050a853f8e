import { Button, formatVector, Section, Slider, set, Toggle } from '@orrery/toolkit/view';
import type { JSX } from 'preact';
import { useSession } from '../context.js';

function CutAway(): JSX.Element {
  const { grids, display } = useSession();
  const boxes = [...grids.all.value.map(({ bounds }) => bounds), display.objectBounds.value].flatMap(
    (box) => box ?? [],
  );
  return (
    <>
      {(['x', 'y', 'z'] as const).map((axis) => {
        const min = Math.min(...boxes.map((box) => box.min[axis]));
        const max = Math.max(...boxes.map((box) => box.max[axis]));
        const { [axis]: limit, ...others } = display.cut.value;
        const change = (value: number): void =>
          set(display.cut)(value < max ? { ...others, [axis]: value } : others);
        return (
          min < max && (
            <Slider
              key={axis}
              label={`Up to ${axis.toUpperCase()}`}
              min={min}
              max={max}
              value={limit ?? max}
              text={String(limit ?? 'all')}
              onChange={change}
            />
          )
        );
      })}
    </>
  );
}

function Focus({ offersIsolation }: { readonly offersIsolation: boolean }): JSX.Element | null {
  const { display } = useSession();
  const focus = display.focus.value;
  if (!focus) return null;
  return (
    <Section title={`Focus on chunk ${formatVector(focus.position)}`}>
      {offersIsolation && (
        <Toggle
          label="Show only this chunk"
          value={display.isolatesFocus.value}
          onChange={set(display.isolatesFocus)}
        />
      )}
      <Button label="Clear focus" shortcut="Esc" onClick={() => display.clearFocus()} />
    </Section>
  );
}

function Outlines({ label }: { readonly label: string }): JSX.Element {
  const { hasOutlines } = useSession().display;
  return <Toggle label={label} value={hasOutlines.value} onChange={set(hasOutlines)} />;
}

export function SceneSettings(): JSX.Element {
  const { grids, layers, display } = useSession();
  const { views } = grids;
  const subjects = [...views, ...layers.value];
  return (
    <>
      <Focus offersIsolation />
      {subjects.length > 1 && (
        <Section title="Layers">
          <div class="toggles">
            {views.map(({ kind, label }) => (
              <Toggle
                key={kind}
                label={`${label} grid`}
                value={display.isShown(kind)}
                onChange={(isShown) =>
                  set(display.shownKinds)({ ...display.shownKinds.value, [kind]: isShown })
                }
              />
            ))}
          </div>
        </Section>
      )}
      {subjects.map(
        ({ label, Settings }) =>
          Settings && (
            <Section key={label} title={label}>
              <Settings isSlice={false} />
            </Section>
          ),
      )}
      <Section title="Cut-away">
        <CutAway />
        {views.length > 0 && <Outlines label="Outline voxels" />}
      </Section>
    </>
  );
}

export function SliceSettings(): JSX.Element {
  const { label = '', Settings } = useSession().display.slicedGrid?.view ?? {};
  return (
    <>
      <Focus offersIsolation={false} />
      <Section title={label}>
        {Settings && <Settings isSlice />}
        <Outlines label="Outline cells" />
      </Section>
    </>
  );
}
