import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { addRoom, at, createWorld, expectBalanced, runTicks, runUntilAsleep } from './rooms.js';

/** Four voxels of oxygen and four of `right`, with a barrier between them. */
function twoRooms(chunkWidth, options, right = {}) {
  const world = createWorld();
  const deck = addRoom(world, { size: at(chunkWidth, 1, 1), count: 8 / chunkWidth });
  deck.editBox({ min: at(0), max: at(3), gases: { oxygen: 40 }, gasTemperature: 300 });
  deck.editBox({ min: at(4), max: at(7), gases: {}, ...right });
  deck.setBarrier(at(3), '+x', options);
  return { world, deck };
}

describe.each([
  ['inside a chunk', 8],
  ['on a seam', 4],
])('a barrier %s', (_, width) => {
  it('holds gas back while shut, sleeps, and reports the pressure from either side', () => {
    const { world, deck } = twoRooms(width);
    runTicks(world, 2);
    const { pressure } = deck.sample(at(3));
    expect([deck.awakeChunkCount, deck.sample(at(4)).totalMoles]).toEqual([0, 0]);
    const barrier = { position: at(3), face: '+x', open: 0, conductance: 0, pressureDifference: pressure };
    expect(deck.getBarriers()).toEqual([barrier]);
    expect(deck.getBarrier(at(4), '-x')).toMatchObject({ position: at(4), pressureDifference: -pressure });
    expect([deck.removeBarrier(at(4), '-x'), deck.removeBarrier(at(4), '-x')]).toEqual([true, false]);
    runUntilAsleep(world);
    expect(deck.sample(at(7)).totalMoles).toBeCloseTo(20, 1);
  });

  it('displaces no gas when it shuts in mid-flow', () => {
    const { world, deck } = twoRooms(width, { open: 1 });
    world.tick();
    const moles = () => [0, 1, 2, 3, 4, 5, 6, 7].map((x) => deck.sample(at(x)).totalMoles);
    const before = moles();
    deck.setBarrier(at(3), '+x', { open: 0 });
    expect(moles()).toEqual(before);
    runUntilAsleep(world);
    const beyond = (values) => values.slice(4).reduce((sum, value) => sum + value);
    expect(beyond(moles())).toBe(beyond(before));
    expectBalanced(world);
  });

  it('leaks in proportion to its open fraction', () => {
    const [small, large] = [0.0001, 0.0003].map((open) => {
      const { world, deck } = twoRooms(width, { open }, { classification: 'void', gases: undefined });
      runTicks(world, 40);
      return 160 - deck.getTotals().moles;
    });
    expect(large / small).toBeCloseTo(3, 0);
  });

  it('conducts U·A·ΔT', () => {
    const { world, deck } = twoRooms(
      width,
      { conductance: 0.5 },
      { gases: { nitrogen: 40 }, gasTemperature: 400 },
    );
    const joules = () => [0, 1, 2, 3].reduce((sum, x) => sum + deck.getMixture(at(x)).energy, 0);
    const before = joules();
    runTicks(world, 40);
    expect((joules() - before) / (0.5 * 100 * 2)).toBeCloseTo(1, 2);
    expect(deck.sampleMoles(at(3), 'nitrogen')).toBe(0);
  });

  it('comes and goes with checkpoints', () => {
    const { world, deck } = twoRooms(width, { open: 0.25, conductance: 3 });
    world.tick();
    const saved = structuredClone(world.captureCheckpoint());
    runTicks(world, 5);
    const hash = world.computeStateHash();
    deck.removeBarrier(at(3), '+x');
    deck.setBarrier(at(1), '+x');
    const revisions = deck.chunks.map((chunk) => chunk.wallRevision);
    for (const target of [world, createWorld()]) {
      target.restoreCheckpoint(saved);
      runTicks(target, 5);
      expect(target.computeStateHash()).toBe(hash);
    }
    expect(deck.chunks.every((chunk, index) => chunk.wallRevision > revisions[index])).toBe(true);
  });
});

it('a new wall pushes no gas through a shut barrier', () => {
  const { deck } = twoRooms(8);
  deck.setClassification(at(3), 'solid');
  expect([2, 4].map((x) => deck.sample(at(x)).totalMoles)).toEqual([80, 0]);
});

it("a solver's edges have their barrier's open fraction", () => {
  const { world } = twoRooms(4, { open: 0.25 });
  let seen;
  const read = ({ topology }) => {
    seen = topology.getOwnedEdges().map(({ openFraction }) => openFraction);
  };
  world.solvers.register('reader', read, { neighbors: { key: 'all', includeCartesian: true } });
  world.tick();
  expect(seen).toEqual([1, 1, 1, 0.25, 1, 1, 1]);
});

it('a barrier keeps what a change leaves out, and refuses bad input', () => {
  const { world, deck } = twoRooms(8, { conductance: 6 });
  deck.setBarrier(at(4), '-x', { open: 0.5 });
  expect(deck.getBarrier(at(3), '+x')).toMatchObject({ open: 0.5, conductance: 6 });
  expectError(() => deck.setBarrier(at(3), '+z'), 'invalid-argument', 'face');
  expectError(() => deck.setBarrier(at(3), '+x', { open: 2 }), 'invalid-argument', 'open');
  expectError(() => deck.setBarrier(at(0), '-x'), 'out-of-range', '-1,0,0');
  const damaged = structuredClone(world.captureCheckpoint());
  damaged.blocks.find(({ fields }) => fields.barriers).fields.barriers[2] = 7;
  expectError(() => world.restoreCheckpoint(damaged), 'invalid-checkpoint', 'barrier');
});
