import { AtmosSimulation, gasConstant, realGases } from '@orrery/api';
import { Stack } from '@orrery/runtime';
import { expect } from 'vitest';
import { Station } from '../src/index.js';

export const at = (x, y = 0, z = 0) => ({ x, y, z });
export const RT = gasConstant * 293.15;

/** A flat deck of air, `width` by `height`, with a station in one stack. */
export function createRig({
  width = 8,
  height = 1,
  chunk = 4,
  tickRate = 20,
  devices = [],
  config = {},
} = {}) {
  const deck = new AtmosSimulation({
    flat: true,
    tickRate,
    chunkSize: at(chunk, chunk, 1),
    config: { gases: realGases, ...config },
  });
  for (let y = 0; y < height / chunk; y++) for (let x = 0; x < width / chunk; x++) deck.createChunk(at(x, y));
  deck.editBox({ min: at(0), max: at(999, 999), classification: 'solid' });
  deck.editBox({ min: at(0), max: at(width - 1, height - 1), classification: 'open', air: true });
  const station = new Station(deck, { devices });
  const stack = new Stack({
    members: [
      { name: 'station', simulation: station },
      { name: 'air', simulation: deck },
    ],
  });
  const { world } = deck;
  const events = [];
  station.onEvent(({ type }) => events.push(type));
  return {
    deck,
    world,
    station,
    stack,
    events,
    run(seconds) {
      for (let tick = 0; tick < Math.round(seconds * tickRate); tick++) stack.tick();
    },
    /** The seconds until something holds. */
    timeUntil(holds, limit = 300) {
      let ticks = 0;
      for (; !holds(); ticks++) {
        expect(ticks).toBeLessThan(limit * tickRate);
        stack.tick();
      }
      return ticks / tickRate;
    },
    tank(volume, moles = {}, temperature = 293.15) {
      const tank = world.createContainer({ volume });
      for (const [gas, amount] of Object.entries(moles)) tank.addGas({ gas, moles: amount, temperature });
      return tank;
    },
  };
}

export function expectBalanced(world) {
  const { added, ...losses } = world.getLedger();
  const sum = (pick) =>
    [world.getTotals(), ...Object.values(losses)].reduce((total, each) => total + pick(each), 0n);
  expect(sum(({ energy }) => energy)).toBe(added.energy);
  for (const gas of Object.keys(added.amounts))
    expect(sum(({ amounts }) => amounts[gas])).toBe(added.amounts[gas]);
}

export function expectNear(value, expected, share = 0.01) {
  expect(Math.abs(value / expected - 1), `${value} should be near ${expected}`).toBeLessThan(share);
}
