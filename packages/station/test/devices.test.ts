import { describe, expect, it } from 'vitest';
import {
  breather,
  canisterPort,
  cooler,
  filter,
  heater,
  mixer,
  pressurePump,
  radiator,
  scrubber,
  valve,
  vent,
  volumePump,
} from '../src/index.js';
import { at, createRig, expectBalanced, expectNear, RT } from './rig.js';

const position = at(0);

describe.each([10, 60])('at %i Hz', (tickRate) => {
  it('a pressure pump fills a tank in PV / (RT·rate) seconds, and stops at its pressure', () => {
    const { station, tank, timeUntil, run } = createRig({ tickRate });
    const [inlet, outlet] = [tank(1, { nitrogen: 1000 }), tank(2)];
    station.addDevice(pressurePump, { position, ports: { inlet, outlet }, settings: { pressure: 500_000 } });
    expectNear(
      timeUntil(() => outlet.pressure > 499_999),
      (500_000 * 2) / RT / 40,
    );
    run(1);
    expect(outlet.pressure).toBeLessThanOrEqual(500_000);
  });

  it('a volume pump empties a tank as exp(−flowRate·t / V), down to its limit', () => {
    const { station, tank, run } = createRig({ tickRate });
    const [inlet, outlet] = [tank(2, { argon: 100 }), tank(1)];
    station.addDevice(volumePump, { position, ports: { inlet, outlet }, settings: { minPressure: 30_000 } });
    run(10);
    expectNear(inlet.totalMoles, 100 / Math.E);
    run(10);
    expect(inlet.pressure).toBeGreaterThanOrEqual(30_000);
    expect(inlet.pressure).toBeLessThan(30_001);
  });

  it('a valve levels two tanks as exp(−flowRate·t·(1/V₁ + 1/V₂)), and a one-way valve only forwards', () => {
    const { station, tank, run } = createRig({ tickRate });
    const [inlet, outlet] = [tank(1), tank(4, { argon: 100 })];
    const tap = station.addDevice(valve, {
      position,
      ports: { inlet, outlet },
      settings: { open: 0.1, isOneWay: true },
    });
    const start = outlet.pressure;
    run(1);
    expect(inlet.totalMoles).toBe(0);
    tap.set({ isOneWay: false });
    run(8);
    expectNear(outlet.pressure - inlet.pressure, start / Math.E);
  });

  it('a scrubber clears a cell as exp(−flowRate·t / V), and takes nothing else', () => {
    const { station, deck, tank, run } = createRig({ tickRate, width: 1, config: { voxelVolume: 10 } });
    const pipe = tank(1);
    deck.addGas(position, { gas: 'carbon-dioxide', moles: 5 });
    station.addDevice(scrubber, { position, ports: { pipe } });
    run(10);
    expectNear(deck.sampleMoles(position, 'carbon-dioxide'), 5 / Math.E);
    expect(pipe.totalMoles).toBe(pipe.getMoles('carbon-dioxide'));
  });

  it('a vent fills nine tenths of a room in V·0.9 / flowRate seconds, and then to its pressure', () => {
    const { station, deck, tank, timeUntil, run } = createRig({ tickRate, width: 4, height: 4 });
    deck.editBox({ min: at(0), max: at(3, 3), clearGas: true });
    station.addDevice(vent, { position: at(1, 1), ports: { pipe: tank(5, { nitrogen: 2000 }) } });
    const pressure = () => deck.rooms.at(position).measure().pressure;
    expectNear(
      timeUntil(() => pressure() > 0.9 * 101_325),
      14.4,
      0.03,
    );
    run(15);
    expectNear(pressure(), 101_325, 0.002);
  });

  it('a heater and a cooler take C·ΔT / power seconds, and stop at their temperature', () => {
    const { station, tank, timeUntil, run, world } = createRig({ tickRate });
    const [warmed, cooled] = [tank(1, { argon: 80 }), tank(1, { argon: 80 })];
    station.addDevice(heater, { position, ports: { target: warmed }, settings: { temperature: 343.15 } });
    station.addDevice(cooler, { position, ports: { target: cooled }, settings: { temperature: 243.15 } });
    expectNear(
      timeUntil(() => warmed.temperature > 343.1),
      (80 * 12.5 * 50) / 5000,
      0.011,
    );
    run(1);
    expect([warmed.temperature.toFixed(2), cooled.temperature.toFixed(2)]).toEqual(['343.15', '243.15']);
    expectBalanced(world);
  });

  it('a radiator cools as T⁻³ = T₀⁻³ + 3εσAt / C in void, and by Newton’s law in air', () => {
    const { station, deck, world, tank, run } = createRig({ tickRate });
    deck.editBox({ min: at(0), max: at(6), classification: 'solid', clearGas: true });
    deck.setClassification(position, 'void');
    deck.outside.fill({ min: at(7), air: { temperature: 300 } });
    const [inSpace, inAir] = [tank(1, { argon: 400 }, 500), tank(1, { argon: 400 }, 500)];
    station.addDevice(radiator, { position, ports: { pipe: inSpace } });
    station.addDevice(radiator, { position: at(7), ports: { pipe: inAir } });
    run(20);
    expectNear(inSpace.temperature, (500 ** -3 + (3 * 0.9 * 5.670374e-8 * 4 * 20) / 5000) ** (-1 / 3), 0.002);
    expectNear(world.getLedger().radiated.joules, 5000 * (500 - inSpace.temperature), 1e-6);
    expectNear(inAir.temperature - 300, 200 * Math.exp((-100 * 20) / 5000));
  });

  it('a person turns 0.84 kg of oxygen a day into carbon dioxide, with 100 W', () => {
    const { station, deck, world, run } = createRig({ tickRate, width: 1 });
    const before = deck.getMixture(position).energy;
    const person = station.addDevice(breather, { position });
    run(20);
    expectNear(deck.sampleMoles(position, 'carbon-dioxide'), (840 / 32 / 86_400) * 20, 0.02);
    expectNear(deck.getMixture(position).energy - before, 2000, 0.02);
    expect(person.state.problem).toBe('none');
    deck.getMixture(position).setMoles('oxygen', 0);
    run(1);
    expect(person.state.problem).toBe('low-oxygen');
    expectBalanced(world);
  });
});

it('with expansion work, a pumped tank warms to γT, the other cools along its adiabat, and a cut does neither', () => {
  const { station, tank, run } = createRig({ config: { expansionWork: true } });
  const inlet = tank(100, { argon: 10_000 });
  station.layPipe({ path: [at(0), at(4)] });
  station.addDevice(pressurePump, {
    position,
    ports: { inlet, outlet: 'main' },
    settings: { pressure: 200_000 },
  });
  const small = tank(2, { argon: 100 });
  station.addDevice(volumePump, {
    position,
    ports: { inlet: small, outlet: tank(9) },
    settings: { minPressure: 30_000 },
  });
  const start = small.pressure;
  run(15);
  const gamma = 1 + 8.314 / 12.5;
  const { temperature, pressure } = station.getPipeGas(position);
  expectNear(temperature, gamma * 293.15);
  expectNear(pressure, 200_000, 1e-5);
  expect(small.pressure).toBeGreaterThan(29_999.99);
  expectNear(small.temperature, 293.15 * (30_000 / start) ** (1 - 1 / gamma));
  station.cutPipe({ path: [at(2)] });
  for (const x of [0, 4]) expectNear(station.getPipeGas(at(x)).temperature, temperature, 1e-6);
});

it('a mixer keeps its ratio, also when one inlet runs out', () => {
  const { station, tank, run } = createRig();
  const [first, second, outlet] = [tank(1, { oxygen: 9 }), tank(1, { nitrogen: 500 }), tank(1)];
  station.addDevice(mixer, { position, ports: { first, second, outlet }, settings: { ratio: 0.3 } });
  run(2);
  expect(outlet.getMoles('oxygen')).toBeCloseTo(9, 3);
  expect(outlet.getMoles('nitrogen')).toBeCloseTo(21, 3);
});

it('a filter parts its gases from the rest, and stops when an outlet is full', () => {
  const { station, tank, run } = createRig();
  const [inlet, outlet, filtered] = [tank(1, { 'carbon-dioxide': 30, oxygen: 60 }), tank(10), tank(0.1)];
  station.addDevice(filter, {
    position,
    ports: { inlet, outlet, filtered },
    settings: { maxPressure: 100 * RT },
  });
  run(20);
  expect(filtered.totalMoles).toBe(filtered.getMoles('carbon-dioxide'));
  expect(filtered.totalMoles).toBeCloseTo(10, 3);
  expect([outlet.getMoles('oxygen').toFixed(3), outlet.getMoles('carbon-dioxide')]).toEqual(['20.000', 0]);
});

it('a canister port shares a canister by volume while it is connected', () => {
  const { station, tank, run } = createRig();
  station.layPipe({ path: [at(0), at(4)] });
  const canister = tank(0.01, { oxygen: 5.1 });
  const port = station.addDevice(canisterPort, { position, ports: { pipe: 'main', canister: null } });
  run(1);
  expect(canister.totalMoles).toBeCloseTo(5.1, 6);
  port.connect({ canister });
  run(1);
  expect(canister.totalMoles).toBeCloseTo(0.1, 3);
});

it('many pumps on one small pipe pass no limit, at any tick', () => {
  const { station, tank, stack } = createRig();
  station.layPipe({ path: [position], volume: 0.01 });
  for (let i = 0; i < 8; i++) {
    const inlet = tank(1, { [i % 2 ? 'helium' : 'carbon-dioxide']: 200 }, 100 + 100 * i);
    station.addDevice(pressurePump, { name: `pump ${i}`, position, ports: { inlet, outlet: 'main' } });
  }
  station.addDevice(volumePump, { position, ports: { inlet: 'main' }, settings: { flowRate: 0.05 } });
  let highest = 0;
  for (let tick = 0; tick < 40; tick++) {
    stack.tick();
    highest = Math.max(highest, station.getPipeGas(position).pressure);
  }
  expect(highest).toBeGreaterThan(100_000);
  expect(highest).toBeLessThan(101_325.1);
});
