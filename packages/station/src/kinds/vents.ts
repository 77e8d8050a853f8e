import { gasConstant } from '@orrery/api';
import { type DeviceKind, defineDevice } from '../devices/definition.js';
import { molesOf, shareIn } from './pumps.js';
import { ATMOSPHERE, cubicMetresASecond, PIPE_LIMIT, pascals, share } from './units.js';

/** A vent eases off over this last share of its pressure, so that the seconds it takes do not depend on the tick rate. */
const EASING_BAND = 0.1;
/** Of its full flow. Without a floor it would never quite arrive. */
const SLOWEST = 0.02;

/**
 * Blows `flowRate` m³/s, measured at `pressure`, until its voxel is at that pressure. With `stopsInBreach`, it waits
 * while its room is open to space.
 */
export const vent: DeviceKind<
  'pipe' | 'air',
  { isOn: boolean; pressure: number; flowRate: number; stopsInBreach: boolean }
> = /* @__PURE__ */ defineDevice({
  name: 'vent',
  ports: ['pipe', 'air'],
  settings: { isOn: true, pressure: ATMOSPHERE, flowRate: 1, stopsInBreach: true },
  accepts: { pressure: pascals, flowRate: cubicMetresASecond },
  tick({ settings, ports: { pipe, air }, position, deltaSeconds, move, isOpenToSpace }) {
    const { isOn, pressure, flowRate, stopsInBreach } = settings;
    const shortfall = pressure - air.pressure;
    if (!isOn || shortfall <= 1 || pipe.pressure <= 1 || (stopsInBreach && isOpenToSpace(position))) return;
    const throttle = Math.min(1, Math.max(SLOWEST, shortfall / (EASING_BAND * pressure)));
    const moles = (throttle * flowRate * deltaSeconds * pressure) / (gasConstant * pipe.temperature);
    move({ from: pipe, to: air, moles, maxPressure: pressure });
  },
});

/** Takes `gases` out of `flowRate` m³/s of air and into the pipe, while they are more than `threshold` of the air. */
export const scrubber: DeviceKind<
  'pipe' | 'air',
  { isOn: boolean; gases: readonly string[]; flowRate: number; threshold: number; maxPressure: number }
> = /* @__PURE__ */ defineDevice({
  name: 'scrubber',
  ports: ['pipe', 'air'],
  settings: { isOn: true, gases: ['carbon-dioxide'], flowRate: 1, threshold: 1e-5, maxPressure: PIPE_LIMIT },
  accepts: { gases: 'gas', flowRate: cubicMetresASecond, threshold: share, maxPressure: pascals },
  tick({
    settings: { isOn, gases, flowRate, threshold, maxPressure },
    ports: { pipe, air },
    deltaSeconds,
    move,
  }) {
    const present = molesOf(air, gases);
    if (!isOn || present <= threshold * air.totalMoles) return;
    move({ from: air, to: pipe, gases, moles: present * shareIn(air, flowRate * deltaSeconds), maxPressure });
  },
});
