import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { AtmosSimulation, gasConstant, quantaPerMole } from '../src/index.js';
import { addRoom, at, createWorld, expectBalanced, gases, runTicks, runUntilAsleep } from './rooms.js';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

it('two flat chunks even out within 12 s and sleep within 20 s', () => {
  const config = { gases: [{ name: 'oxygen' }, { name: 'nitrogen' }] };
  const simulation = new AtmosSimulation({ config, flat: true, chunkSize: at(16, 16, 1) });
  const chunks = [simulation.createChunk(at(0)), simulation.createChunk(at(1))];
  simulation.editBox({
    min: at(0),
    max: at(15, 15),
    gases: { oxygen: 10_000 / 256, nitrogen: 10_000 / 256 },
  });
  const pressures = () => chunks.map((chunk) => mean(simulation.getChunkSnapshot(chunk).pressure));
  expect(pressures()[0]).toBeCloseTo(190_421, -1);
  runTicks(simulation, 239);
  for (let tick = 240; tick <= 400; tick++) {
    simulation.tick();
    expect(Math.abs(pressures()[0] - pressures()[1]), `tick ${tick}`).toBeLessThan(35);
  }
  expect(simulation.awakeChunkCount).toBe(0);
  expect(simulation.getTotals().amount).toBe(20_000n * BigInt(quantaPerMole));
});

it('a centred blast stays mirror-symmetric, bit for bit', () => {
  const simulation = new AtmosSimulation({ config: { gases }, chunkSize: at(4, 5, 3) });
  for (let i = 0; i < 64; i++) simulation.createChunk(at((i & 3) - 2, ((i >> 2) & 3) - 2, (i >> 4) - 2));
  simulation.editBox({ min: at(-99, -99, -99), max: at(99, 99, 99), classification: 'solid' });
  simulation.editBox({
    min: at(-5, -5, -5),
    max: at(5, 5, 5),
    classification: 'open',
    gases: { oxygen: 9, nitrogen: 33 },
  });
  simulation.addGas(at(0), { gas: 'plasma', moles: 3000, temperature: 4000 });
  runTicks(simulation, 12);
  const read = (x, y, z) => {
    const { moles, pressure } = simulation.getVoxelSnapshot(at(x, y, z));
    return { ...moles, pressure };
  };
  expect(read(5, 2, 1).plasma).toBeGreaterThan(0);
  for (let i = 0; i < 216; i++) {
    const [x, y, z] = [i % 6, Math.floor(i / 6) % 6, Math.floor(i / 36)];
    for (const mirrored of [read(-x, y, z), read(x, -y, z), read(x, y, -z), read(y, z, x)]) {
      expect(mirrored).toEqual(read(x, y, z));
    }
  }
});

describe('gas at rest', () => {
  it('obeys the ideal gas law', () => {
    const room = addRoom(createWorld({ voxelVolume: 2.5 }), { fill: { oxygen: 100 }, temperature: 350 });
    expect(room.sample(at(0)).pressure).toBeCloseTo((100 * gasConstant * 350) / 2.5, 2);
  });

  it('has mixed and reached the temperature that conserves energy, within the stated residue', () => {
    const world = createWorld();
    const room = addRoom(world, { size: at(2, 1, 1), count: 2 });
    room.editBox({ min: at(0), max: at(1), gases: { oxygen: 40 }, gasTemperature: 600 });
    room.editBox({ min: at(2), max: at(3), gases: { plasma: 80 }, gasTemperature: 300 });
    runUntilAsleep(world);
    const [first, last] = [room.getVoxelSnapshot(at(0)), room.getVoxelSnapshot(at(3))];
    expect(
      Math.abs(first.temperature - (40 * 21 * 600 + 80 * 200 * 300) / (40 * 21 + 80 * 200)),
    ).toBeLessThan(0.3);
    expect(Math.abs(first.pressure - last.pressure)).toBeLessThan(1);
    expect(Math.abs(first.moles.oxygen / first.totalMoles - 1 / 3)).toBeLessThan(3e-4);
  });

  it('stays behind walls and missing chunks, and crosses between rooms', () => {
    const world = createWorld();
    const room = addRoom(world, { size: at(5, 1, 1) });
    room.setClassification(at(1), 7);
    room.setClassification(at(2), 'solid');
    room.addGas(at(0), { gas: 'oxygen', moles: 40 });
    runUntilAsleep(world);
    expect(room.sample(at(1))).toMatchObject({ classification: 7, totalMoles: expect.closeTo(20, 1) });
    expect([room.sample(at(3)).totalMoles, room.getTotals().moles]).toEqual([0, 40]);
  });
});

describe('venting', () => {
  function breach(config) {
    const world = createWorld(config);
    const room = addRoom(world, { size: at(4, 1, 1), count: 3, fill: { oxygen: 40 } });
    runUntilAsleep(world);
    room.editBox({ min: at(11), clearGas: true });
    room.setClassification(at(11), 'void');
    return { world, room };
  }

  it('blows toward the hole, wakes chunks as it reaches them, and books what leaves', () => {
    const { world, room } = breach();
    expect(room.awakeChunkCount).toBe(1);
    world.tick();
    expect(room.chunks.map((chunk) => chunk.isAwake)).toEqual([false, true, true]);
    expect(room.sample(at(9)).wind).toEqual({
      x: expect.toSatisfy((speed) => speed > 5 && speed <= 45),
      y: 0,
      z: 0,
    });
    runUntilAsleep(world);
    expect(world.getLedger().vented.moles).toBeCloseTo(440, 1);
    expectBalanced(world);
  });

  it('reports the wind at which the gas really moves', () => {
    const { world, room } = breach({ voxelVolume: 8 });
    runTicks(world, 20);
    const upstream = () =>
      [0, 1, 2, 3, 4].reduce((sum, x) => sum + room.sample(at(x)).totalMoles * (x === 4 ? 0.5 : 1), 0);
    const before = upstream();
    world.tick();
    const { wind, totalMoles } = room.sample(at(4));
    // Speed times density times the face's area is the moles a second that pass.
    expect((wind.x * (totalMoles / 8) * 4) / ((before - upstream()) * 20)).toBeCloseTo(1, 0.7);
  });

  it('goes faster with more substeps', () => {
    const [slow, fast] = [2, 8].map((substeps) => breach({ substeps }).world);
    for (const world of [slow, fast]) runTicks(world, 5);
    expect(fast.getLedger().vented.moles).toBeGreaterThan(2 * slow.getLedger().vented.moles);
  });

  it('cleans up a trace of gas', () => {
    const world = createWorld();
    addRoom(world).addGas(at(0), { gas: 'oxygen', moles: 2e-6 });
    world.tick();
    expect([world.getTotals().amount, world.getLedger().cleanedUp.amount]).toEqual([0n, 34n]);
  });
});

it('carries forty gases into a chunk that had one', () => {
  const many = Array.from({ length: 40 }, (_, id) => ({ name: `gas ${id}` }));
  const world = createWorld({ gases: many });
  const room = addRoom(world, { size: at(32, 32, 1), count: 2, fill: { 'gas 0': 40 } });
  room.editBox({ min: at(32), max: at(32, 31), classification: 'solid' });
  room.editBox({ min: at(0), max: at(31, 31), gases: Object.fromEntries(many.map(({ name }) => [name, 1])) });
  runTicks(world, 5);
  room.setClassification(at(32, 5), 'open');
  runTicks(world, 5);
  expect(room.sampleMoles(at(33, 5), 'gas 39')).toBeGreaterThan(0);
  expectBalanced(world);
});

it('keeps totals exact beyond 2^53 quanta', () => {
  const world = createWorld();
  const room = addRoom(world, { size: at(32, 32, 1), fill: { oxygen: 4_000_000.1 } });
  room.editBox({ min: at(0), max: at(0, 31), classification: 'void' });
  runTicks(world, 200);
  expect(world.getLedger().vented.amount).toBeGreaterThan(2n ** 53n);
  expectBalanced(world);
});

it('faults rather than lose exactness when gas gathers beyond the limit', () => {
  const world = createWorld({ gases: [{ name: 'light', molarHeatCapacity: 1 }] });
  const room = addRoom(world, { size: at(15, 15, 1), fill: { light: 8e6 }, temperature: 2000 });
  const start = world.captureCheckpoint();
  world.solvers.register('cooler', () => room.getMixture(at(7, 7)).setTemperature(1));
  expectError(() => runTicks(world, 500), 'limit-exceeded', 'chunk 0,0,0');
  expectError(() => world.tick(), 'faulted');
  world.solvers.unregister('cooler');
  world.restoreCheckpoint(start);
  runTicks(world, 2);
  expect([room.sample(at(7, 7)).totalMoles, room.awakeChunkCount]).toEqual([8e6, 0]);
  expectBalanced(world);
});

it('runs whole ticks for frame times, and catches up by at most five', () => {
  const simulation = new AtmosSimulation();
  expect([simulation.update(0.03), simulation.update(0.03), simulation.update(60)]).toEqual([0, 1, 5]);
  simulation.tick();
  expect([simulation.world.tickCount, simulation.world.alpha]).toEqual([7, expect.closeTo(0.2)]);
});
