import { ensureChromium } from '@orrery/chromium';
import { FireField, FireSimulation } from '@orrery/fire-gpu';
import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { Stack } from '@orrery/runtime';
import { ResourceCatalog } from '../src/index.js';

const device = await requestNodeDevice({ driver: (await ensureChromium()).driver });

export const at = (x, y = 0, z = 0) => ({ x, y, z });
export const box = (origin, size) => ({ origin, size });

export const catalog = new ResourceCatalog({
  log: { fuelValue: 10, flammability: 1 },
  straw: { fuelValue: 2, flammability: 3 },
  stone: { fuelValue: 0, flammability: 0 },
  oil: { fuelValue: 12, flammability: 3, hazard: 'volatile' },
  powder: { fuelValue: 4, flammability: 3, hazard: 'explosive' },
});

/** Nothing spreads, moves or fades, and a flame uses a unit of fuel in every tick. */
export const contained = {
  burnChance: 256,
  plumeLoss: 15,
  ...Object.fromEntries(
    ['spread', 'smokeRise', 'smokeFade', 'steamRise', 'steamFade', 'gasDiffusion', 'gasDrift'].map((name) => [
      name,
      0,
    ]),
  ),
};

/** A stack of the real simulation and these services. */
export function createWorld(
  services,
  { size = at(8, 8, 2), changes = [], field = FireField.create(size), tickRate, fireRate, ...options } = {},
) {
  FireField.edit(field, changes);
  const fire = new FireSimulation({ device, field, parameters: contained, tickRate: fireRate, ...options });
  const commands = services.flatMap((service) => service.commands ?? []);
  const stack = new Stack({ members: [{ name: 'fire', simulation: fire }, ...services], commands, tickRate });
  async function run(ticks = 1) {
    for (let i = 0; i < ticks; i++) {
      await stack.whenReady();
      stack.tick();
    }
  }
  return { fire, stack, run, countersOf: (service) => stack.stateOf(service).counters };
}

export function fail() {
  throw new Error('a bug in the game');
}
