import { methaneCombustion } from '@orrery/api';
import { expect, it } from 'vitest';
import { pressurePump } from '../src/index.js';
import { at, createRig, expectBalanced, expectNear, RT } from './rig.js';

it('joins pieces of one layer, and shares gas by volume as they are cut and laid', () => {
  const { station, deck, world } = createRig({ width: 12 });
  station.layPipe({ path: [at(0), at(9)] });
  station.layPipe({ path: [at(4, -2), at(4, 2)], layer: 'waste' });
  station.getPipeGas(at(0)).addGas({ gas: 'argon', moles: 10 });
  expect([station.getPipeGas(at(9)).volume, world.containers.length]).toEqual([1, 2]);

  station.cutPipe({ path: [at(3)] });
  const molesAt = (x) => station.getPipeGas(at(x)).totalMoles;
  expect([molesAt(0), deck.sampleMoles(at(3), 'argon'), molesAt(9)]).toEqual([3, 1, 6]);
  station.layPipe({ path: [at(3)], volume: 1.1 });
  expectNear(station.getPipeGas(at(0)).pressure, (9 * RT) / 2, 1e-6);
  station.cutPipe({ path: [at(0), at(9)] });
  expect([world.containers.length, deck.getTotals().amounts.argon]).toEqual([1, 10n << 24n]);
  expectBalanced(world);
});

it('leaves a ring whole after one cut, and parts a cross into four', () => {
  const { station, world } = createRig();
  station.layPipe({ path: [at(0), at(3), at(3, 3), at(0, 3), at(0)] });
  station.cutPipe({ path: [at(1)] });
  expect(world.containers.map(({ volume }) => volume)).toEqual([1.1]);
  station.layPipe({ path: [at(-1), at(1), at(0), at(0, -1), at(0, 3)], layer: 'cross' });
  station.cutPipe({ path: [at(0)], layer: 'cross' });
  expect(world.containers.map(({ volume }) => volume).sort()).toEqual([0.1, 0.1, 0.1, 0.3, 1.1]);
});

it('bursts once, at its weakest piece, and leaks until that is laid again', () => {
  const { station, deck, world, tank, run, timeUntil, events } = createRig();
  station.layPipe({ path: [at(0), at(7)] });
  station.layPipe({ path: [at(5)], burstPressure: 1e6 });
  const ports = { inlet: tank(1, { argon: 3000 }), outlet: 'main' };
  const pump = station.addDevice(pressurePump, { position: at(0), ports, settings: { pressure: 2e6 } });
  expectNear(
    timeUntil(() => events.length > 0),
    (1e6 * 0.8) / RT / 40,
    0.02,
  );
  pump.remove();
  run(10);
  expect([events, station.getPipe(at(5))]).toEqual([['burst'], undefined]);
  for (const x of [0, 7]) expectNear(station.getPipeGas(at(x)).pressure, deck.sample(at(5)).pressure);
  station.layPipe({ path: [at(5)] });
  expect([station.devices, station.getPipeGas(at(0)).volume]).toEqual([[], 0.8]);
  expectBalanced(world);
});

it('lets its gas react', () => {
  const { station, run } = createRig({ config: { reactions: [methaneCombustion] } });
  station.layPipe({ path: [at(0), at(7)] });
  const gas = station.getPipeGas(at(0));
  for (const [name, moles] of Object.entries({ methane: 1, oxygen: 2.2, nitrogen: 8 }))
    gas.addGas({ gas: name, moles, temperature: 1400 });
  run(5);
  expect(gas.getMoles('carbon-dioxide')).toBeGreaterThan(0.5);
});

it('exchanges heat only where it is bare, as exp(−G·t / C)', () => {
  const { station, deck, run } = createRig();
  deck.outside.fill({ min: at(0), max: at(7), air: { temperature: 300 } });
  station.layPipe({ path: [at(0), at(7)] });
  const gas = station.getPipeGas(at(0));
  gas.addGas({ gas: 'argon', moles: 16, temperature: 400 });
  run(1);
  expect(gas.temperature).toBeCloseTo(400, 3);
  station.layPipe({ path: [at(2), at(3)], conductance: 10 });
  run(10);
  expectNear(gas.temperature - 300, 100 / Math.E);
});

it('goes on, empty, after the host has destroyed its container', () => {
  const { station, world, run } = createRig();
  station.layPipe({ path: [at(0), at(3)] });
  station.addDevice(pressurePump, {
    position: at(0),
    ports: { outlet: 'main' },
    settings: { pressure: 5000 },
  });
  run(1);
  station.getPipeGas(at(0)).destroy();
  run(1);
  expectNear(station.getPipeGas(at(3)).pressure, 5000);
  expectBalanced(world);
});
