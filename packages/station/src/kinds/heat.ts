import type { GasPort } from '@orrery/api';
import { type DeviceKind, type DeviceTick, defineDevice } from '../devices/definition.js';
import { kelvins, share, watts } from './units.js';

/** W/(m²·K⁴). */
const STEFAN_BOLTZMANN = 5.670374419e-8;
/** K. */
const SPACE = 2.7;
/** W/(m²·K), of a finned surface in air. */
const FILM_COEFFICIENT = 25;
/** K. A smaller difference conducts nothing, as between voxels. */
const THRESHOLD = 0.1;

/** Lets heat flow downhill through `conductance` W/K, and never past the temperature that the two would share. */
export function conduct(
  { moveHeat, deltaSeconds }: Pick<DeviceTick, 'moveHeat' | 'deltaSeconds'>,
  a: GasPort,
  b: GasPort,
  conductance: number,
): void {
  const from = a.temperature > b.temperature ? a : b;
  const to = from === a ? b : a;
  const difference = from.temperature - to.temperature;
  if (to.heatCapacity === 0 || difference <= THRESHOLD) return;
  const level = to.temperature + (difference * from.heatCapacity) / (from.heatCapacity + to.heatCapacity);
  const joules = conductance * difference * deltaSeconds;
  // The larger side hardly changes, so a limit there would stop the flow at once.
  if (from.heatCapacity < to.heatCapacity)
    moveHeat({ from, to, joules, minTemperature: level, maxTemperature: from.temperature });
  else moveHeat({ from, to, joules, minTemperature: to.temperature, maxTemperature: level });
}

type Thermostat = DeviceKind<'target', { isOn: boolean; temperature: number; power: number }>;

/** Warms its voxel, or what `target` is connected to, with up to `power` W until that is at `temperature`. */
export const heater: Thermostat = /* @__PURE__ */ defineDevice({
  name: 'heater',
  ports: ['target'],
  settings: { isOn: true, temperature: 293.15, power: 5000 },
  accepts: { temperature: kelvins, power: watts },
  tick({ settings: { isOn, temperature, power }, ports: { target }, deltaSeconds, moveHeat }) {
    if (isOn && target.kind === 'gas')
      moveHeat({ to: target, joules: power * deltaSeconds, maxTemperature: temperature });
  },
});

/** The opposite of a heater. The heat that it takes leaves the world. */
export const cooler: Thermostat = /* @__PURE__ */ defineDevice({
  name: 'cooler',
  ports: ['target'],
  settings: { isOn: true, temperature: 293.15, power: 5000 },
  accepts: { temperature: kelvins, power: watts },
  tick({ settings: { isOn, temperature, power }, ports: { target }, deltaSeconds, moveHeat }) {
    if (isOn) moveHeat({ from: target, joules: power * deltaSeconds, minTemperature: temperature });
  },
});

/** Exchanges heat between a pipe and the air, through `area` m². In void it radiates. */
export const radiator: DeviceKind<'pipe' | 'air', { area: number; emissivity: number }> =
  /* @__PURE__ */ defineDevice({
    name: 'radiator',
    ports: ['pipe', 'air'],
    settings: { area: 4, emissivity: 0.9 },
    accepts: { area: { unit: 'm²' }, emissivity: share },
    tick(device) {
      const { area, emissivity } = device.settings;
      const { pipe, air } = device.ports;
      if (air.kind !== 'void') return conduct(device, pipe, air, FILM_COEFFICIENT * area);
      const [hot, cold] = [pipe.temperature * pipe.temperature, SPACE * SPACE];
      const power = emissivity * STEFAN_BOLTZMANN * area * Math.max(0, hot * hot - cold * cold);
      device.moveHeat({ from: pipe, to: air, joules: power * device.deltaSeconds, minTemperature: SPACE });
    },
  });
