import { AtmosWorld, airMoles, realGases } from '@orrery/api';
import { defineGridTransform } from '@orrery/couplings';
import { defineFireAir } from '@orrery/couplings/atmos-fire';
import { FireField, FireSimulation } from '@orrery/fire-gpu';
import { Stack } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it, onTestFinished } from 'vitest';
import { device } from '../fire/device.js';

const transform = defineGridTransform();
const transforms = { atmos: transform, fire: transform };

/** A sealed room of 6×4×2 voxels, with a row of timber along it. By default both engines tick four times a second. */
function start(
  options = {},
  { isLit = true, isCoupled = true, gasRate = 4, fireRate = 4, isFirst = false } = {},
) {
  const atmos = new AtmosWorld({ tickRate: gasRate, config: { gases: realGases, substeps: 80 / gasRate } });
  const room = atmos.createSimulation({ chunkSize: { x: 6, y: 4, z: 2 } });
  room.createChunk({ x: 0, y: 0, z: 0 });
  const whole = { min: { x: 0, y: 0, z: 0 }, max: { x: 5, y: 3, z: 1 } };
  room.editBox({ ...whole, gases: airMoles() });
  const field = FireField.create({ x: 6, y: 4, z: 2 });
  FireField.edit(field, [
    ...[0, 1, 2, 3, 4, 5].map((x) => ({ cell: { x, y: 1, z: 0 }, material: 'tree', fuel: 15 })),
    { cell: { x: 0, y: 1, z: 0 }, heat: isLit ? 15 : 0 },
  ]);
  const fire = new FireSimulation({
    device,
    field,
    seed: 1,
    tickRate: fireRate,
    parameters: { burnChance: 1, burnPressure: 0 },
  });
  const air = defineFireAir({ transforms, ...options });
  const members = [{ name: 'atmos', simulation: atmos }, { name: 'fire', simulation: fire }, air];
  if (isFirst) members.reverse();
  const stack = new Stack({ members: isCoupled ? members : members.slice(0, 2) });
  onTestFinished(() => stack.dispose());
  const run = async (ticks) => {
    for (let tick = 0; tick < ticks; tick++) {
      await stack.whenReady();
      stack.tick();
    }
  };
  const molesOf = (gas) => room.getChunkSnapshot(room.chunks[0]).moles[gas]?.reduce((a, b) => a + b) ?? 0;
  return { stack, room, whole, fire, run, molesOf, counters: () => stack.stateOf(air).counters };
}

it('turns oxygen into exhaust and heat, at its rate for each flame', async () => {
  const { room, fire, run, molesOf, counters } = start();
  const oxygen = molesOf('oxygen');
  let flameTicks = 0;
  for (let tick = 0; tick < 20; tick++) {
    await run(1);
    flameTicks += fire.burningCount;
  }
  expect(fire.burningCount).toBeGreaterThan(2);
  const used = (0.5 * flameTicks) / 4;
  expect(oxygen - molesOf('oxygen')).toBeCloseTo(used, 3);
  expect(molesOf('carbon-dioxide')).toBeCloseTo(used, 3);
  expect(counters().heatReleased).toBeCloseTo(used * 419_000, 0);
  // The room's 2,000 mol hold 41.7 kJ/K.
  const meanPressure = room.getChunkSnapshot(room.chunks[0]).pressure.reduce((a, b) => a + b) / 48;
  const rise = (meanPressure / 101_325 - 1) * 293.15;
  expect(rise / ((used * 419_000) / 41_700)).toBeCloseTo(1, 1);
});

it.each([
  [4, 4, true],
  [20, 2, false],
  [5, 8, false],
  [5, 8, true],
])(
  'uses the same oxygen a second with gas at %i Hz and fire at %i Hz (first: %s)',
  async (gasRate, fireRate, isFirst) => {
    const { stack, fire, run, counters } = start({}, { gasRate, fireRate, isFirst });
    while (fire.burningCount < 6) await run(1);
    await run(1);
    const before = counters().oxygenUsed;
    await run(stack.info.tickRate);
    expect(counters().oxygenUsed - before).toBeCloseTo(6 * 0.5, 6);
  },
);

it('goes out in vacuum with its fuel unburnt, and burns on without the coupling', async () => {
  const [coupled, alone] = [start(), start({}, { isCoupled: false })];
  for (const { room, whole, fire, run } of [coupled, alone]) {
    await run(12);
    expect(fire.burningCount).toBeGreaterThan(1);
    room.editBox({ min: { ...whole.max, z: 0 }, max: whole.max, classification: 'void' });
    await run(24);
  }
  expect([coupled.fire.burningCount, alone.fire.burningCount]).toEqual([0, 6]);
  expect(coupled.fire.getCell({ x: 0, y: 1, z: 0 }).fuel).toBeGreaterThan(10);
  expect(coupled.counters().smothered).toBeGreaterThan(1);
});

it('smothers itself in a sealed room, and heats it no further than its flames', async () => {
  const { room, fire, run, molesOf } = start({ oxygenRate: 4 });
  await run(100);
  expect(fire.burningCount).toBe(0);
  expect(molesOf('oxygen') / room.getTotals().moles).toBeLessThan(0.15);
  expect(molesOf('oxygen') / room.getTotals().moles).toBeGreaterThan(0.1);
  // All the heat of that oxygen would make it 1,900 K.
  expect(room.sample({ x: 0, y: 1, z: 0 }).temperature).toBeGreaterThan(800);
  expect(room.sample({ x: 0, y: 1, z: 0 }).temperature).toBeLessThan(1200);
});

it('lets a burning wall breathe from beside it, and fuel beyond the gas grid burn freely', async () => {
  const walled = start();
  walled.room.editBox({ min: { x: 0, y: 1, z: 0 }, max: { x: 5, y: 1, z: 0 }, classification: 'solid' });
  const far = start({
    transforms: { ...transforms, fire: defineGridTransform({ origin: { x: 50, y: 0, z: 0 } }) },
  });
  for (const { run, fire } of [walled, far]) {
    await run(12);
    expect(fire.burningCount).toBeGreaterThan(1);
  }
  expect([walled, far].map(({ molesOf }) => molesOf('carbon-dioxide') > 0)).toEqual([true, false]);
});

it('lets hot air light fuel, if asked to', async () => {
  const [tinder, inert] = [{ ignitionTemperature: 600 }, {}].map((options) =>
    start(options, { isLit: false }),
  );
  for (const { room, whole, run } of [tinder, inert]) {
    room.editBox({ ...whole, temperature: 700 });
    await run(4);
  }
  expect([tinder.fire.burningCount, inert.fire.burningCount]).toEqual([6, 0]);
});

it('refuses a state that it could not tick', () => {
  const { stack } = start();
  for (const damage of [{ hotCells: Uint32Array.of(48) }, { hotCells: null }, { counters: {} }]) {
    const checkpoint = structuredClone(stack.captureCheckpoint());
    Object.assign(checkpoint.members[2].checkpoint.header.state, damage);
    expectError(() => stack.restoreCheckpoint(checkpoint), 'invalid-checkpoint', Object.keys(damage)[0]);
  }
});

it('refuses bad options, and a rate that would miss deltas', async () => {
  expectError(() => defineFireAir({}), 'invalid-argument', 'transforms.fire');
  expectError(() => defineFireAir({ transforms, minOxygenFraction: 21 }), 'invalid-argument', 'from 0 to 1');
  expect(() => start({ tickRate: 2 })).toThrow('less often than the fire');
  await expect(start({ oxygen: 'o2' }).run(2)).rejects.toThrow('"o2"');
});
