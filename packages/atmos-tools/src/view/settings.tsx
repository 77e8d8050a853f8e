import { type GasQuantity, gasQuantities } from '@orrery/sim-drawer';
import type { ValueRange } from '@orrery/sim-drawer/core';
import { Button, NumberField, Select, set, Toggle, Toggles } from '@orrery/toolkit/view';
import type { JSX } from 'preact';
import { type GasDisplay, gasColorings } from './display.js';

function RangeFields({
  label,
  range,
  quantity,
  onChange,
}: {
  readonly label: string;
  readonly range: ValueRange;
  readonly quantity: GasQuantity;
  onChange(range: ValueRange): void;
}): JSX.Element {
  const { size, symbol } = gasQuantities[quantity].unit;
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

export function GasSettings({
  display,
  isSlice,
}: {
  readonly display: GasDisplay;
  readonly isSlice: boolean;
}): JSX.Element {
  const { coloring, gas, gasNames, filter } = display;
  const [range, quantity, within] = [display.range.value, display.quantity.value!, filter.value.within];
  const setWithin = (value: ValueRange | undefined): void => set(filter)({ ...filter.value, within: value });
  return (
    <>
      <Select
        label="Colour by"
        value={coloring.value}
        options={gasColorings}
        onChange={(chosen) => display.setColoring(chosen)}
      />
      {coloring.value === 'gas' && (
        <Select
          label="Gas shown"
          value={gas.value}
          options={gasNames.value.map((name) => [name, name])}
          onChange={set(gas)}
        />
      )}
      {range && (
        <RangeFields label="Scale" range={range} quantity={quantity} onChange={set(display.fixedRange)} />
      )}
      {range && <Button label="Fit the scale to now" onClick={() => display.rescale()} />}
      <div class="toggles">
        {!isSlice && (
          <Toggles
            of={filter}
            labels={{ showsWalls: 'Walls', showsGas: 'Gas', showsVacuum: 'Vacuum', showsVoid: 'Space' }}
          />
        )}
        <Toggles of={display.layers} labels={{ wind: 'Wind arrows', links: 'Links' }} />
      </div>
      {!isSlice && range && (
        <Toggle
          label="Only values within a range"
          value={within !== undefined}
          onChange={(isOn) => setWithin(isOn ? range : undefined)}
        />
      )}
      {!isSlice && within && (
        <RangeFields label="Range" range={within} quantity={quantity} onChange={setWithin} />
      )}
    </>
  );
}
