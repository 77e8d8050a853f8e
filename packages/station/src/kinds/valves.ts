import type { GasPort } from '@orrery/api';
import { type DeviceKind, type DeviceTick, defineDevice } from '../devices/definition.js';
import { shareIn } from './pumps.js';
import { cubicMetresASecond, share } from './units.js';

/** Lets `flowRate` m³/s of the excess flow downhill, and never past the pressure at which the two would be level. */
function equalize(
  { move, deltaSeconds }: Pick<DeviceTick, 'move' | 'deltaSeconds'>,
  a: GasPort,
  b: GasPort,
  flowRate: number,
): void {
  const [from, to] = a.pressure > b.pressure ? [a, b] : [b, a];
  if (from.pressure === 0) return;
  const moles = from.totalMoles * (1 - to.pressure / from.pressure) * shareIn(from, flowRate * deltaSeconds);
  if (to.kind !== 'gas') return void move({ from, to, moles });
  const level = (from.pressure * from.volume + to.pressure * to.volume) / (from.volume + to.volume);
  // The larger place hardly changes, so a limit there would stop the flow at once.
  if (from.volume < to.volume) move({ from, to, moles, minPressure: level, maxPressure: from.pressure });
  else move({ from, to, moles, minPressure: to.pressure, maxPressure: level });
}

/** Lets gas flow from the higher pressure to the lower, or with `isOneWay` only from the inlet. */
export const valve: DeviceKind<'inlet' | 'outlet', { open: number; flowRate: number; isOneWay: boolean }> =
  /* @__PURE__ */ defineDevice({
    name: 'valve',
    ports: ['inlet', 'outlet'],
    settings: { open: 1, flowRate: 1, isOneWay: false },
    accepts: { open: share, flowRate: cubicMetresASecond },
    tick(device) {
      const { open, flowRate, isOneWay } = device.settings;
      const { inlet, outlet } = device.ports;
      if (!isOneWay || inlet.pressure > outlet.pressure) equalize(device, inlet, outlet, open * flowRate);
    },
  });

/** An open valve between a pipe and a container. Connect `canister` to one, or to `null` to take it away. */
export const canisterPort: DeviceKind<'pipe' | 'canister', { flowRate: number }> =
  /* @__PURE__ */ defineDevice({
    name: 'canister-port',
    ports: ['pipe', 'canister'],
    settings: { flowRate: 1 },
    accepts: { flowRate: cubicMetresASecond },
    tick: (device) => equalize(device, device.ports.pipe, device.ports.canister, device.settings.flowRate),
  });

/** The open end of a pipe. A burst leaves one on each side. */
export const leak: DeviceKind<'pipe' | 'air', { flowRate: number }> = /* @__PURE__ */ defineDevice({
  name: 'leak',
  ports: ['pipe', 'air'],
  settings: { flowRate: 0.5 },
  accepts: { flowRate: cubicMetresASecond },
  tick: (device) => equalize(device, device.ports.pipe, device.ports.air, device.settings.flowRate),
});
