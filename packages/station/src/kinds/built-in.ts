import type { AnyDeviceKind } from '../devices/definition.js';
import { airAlarm, breather } from './air-quality.js';
import { airlock } from './airlock.js';
import { door, firelock } from './doors.js';
import { cooler, heater, radiator } from './heat.js';
import { filter, mixer, pressurePump, volumePump } from './pumps.js';
import { canisterPort, leak, valve } from './valves.js';
import { scrubber, vent } from './vents.js';

export const builtInDevices: readonly AnyDeviceKind[] = [
  vent,
  scrubber,
  pressurePump,
  volumePump,
  valve,
  filter,
  mixer,
  canisterPort,
  leak,
  heater,
  cooler,
  radiator,
  airAlarm,
  breather,
  door,
  firelock,
  airlock,
];
