import * as api from '@orrery/api';
import { startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { withDangerousAccess } from '../src/index.js';

const { AtmosSimulation, classificationCodes, quantaPerJoule, quantaPerMole } = api;
const origin = { x: 0, y: 0, z: 0 };

function createAsleep(chunkSize = { x: 3, y: 3, z: 3 }, gasCount = 2) {
  const gases = Array.from({ length: gasCount }, (_, id) => ({ name: `gas${id}`, molarHeatCapacity: 20 }));
  const simulation = new AtmosSimulation({ config: { gases }, chunkSize });
  const chunk = simulation.createChunk(origin);
  simulation.editBox({ min: origin, max: chunkSize, gases: { gas0: 2 }, gasTemperature: 300 });
  simulation.tick();
  return { simulation, chunk, world: simulation.world };
}

it('shows live storage, by chunk or by cell', () => {
  const { simulation, chunk, world } = createAsleep();
  simulation.setClassification({ x: 2, y: 2, z: 2 }, 'solid');
  simulation.addGas(origin, { gas: 'gas0', moles: 5, temperature: 300 });
  world.tick();
  const cell = simulation.getCell({ x: 1, y: 0, z: 0 });
  const result = withDangerousAccess(world, ({ getChunk }) => {
    const view = getChunk(cell);
    const [slot, amounts] = [view.slotOf(cell), view.getAmounts('gas0')];
    expect([getChunk(chunk), view.slots[1], view.slots[10] - slot]).toEqual([view, slot, view.strides[2]]);
    expect([view.classification[view.slots[26]], view.getFlow(0)[slot] !== 0]).toEqual([
      classificationCodes.solid,
      true,
    ]);
    simulation.getMixture(cell).setMoles('gas0', 9);
    return [amounts[slot] / quantaPerMole, view.energy[slot] / quantaPerJoule];
  });
  expect(result).toEqual([9, simulation.getMixture(cell).energy]);
});

it('finds writes that nobody announced: for hashes, snapshots, sleep and restores', () => {
  const { simulation, chunk, world } = createAsleep();
  const [checkpoint, hash, { revision }] = [world.captureCheckpoint(), world.computeStateHash(), chunk];
  withDangerousAccess(world, ({ getChunk }) => {
    const view = getChunk(chunk);
    view.getAmounts(1)[view.slots[0]] = quantaPerMole;
    view.book({ amounts: { gas1: quantaPerMole } });
  });
  expect([world.computeStateHash() !== hash, chunk.revision > revision, chunk.isAwake]).toEqual([
    true,
    true,
    true,
  ]);
  world.tick();
  expect(simulation.sampleMoles({ x: 1, y: 0 }, 'gas1')).toBeGreaterThan(0);
  expect(world.getLedger().added).toEqual(world.getTotals());
  world.restoreCheckpoint(checkpoint);
  expect(simulation.getTotals().moles).toBe(54);
});

it('changes nothing by reading', () => {
  const { chunk, world } = createAsleep();
  const [hash, { revision }] = [world.computeStateHash(), chunk];
  withDangerousAccess(world, ({ getChunk }) => {
    const view = getChunk(chunk);
    view.slots.fill(0);
    return [view.energy, view.getAmounts(1), view.classification, view.getFlow(0)];
  });
  expect([world.computeStateHash(), chunk.revision, chunk.getMoles(0)]).toEqual([hash, revision, 2]);
});

it.each([
  [Number.NaN, 0],
  [-1, 0],
  [0.5, 0],
  [1e30, 0],
  [7, 26],
])('takes back the value %d at index %d, which no save could hold', (value, index) => {
  const { simulation, chunk, world } = createAsleep();
  simulation.editBox({ min: chunk.getCell(26), classification: 'solid', clearGas: true });
  const totals = world.getTotals();
  const write = ({ getChunk }) => {
    getChunk(chunk).energy[getChunk(chunk).slots[index]] = value;
  };
  expectError(() => withDangerousAccess(world, write), 'invalid-argument', `energy at slot`);
  expect(world.getTotals()).toEqual(totals);
});

it('clears the fields of a voxel that a write has emptied', () => {
  const { chunk, world } = createAsleep();
  const soot = api.defineChunkField({ key: 'soot', type: 'u8', clearOnVacuum: true });
  for (const index of [0, 1]) chunk.setField(soot, index, 9);
  withDangerousAccess(world, ({ getChunk }) => {
    const view = getChunk(chunk);
    for (const values of [view.energy, view.getAmounts(0)]) values[view.slots[0]] = 0;
  });
  expect([...chunk.readField(soot).slice(0, 2)]).toEqual([0, 9]);
});

it('leaves a kept array empty, so that it cannot reach the world', () => {
  const { chunk, world } = createAsleep();
  const kept = withDangerousAccess(world, ({ getChunk }) => getChunk(chunk).energy);
  expect(() => kept.fill(1)).toThrow(TypeError);
  expect([kept.length, chunk.getTemperature(0)]).toEqual([0, 300]);
  expectError(() => withDangerousAccess(world, async () => {}), 'invalid-argument', 'async');
});

it('works inside a solver, also while recording, and rewinds', () => {
  const { chunk, world } = createAsleep();
  const contexts = [];
  world.solvers.register('heater', (context) => {
    contexts.push(context);
    withDangerousAccess(context, ({ getChunk }) => {
      const view = getChunk(chunk);
      for (const slot of view.slots) view.energy[slot] += 40 * quantaPerJoule;
    });
  });
  const recorder = startRecording(world);
  world.tick();
  expect(chunk.getTemperature(5)).toBeCloseTo(301);
  expectError(() => withDangerousAccess(world, () => {}), 'unrecorded-write');
  expectError(() => withDangerousAccess(contexts[0], () => {}), 'not-in-tick');
  world.restoreCheckpoint(recorder.stop().start);
  expect(chunk.getTemperature(5)).toBeCloseTo(300);
});

it('never moves a view during its callback, however much gas arrives', () => {
  const { simulation, chunk, world } = createAsleep({ x: 32, y: 32, z: 32 }, 30);
  withDangerousAccess(world, ({ getChunk }) => {
    const { energy, slots } = getChunk(chunk);
    for (let gas = 1; gas < 30; gas++) simulation.addGas(origin, { gas, moles: 1, temperature: 300 });
    expect(energy[slots[0]] / quantaPerJoule).toBe(31 * 20 * 300);
    for (const misuse of [() => chunk.destroy(), () => world.tick(), () => world.captureCheckpoint()])
      expectError(misuse, 'busy');
  });
});

it('ends with its callback, even one that throws', () => {
  const { chunk, world } = createAsleep();
  const kept = {};
  expect(() =>
    withDangerousAccess(world, (access) => {
      Object.assign(kept, { access, view: access.getChunk(chunk) });
      throw new Error('boom');
    }),
  ).toThrow('boom');
  expectError(() => kept.view.energy, 'stale-handle');
  expectError(() => kept.access.getChunk(chunk), 'stale-handle');
  world.tick();
});

it('refuses what is not of this world', () => {
  const { chunk, world } = createAsleep();
  expectError(() => withDangerousAccess({}, () => {}), 'invalid-argument');
  withDangerousAccess(world, ({ getChunk }) => {
    expectError(() => getChunk(createAsleep().chunk), 'foreign-handle');
    expectError(() => getChunk({ ...chunk.getCell(0), x: 99 }), 'out-of-range');
    expectError(() => getChunk(chunk).slotOf({ x: 3, y: 0 }), 'out-of-range');
    expectError(() => getChunk(chunk).getAmounts('argon'), 'unknown-gas');
  });
});

it('cannot be reached through anything that the supported API exports or returns', () => {
  const { simulation, chunk, world } = createAsleep();
  const roots = [
    api,
    world,
    chunk,
    simulation.getMixture(origin),
    simulation.getChunkSnapshot(chunk),
    world.captureCheckpoint(),
  ];
  world.solvers.register('spy', (context) => roots.push(context));
  world.tick();
  const seen = new Set(roots);
  for (const object of seen) {
    if (ArrayBuffer.isView(object)) {
      withDangerousAccess(world, ({ getChunk }) =>
        expect(object.buffer === getChunk(chunk).energy.buffer).toBe(false),
      );
      continue;
    }
    for (const value of Object.values(object)) if (Object(value) === value) seen.add(value);
  }
  expect(seen.size).toBeGreaterThan(50);
});
