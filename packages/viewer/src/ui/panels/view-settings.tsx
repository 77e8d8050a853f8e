import type { GasColoring, GasFilter, ValueRange } from '@orrery/sim-drawer';
import { gasQuantities } from '@orrery/sim-drawer';
import type { JSX } from 'preact';
import { hasGrid } from '../../tools/cells.js';
import type { Layer } from '../../world/display.js';
import { useSession } from '../context.js';
import { Button, NumberField, Section, Select, Slider, set, Toggle } from '../controls.js';
import { formatVector } from '../format.js';

export const gasColorings: readonly (readonly [GasColoring, string])[] = [
  ['pressure', 'Pressure'],
  ['temperature', 'Temperature'],
  ['gas', 'Gas'],
  ['wind', 'Wind'],
  ['classification', 'Classification'],
  ['sleep', 'Sleep'],
];

function LayerToggle({ layer, label }: { readonly layer: Layer; readonly label: string }): JSX.Element {
  const { display } = useSession();
  return (
    <Toggle
      label={label}
      value={display.layers.value[layer]}
      onChange={(isShown) => display.setLayer(layer, isShown)}
    />
  );
}

function RangeFields({
  label,
  range,
  onChange,
}: {
  readonly label: string;
  readonly range: ValueRange;
  onChange(range: ValueRange): void;
}): JSX.Element {
  const { size, symbol } = gasQuantities[useSession().display.quantity.value!].unit;
  const change = (next: ValueRange): void =>
    void (next.min < next.max && Number.isFinite(next.max - next.min) && onChange(next));
  return (
    <div class="field vector">
      <span>{label}</span>
      <NumberField
        label={`${label} from`}
        hidesLabel
        value={range.min / size}
        onChange={(min) => change({ ...range, min: min * size })}
      />
      <NumberField
        label={`${label} to`}
        hidesLabel
        unit={symbol}
        value={range.max / size}
        onChange={(max) => change({ ...range, max: max * size })}
      />
    </div>
  );
}

function GasColors(): JSX.Element {
  const { display, gasNames } = useSession();
  const range = display.range.value;
  return (
    <>
      <Select
        label="Colour by"
        value={display.gasColoring.value}
        options={gasColorings}
        onChange={(coloring) => display.setGasColoring(coloring)}
      />
      {display.gasColoring.value === 'gas' && (
        <Select
          label="Gas shown"
          value={display.gas.value}
          options={gasNames.value.map((name) => [name, name])}
          onChange={set(display.gas)}
        />
      )}
      {range && <RangeFields label="Scale" range={range} onChange={set(display.fixedRange)} />}
      {range && <Button label="Fit the scale to now" onClick={() => display.rescale()} />}
    </>
  );
}

function GasFilters(): JSX.Element {
  const { filter, range } = useSession().display;
  const { showsWalls = true, showsGas = true, showsVacuum = true, showsVoid = false, within } = filter.value;
  const change = (part: GasFilter): void => set(filter)({ ...filter.value, ...part });
  return (
    <>
      <div class="toggles">
        <Toggle label="Walls" value={showsWalls} onChange={(value) => change({ showsWalls: value })} />
        <Toggle label="Gas" value={showsGas} onChange={(value) => change({ showsGas: value })} />
        <Toggle label="Vacuum" value={showsVacuum} onChange={(value) => change({ showsVacuum: value })} />
        <Toggle label="Space" value={showsVoid} onChange={(value) => change({ showsVoid: value })} />
        <LayerToggle layer="wind" label="Wind arrows" />
        <LayerToggle layer="links" label="Links" />
      </div>
      {range.value && (
        <Toggle
          label="Only values within a range"
          value={within !== undefined}
          onChange={(isOn) => change({ within: isOn ? range.value : undefined })}
        />
      )}
      {within && <RangeFields label="Range" range={within} onChange={(value) => change({ within: value })} />}
    </>
  );
}

function FireColors(): JSX.Element {
  const { fireColoring } = useSession().display;
  return (
    <Select
      label="Colour fire by"
      value={fireColoring.value}
      options={[
        ['material', 'Material'],
        ['heat', 'Heat'],
        ['fuel', 'Fuel'],
      ]}
      onChange={set(fireColoring)}
    />
  );
}

function CutAway(): JSX.Element {
  const { world, display } = useSession();
  const boxes = world.grids.value.flatMap(({ bounds }) => bounds ?? []);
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

export function SceneSettings(): JSX.Element {
  const session = useSession();
  const { bodyColoring } = session.display;
  const [hasGas, hasFire] = [hasGrid(session, 'gas'), hasGrid(session, 'fire')];
  const hasBodies = session.membersOf('physics').length > 0;
  return (
    <>
      <Focus offersIsolation />
      {[hasGas, hasFire, hasBodies].filter(Boolean).length > 1 && (
        <Section title="Layers">
          <div class="toggles">
            {hasGas && <LayerToggle layer="gas" label="Gas grid" />}
            {hasFire && <LayerToggle layer="fire" label="Fire grid" />}
          </div>
        </Section>
      )}
      {hasGas && (
        <Section title="Gas">
          <GasColors />
          <GasFilters />
        </Section>
      )}
      {hasFire && (
        <Section title="Fire">
          <FireColors />
          <div class="toggles">
            <LayerToggle layer="flames" label="Flames" />
            <LayerToggle layer="smoke" label="Smoke" />
            <LayerToggle layer="ground" label="Bare ground" />
          </div>
        </Section>
      )}
      {hasBodies && (
        <Section title="Bodies">
          <Select
            label="Colour bodies by"
            value={bodyColoring.value}
            options={[
              ['identity', 'Identity'],
              ['sleep', 'Sleep'],
              ['speed', 'Speed'],
            ]}
            onChange={set(bodyColoring)}
          />
          <div class="toggles">
            <LayerToggle layer="bodies" label="Shapes" />
            <LayerToggle layer="contacts" label="Contacts" />
            <LayerToggle layer="joints" label="Joints" />
            <LayerToggle layer="velocities" label="Velocities" />
            <LayerToggle layer="bounds" label="Bounds" />
          </div>
          <LayerToggle layer="seeThrough" label="See through scenery" />
        </Section>
      )}
      {(hasGas || hasFire) && (
        <Section title="Cut-away">
          <CutAway />
          <LayerToggle layer="outlines" label="Outline voxels" />
        </Section>
      )}
    </>
  );
}

export function SliceSettings(): JSX.Element {
  const isGas = useSession().display.slicedGrid?.kind === 'gas';
  return (
    <>
      <Focus offersIsolation={false} />
      <Section title={isGas ? 'Gas' : 'Fire'}>
        {isGas ? <GasColors /> : <FireColors />}
        <div class="toggles">
          {isGas && <LayerToggle layer="wind" label="Wind arrows" />}
          {isGas && <LayerToggle layer="links" label="Links" />}
          <LayerToggle layer="outlines" label="Outline cells" />
        </div>
      </Section>
    </>
  );
}
