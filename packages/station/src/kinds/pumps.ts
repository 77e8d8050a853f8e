import type { GasPort } from '@orrery/api';
import { type DeviceKind, defineDevice } from '../devices/definition.js';
import { ATMOSPHERE, cubicMetresASecond, molesASecond, PIPE_LIMIT, pascals, share } from './units.js';

/** The moles of some gases in a place. */
export function molesOf(port: GasPort, gases: readonly string[]): number {
  let moles = 0;
  for (const gas of gases) moles += port.getMoles(gas);
  return moles;
}

/** The share of a place's gas that `volume` m³ of it is. */
export function shareIn(port: GasPort, volume: number): number {
  return port.volume > 0 ? Math.min(1, volume / port.volume) : 0;
}

/** Moves `rate` mol/s until the outlet is at `pressure`, or the inlet is down to `minPressure`. */
export const pressurePump: DeviceKind<
  'inlet' | 'outlet',
  { isOn: boolean; pressure: number; rate: number; minPressure: number }
> = /* @__PURE__ */ defineDevice({
  name: 'pressure-pump',
  ports: ['inlet', 'outlet'],
  settings: { isOn: true, pressure: ATMOSPHERE, rate: 40, minPressure: 0 },
  accepts: { pressure: pascals, rate: molesASecond, minPressure: pascals },
  tick({ settings: { isOn, pressure, rate, minPressure }, ports, deltaSeconds, move }) {
    if (isOn)
      move({
        from: ports.inlet,
        to: ports.outlet,
        moles: rate * deltaSeconds,
        minPressure,
        maxPressure: pressure,
      });
  },
});

/** Moves `flowRate` m³/s of the inlet's gas, within both limits of pressure. */
export const volumePump: DeviceKind<
  'inlet' | 'outlet',
  { isOn: boolean; flowRate: number; minPressure: number; maxPressure: number }
> = /* @__PURE__ */ defineDevice({
  name: 'volume-pump',
  ports: ['inlet', 'outlet'],
  settings: { isOn: true, flowRate: 0.2, minPressure: 0, maxPressure: PIPE_LIMIT },
  accepts: { flowRate: cubicMetresASecond, minPressure: pascals, maxPressure: pascals },
  tick({
    settings: { isOn, flowRate, minPressure, maxPressure },
    ports: { inlet, outlet },
    deltaSeconds,
    move,
  }) {
    const moles = inlet.totalMoles * shareIn(inlet, flowRate * deltaSeconds);
    if (isOn) move({ from: inlet, to: outlet, moles, minPressure, maxPressure });
  },
});

/** Draws `flowRate` m³/s, and sends `gases` to `filtered` and the rest to `outlet`. It stops if either is full. */
export const filter: DeviceKind<
  'inlet' | 'outlet' | 'filtered',
  { isOn: boolean; gases: readonly string[]; flowRate: number; maxPressure: number }
> = /* @__PURE__ */ defineDevice({
  name: 'filter',
  ports: ['inlet', 'outlet', 'filtered'],
  settings: { isOn: true, gases: ['carbon-dioxide'], flowRate: 0.2, maxPressure: PIPE_LIMIT },
  accepts: { gases: 'gas', flowRate: cubicMetresASecond, maxPressure: pascals },
  tick({ settings: { isOn, gases, flowRate, maxPressure }, ports, gases: all, deltaSeconds, move }) {
    if (!isOn) return;
    const from = ports.inlet;
    const drawn = shareIn(from, flowRate * deltaSeconds);
    const caught = molesOf(from, gases);
    const others = all.filter((gas) => !gases.includes(gas));
    move(
      { from, to: ports.filtered, gases, moles: drawn * caught, maxPressure },
      { from, to: ports.outlet, gases: others, moles: drawn * (from.totalMoles - caught), maxPressure },
    );
  },
});

/** Fills the outlet to `pressure` at `rate` mol/s, `ratio` of it from `first`. An inlet that runs short slows both. */
export const mixer: DeviceKind<
  'first' | 'second' | 'outlet',
  { isOn: boolean; ratio: number; pressure: number; rate: number }
> = /* @__PURE__ */ defineDevice({
  name: 'mixer',
  ports: ['first', 'second', 'outlet'],
  settings: { isOn: true, ratio: 0.21, pressure: 300_000, rate: 100 },
  accepts: { ratio: share, pressure: pascals, rate: molesASecond },
  tick({ settings: { isOn, ratio, pressure, rate }, ports: { first, second, outlet }, deltaSeconds, move }) {
    if (!isOn) return;
    const moles = rate * deltaSeconds;
    move(
      { from: first, to: outlet, moles: moles * ratio, maxPressure: pressure },
      { from: second, to: outlet, moles: moles * (1 - ratio), maxPressure: pressure },
    );
  },
});
