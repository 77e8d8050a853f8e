import type { GasPort } from '@orrery/api';
import { type DeviceKind, defineDevice } from '../devices/definition.js';
import type { Accepted } from '../devices/settings.js';
import { molesOf } from './pumps.js';
import { kelvins, molesASecond, pascals, watts } from './units.js';

/** What is wrong with some air. Of several things, it is the first in this order. */
export type AirProblem = 'none' | 'low-pressure' | 'high-pressure' | 'hot' | 'cold' | 'low-oxygen' | 'toxic';

/** Pascals and kelvins. `minOxygen` and `maxToxins` are partial pressures. */
export type AirLimits = {
  minPressure: number;
  maxPressure: number;
  minTemperature: number;
  maxTemperature: number;
  oxygen: string;
  minOxygen: number;
  toxins: readonly string[];
  maxToxins: number;
};

const acceptedLimits: Record<keyof AirLimits, Accepted> = {
  minPressure: pascals,
  maxPressure: pascals,
  minTemperature: kelvins,
  maxTemperature: kelvins,
  oxygen: 'gas',
  minOxygen: pascals,
  toxins: 'gas',
  maxToxins: pascals,
};

/** A problem ends only once the air is this share inside the limit, so that it does not flicker. */
const MARGIN = 0.02;
/** K. */
const BODY_TEMPERATURE = 310;

function findProblem(air: GasPort, limits: Readonly<AirLimits>, present: AirProblem): AirProblem {
  const { pressure, temperature, totalMoles } = air;
  const margin = present === 'none' ? 0 : MARGIN;
  const perMole = totalMoles > 0 ? pressure / totalMoles : 0;
  if (pressure < limits.minPressure * (1 + margin)) return 'low-pressure';
  if (pressure > limits.maxPressure * (1 - margin)) return 'high-pressure';
  if (temperature > limits.maxTemperature * (1 - margin)) return 'hot';
  if (temperature < limits.minTemperature * (1 + margin)) return 'cold';
  if (air.getMoles(limits.oxygen) * perMole < limits.minOxygen * (1 + margin)) return 'low-oxygen';
  return molesOf(air, limits.toxins) * perMole > limits.maxToxins * (1 - margin) ? 'toxic' : 'none';
}

/** Watches the air. It emits `'alarm'` when a problem starts, and `'all-clear'` when none is left. */
export const airAlarm: DeviceKind<'air', AirLimits, { problem: AirProblem }> = /* @__PURE__ */ defineDevice({
  name: 'air-alarm',
  ports: ['air'],
  settings: {
    minPressure: 85_000,
    maxPressure: 130_000,
    minTemperature: 263,
    maxTemperature: 323,
    oxygen: 'oxygen',
    minOxygen: 16_000,
    toxins: ['carbon-dioxide'],
    maxToxins: 1000,
  },
  accepts: acceptedLimits,
  start: () => ({ problem: 'none' as AirProblem }),
  tick({ settings, state, ports, emit }) {
    const problem = findProblem(ports.air, settings, state.problem);
    if ((problem === 'none') !== (state.problem === 'none')) emit(problem === 'none' ? 'all-clear' : 'alarm');
    state.problem = problem;
  },
});

/**
 * A person. It turns `rate` mol/s of oxygen into the gas that it `exhales`, gives off `heat` W, and tells in `problem`
 * whether the air would harm it. Move it with its owner.
 */
export const breather: DeviceKind<
  'air',
  AirLimits & { isOn: boolean; rate: number; exhales: string; heat: number },
  { problem: AirProblem }
> = /* @__PURE__ */ defineDevice({
  name: 'breather',
  ports: ['air'],
  settings: {
    isOn: true,
    // 0.84 kg of oxygen a day.
    rate: 3e-4,
    exhales: 'carbon-dioxide',
    heat: 100,
    minPressure: 20_000,
    maxPressure: 500_000,
    minTemperature: 233,
    maxTemperature: 343,
    oxygen: 'oxygen',
    minOxygen: 10_000,
    toxins: ['carbon-dioxide'],
    maxToxins: 5000,
  },
  accepts: { ...acceptedLimits, rate: molesASecond, exhales: 'gas', heat: watts },
  start: () => ({ problem: 'none' as AirProblem }),
  tick({ settings, state, ports: { air }, deltaSeconds, move, moveHeat }) {
    state.problem = findProblem(air, settings, state.problem);
    if (!settings.isOn || air.kind !== 'gas') return;
    const moles = settings.rate * deltaSeconds;
    move(
      { from: air, gases: [settings.oxygen], moles },
      { to: air, gases: [settings.exhales], moles, temperature: BODY_TEMPERATURE },
    );
    moveHeat({ to: air, joules: settings.heat * deltaSeconds, maxTemperature: BODY_TEMPERATURE });
  },
});
