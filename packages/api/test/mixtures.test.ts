import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { gasConstant } from '../src/index.js';
import { addCell, at, createWorld, expectBalanced } from './rooms.js';

describe.each([
  ['a container', (world) => world.createContainer({ volume: 2 })],
  ['a voxel', (world) => addCell(world).getMixture(at(0))],
])('%s', (_, create) => {
  function setUp() {
    const world = createWorld({ voxelVolume: 2 });
    const mixture = create(world);
    mixture.addGas({ gas: 'oxygen', moles: 10, temperature: 400 });
    mixture.addGas({ gas: 'plasma', moles: 30, temperature: 200 });
    return { world, mixture, temperature: (210 * 400 + 6000 * 200) / 6210 };
  }

  it('conserves energy when gas is added', () => {
    const { mixture, temperature } = setUp();
    expect([mixture.volume, mixture.totalMoles, mixture.heatCapacity, mixture.energy]).toEqual([
      2, 40, 6210, 1_284_000,
    ]);
    expect(mixture.temperature).toBeCloseTo(temperature);
    expect(mixture.pressure).toBeCloseTo((40 * gasConstant * temperature) / 2);
  });

  it('keeps its temperature when amounts are set or adjusted', () => {
    const { world, mixture, temperature } = setUp();
    mixture.setMoles('nitrogen', 5);
    mixture.adjustMoles(2, -10);
    mixture.adjustMoles('oxygen', -99);
    expect([0, 1, 2].map((id) => mixture.getMoles(id))).toEqual([0, 5, 20]);
    expect(mixture.temperature).toBeCloseTo(temperature);
    expectBalanced(world);
  });

  it('is heated and cooled, but not below 1 K or when empty', () => {
    const { world, mixture } = setUp();
    mixture.setTemperature(100);
    expect(mixture.addHeat(6210)).toBe(6210);
    expect(mixture.temperature).toBeCloseTo(101);
    expect(mixture.addHeat(-1e12)).toBeCloseTo(-621_000);
    expect(mixture.temperature).toBeCloseTo(1);
    mixture.remove();
    expect(mixture.addHeat(5)).toBe(0);
    expect([mixture.energy, mixture.temperature]).toEqual([0, 0]);
    mixture.setMoles('oxygen', 1);
    expect(mixture.temperature).toBeCloseTo(293.15);
    expectBalanced(world);
  });

  it.each([
    [{ moles: 10 }, { oxygen: 2.5, plasma: 7.5 }],
    [{ ratio: 0.25 }, { oxygen: 2.5, plasma: 7.5 }],
    [{ volume: 0.5 }, { oxygen: 2.5, plasma: 7.5 }],
    [{ moles: 99 }, { oxygen: 10, plasma: 30 }],
    [{ moles: 4, gases: ['oxygen'] }, { oxygen: 4 }],
  ])('gives up %j, and takes it back exactly', (portion, moles) => {
    const { world, mixture, temperature } = setUp();
    const parcel = mixture.remove(portion);
    expect(parcel.moles).toEqual(moles);
    expect(parcel.energy).toBeCloseTo((moles.oxygen * 21 + (moles.plasma ?? 0) * 200) * temperature);
    expectBalanced(world);
    mixture.add(JSON.parse(JSON.stringify(parcel)));
    expect([mixture.totalMoles, mixture.energy]).toEqual([40, 1_284_000]);
  });

  it('transfers without touching the totals or the ledger', () => {
    const { world, mixture } = setUp();
    const pipe = world.createContainer({ volume: 0.001 });
    const before = [world.getTotals(), world.getLedger()];
    for (let i = 0; i < 50; i++) {
      mixture.transferTo(pipe, { ratio: 1 / 3 });
      pipe.transferTo(mixture, { moles: 1 / 7 });
    }
    expect(pipe.totalMoles).toBeGreaterThan(39);
    expect([world.getTotals(), world.getLedger()]).toEqual(before);
  });

  it('changes neither side when a transfer or an edit is refused', () => {
    const { world, mixture } = setUp();
    const wall = addCell(world);
    wall.setClassification(at(0), 'solid');
    const full = world.createContainer({ volume: 1 });
    full.addGas({ gas: 'oxygen', moles: 2 ** 23, temperature: 1 });
    const hash = world.computeStateHash();
    expectError(() => mixture.transferTo(wall.getMixture(at(0))), 'closed-voxel');
    expectError(() => mixture.transferTo(full), 'limit-exceeded');
    expectError(() => mixture.transferTo(mixture), 'invalid-argument', 'one mixture');
    expectError(() => mixture.transferTo(createWorld().createContainer({ volume: 1 })), 'foreign-handle');
    expectError(() => mixture.remove({ moles: 1, ratio: 1 }), 'invalid-argument', 'only one');
    expectError(() => mixture.remove({ ratio: 2 }), 'invalid-argument', 'ratio');
    expectError(() => mixture.add({ moles: {}, energy: 5 }), 'invalid-argument', 'energy');
    expectError(() => mixture.addHeat(1e308), 'limit-exceeded');
    for (const method of ['getMoles', 'setMoles', 'adjustMoles']) {
      for (const gas of ['Oxygen', -1, 3]) expectError(() => mixture[method](gas, 1), 'unknown-gas');
    }
    expect(world.computeStateHash()).toBe(hash);
  });
});

it('containers rewind, and their ids come out the same again', () => {
  const world = createWorld();
  const [kept, destroyed] = [world.createContainer({ volume: 1 }), world.createContainer({ volume: 1 })];
  destroyed.addGas({ gas: 'plasma', moles: 3 });
  const checkpoint = world.captureCheckpoint();
  kept.setVolume(5);
  const later = world.createContainer({ volume: 1 });
  destroyed.destroy();
  expectBalanced(world);
  world.restoreCheckpoint(checkpoint);

  expect([kept.volume, world.getContainer(destroyed.id).totalMoles, world.getContainer(later.id)]).toEqual([
    1,
    3,
    undefined,
  ]);
  expect(world.createContainer({ volume: 1 }).id).toBe(later.id);
  for (const stale of [later, destroyed]) expectError(() => stale.pressure, 'stale-handle');
  expect(world.containers).toHaveLength(3);
});
