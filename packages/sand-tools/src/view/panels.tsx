import {
  Facts,
  ReadoutCard,
  Section,
  Select,
  Slider,
  set,
  Toggle,
  Toggles,
  useReading,
  useSession,
} from '@orrery/toolkit/view';
import type { JSX } from 'preact';
import { MaterialList } from './materials.js';
import type { Look, Point, SandState } from './state.js';

interface Props {
  readonly state: SandState;
}

const LOOK_LABELS: Readonly<Record<keyof Look, string>> = {
  light: 'Light',
  edges: 'Edge depth',
  waves: 'Waves and distortion',
  particles: 'Particles',
  heat: 'Glowing heat',
  bodies: 'Bodies',
  lamps: 'Lamps on bodies',
};

export function SandControls({ state }: Props): JSX.Element | false {
  const members = useSession().membersOf('sand');
  return (
    members.length > 1 && (
      <Select
        label="Sand world"
        hidesLabel
        value={state.member!}
        options={members.map((name) => [name, name])}
        onChange={set(state.memberName)}
      />
    )
  );
}

function WorldSection({ state }: Props): JSX.Element | undefined {
  const session = useSession();
  const { member } = state;
  const info = useReading({ op: 'getSand', member });
  if (!info) return undefined;
  const { awakeChunks, changedChunks, particles, pieces, bodies } = info.stats;
  return (
    <Section title="World">
      <Slider
        label="Wind"
        min={-1}
        max={1}
        step={0.05}
        value={info.wind}
        text={info.wind.toFixed(2)}
        onChange={(wind) => void session.edit({ op: 'updateSand', member, wind })}
      />
      <Facts
        facts={[
          ['Size', info.bounds ? `${info.bounds.width} × ${info.bounds.height}` : 'endless'],
          ['Chunks', `${awakeChunks} awake, ${changedChunks} changed`],
          ['Particles', particles.toLocaleString('en')],
          ['Pieces', pieces.toLocaleString('en')],
        ]}
      />
      {bodies > 0 && !info.bounds && (
        <Toggle label="Follow the first body" value={state.follows.value} onChange={set(state.follows)} />
      )}
    </Section>
  );
}

export function SandSettings({ state }: Props): JSX.Element {
  return (
    <>
      {state.rect.value && <MaterialList state={state} rect={state.rect.value} />}
      <WorldSection state={state} />
      <Section title="Look">
        <Toggles of={state.look} labels={LOOK_LABELS} />
        <Toggle label="Torch at the pointer" value={state.hasTorch.value} onChange={set(state.hasTorch)} />
        <Toggle label="Awake chunks" value={state.showsAwake.value} onChange={set(state.showsAwake)} />
      </Section>
    </>
  );
}

function CellReadout({ state, position }: Props & { readonly position: Point }): JSX.Element | undefined {
  const cell = useReading({ op: 'sampleSand', member: state.member, positions: [position] })?.cells[0];
  if (!cell || cell.material === 'boundary') return undefined;
  return (
    <ReadoutCard
      title={`Cell ${cell.x}, ${cell.y}`}
      facts={[
        ['Material', cell.material],
        ['Background', cell.background],
        ['Temperature', `${Math.round(cell.temperature)} °C`],
        ['Biome', cell.biome],
      ]}
    />
  );
}

export function SandReadout({ state }: Props): JSX.Element | undefined {
  return state.hover.value && <CellReadout state={state} position={state.hover.value} />;
}
