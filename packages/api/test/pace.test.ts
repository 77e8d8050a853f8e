import { expect, it } from 'vitest';
import { gasConstant } from '../src/index.js';
import { createWorld, expectBalanced } from './rooms.js';

it.each([
  [{}, 20, 45, 5],
  [{}, 60, 45, 2],
  [{ voxelVolume: 0.125 }, 20, 45, 10],
  [{ speedOfSound: 343 }, 20, 343, 39],
  [{ substeps: 2 }, 20, 18, 2],
  [{ substeps: 8, speedOfSound: 45 }, 20, 45, 8],
  [{ substeps: 2, speedOfSound: 45 }, 20, 45, 5],
])('%j at %i Hz has sound at %i m/s and %i substeps', (config, tickRate, speed, substeps) => {
  const world = createWorld(config, { tickRate });
  expect([world.speedOfSound, world.substeps]).toEqual([expect.closeTo(speed), substeps]);
});

it.each([false, true])('with expansionWork %s, a pump moves energy or enthalpy', (expansionWork) => {
  const world = createWorld({ expansionWork });
  const [supply, tank] = [100, 1].map((volume) => world.createContainer({ volume }));
  supply.addGas({ gas: 'oxygen', moles: 4000, temperature: 300 });
  const gamma = expansionWork ? 1 + gasConstant / 21 : 1;
  supply.transferTo(tank, { moles: 1 });
  // A tank that is filled from empty ends at γ times the temperature of its supply.
  expect(tank.temperature).toBeCloseTo(gamma * 300, 1);
  supply.transferTo(tank, { moles: 1999 });
  expect(supply.temperature).toBeCloseTo(300 * 0.5 ** (gamma - 1), 3);
  supply.transferTo(tank);
  expect([supply.energy, tank.temperature]).toEqual([0, expect.closeTo(300)]);
  expectBalanced(world);
});
