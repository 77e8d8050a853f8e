import { expect } from 'vitest';
import { AtmosWorld } from '../src/index.js';

export const gases = [
  { name: 'oxygen', molarHeatCapacity: 21 },
  { name: 'nitrogen', molarHeatCapacity: 20 },
  { name: 'plasma', molarHeatCapacity: 200 },
];

export const at = (x, y = 0, z = 0) => ({ x, y, z });

export function createWorld(config = {}, options = {}) {
  return new AtmosWorld({ config: { gases, ...config }, ...options });
}

/** A flat simulation of `count` chunks in a row. */
export function addRoom(world, { size = at(4, 4, 1), count = 1, fill = undefined, temperature = 300 } = {}) {
  const simulation = world.createSimulation({ flat: true, chunkSize: size });
  for (let x = 0; x < count; x++) simulation.createChunk(at(x));
  if (fill) simulation.editBox({ min: at(0), max: at(999, 999), gases: fill, gasTemperature: temperature });
  return simulation;
}

/** A simulation of one voxel. */
export const addCell = (world, fill, temperature) => addRoom(world, { size: at(1, 1, 1), fill, temperature });

export function runTicks(simulation, count) {
  for (let i = 0; i < count; i++) simulation.tick();
}

export function runUntilAsleep(world, limit = 5000) {
  const isAwake = () => world.simulations.some((simulation) => simulation.awakeChunkCount > 0);
  for (let i = 0; i < limit && isAwake(); i++) world.tick();
  expect(isAwake(), 'still awake').toBe(false);
}

export function expectBalanced(world) {
  const { added, ...losses } = world.getLedger();
  const outgoings = [world.getTotals(), ...Object.values(losses)];
  const sum = (pick) => outgoings.reduce((total, entry) => total + (pick(entry) ?? 0n), 0n);
  expect(sum(({ energy }) => energy)).toBe(added.energy);
  for (const name of Object.keys(added.amounts))
    expect(
      sum(({ amounts }) => amounts[name]),
      name,
    ).toBe(added.amounts[name]);
}
