import type { GasPort } from '@orrery/api';
import { type DeviceKind, defineDevice } from '../devices/definition.js';
import { acceptedDoorway, barriersOf, type Doorway, doorway, slide, stepThrough } from './doorway.js';
import { kelvins, pascals } from './units.js';

/** A sliding door. `state.open` goes from 0 to 1. It emits `'opened'` and `'closed'` when it gets there. */
export const door: DeviceKind<never, Doorway & { isOpen: boolean }, { open: number }> =
  /* @__PURE__ */ defineDevice({
    name: 'door',
    settings: { isOpen: false, ...doorway },
    accepts: acceptedDoorway,
    start: ({ isOpen }) => ({ open: Number(isOpen) }),
    barriers: ({ position, settings, state }) => barriersOf(position, settings, state.open),
    tick({ settings, state, deltaSeconds, emit }) {
      if (state.open === Number(settings.isOpen)) return;
      state.open = slide(state.open, settings.isOpen, settings, deltaSeconds);
      if (state.open === Number(settings.isOpen)) emit(settings.isOpen ? 'opened' : 'closed');
    },
  });

/** A firelock lifts only once the air is this share inside its limits, and within this share on both sides. */
const MARGIN = 0.05;

type FirelockSettings = Doorway & {
  /** Holds it open whatever the air, as a crowbar would. */
  isForced: boolean;
  minPressure: number;
  maxPressure: number;
  maxTemperature: number;
  /** The names of air alarms. */
  alarms: readonly string[];
};

function isSafe(
  air: GasPort,
  { minPressure, maxPressure, maxTemperature }: FirelockSettings,
  margin: number,
): boolean {
  return (
    air.kind === 'closed' ||
    (air.pressure >= minPressure * (1 + margin) &&
      air.pressure <= maxPressure * (1 - margin) &&
      air.temperature <= maxTemperature * (1 - margin))
  );
}

/**
 * A door that stands open. It drops while the air on either side is past its limits or one of its `alarms` has a
 * problem, and lifts by itself afterwards. It emits `'dropped'` and `'lifted'` as it starts to move.
 */
export const firelock: DeviceKind<never, FirelockSettings, { open: number; isDown: boolean }> =
  /* @__PURE__ */ defineDevice({
    name: 'firelock',
    settings: {
      isForced: false,
      minPressure: 85_000,
      maxPressure: 130_000,
      maxTemperature: 343,
      alarms: [],
      ...doorway,
      seconds: 0.25,
    },
    accepts: { ...acceptedDoorway, minPressure: pascals, maxPressure: pascals, maxTemperature: kelvins },
    start: () => ({ open: 1, isDown: false as boolean }),
    barriers: ({ position, settings, state }) => barriersOf(position, settings, state.open),
    tick({ position, settings, state, deltaSeconds, airAt, stateOf, emit }) {
      const [near, far] = [airAt(position), airAt(stepThrough(position, settings.face))];
      const margin = state.isDown ? MARGIN : 0;
      const isUneven =
        near.kind === far.kind &&
        Math.abs(near.pressure - far.pressure) > MARGIN * Math.max(near.pressure, far.pressure);
      const isDown =
        !settings.isForced &&
        (!isSafe(near, settings, margin) ||
          !isSafe(far, settings, margin) ||
          (state.isDown && isUneven) ||
          settings.alarms.some((name) => (stateOf(name)?.problem ?? 'none') !== 'none'));
      if (isDown !== state.isDown) emit(isDown ? 'dropped' : 'lifted');
      state.isDown = isDown;
      state.open = slide(state.open, !isDown, settings, deltaSeconds);
    },
  });
