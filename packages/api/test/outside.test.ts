import { coreOf } from '@orrery/runtime/engine';
import { describe, expect, it } from 'vitest';
import { addRoom, at, createWorld, expectBalanced, runTicks, runUntilAsleep } from './rooms.js';

function planet(size = at(4, 4, 1), config = {}) {
  const deck = addRoom(createWorld(config), { size, count: 8 / size.x });
  deck.outside.fill({ min: at(6), max: at(7, 3), gases: { plasma: 2 }, temperature: 200 });
  return deck;
}

describe('the outside', () => {
  it('fills an open room to its own pressure, books what it gave, and rests', () => {
    const deck = planet();
    const { pressure } = deck.sample(at(7));
    expect(deck.rooms.at(at(0)).isOpenToSpace).toBe(true);
    runUntilAsleep(deck.world, 20_000);
    expect(deck.sample(at(7)).pressure).toBe(pressure);
    expect(deck.sample(at(0)).pressure / pressure).toBeCloseTo(1, 2);
    expect(-deck.world.getLedger().outside.moles).toBeCloseTo(deck.getTotals().moles, 6);
    expectBalanced(deck.world);
  });

  it('takes whatever is put there, for any chunk size and without sleep', () => {
    const digests = [planet(), planet(at(1, 4, 1)), planet(at(8, 4, 1), { sleep: false })].map((deck) => {
      runTicks(deck, 30);
      deck.addGas(at(7), { gas: 'oxygen', moles: 50 });
      deck.addGas(at(0), { gas: 'nitrogen', moles: 50 });
      runTicks(deck, 30);
      expect(deck.world.getLedger().outside.amounts.oxygen).toBe(50n << 24n);
      return deck.computeDigest();
    });
    expect(new Set(digests).size).toBe(1);
  });

  it('ends where it is cleared or walled over, and needs some gas', () => {
    const deck = planet();
    deck.outside.clear({ min: at(6) });
    for (const kind of ['solid', 'open']) deck.setClassification(at(7), kind);
    expect([at(6), at(7), at(7, 1), at(99)].map((cell) => deck.outside.has(cell))).toEqual([
      false,
      false,
      true,
      false,
    ]);
    expect(() => deck.outside.fill({ min: at(0) })).toThrow(/outside.fill.*air or gases/);
  });

  it('follows a gas that a patch renames', () => {
    const world = createWorld({ gases: [{ name: 'argon', molarHeatCapacity: 200 }] });
    coreOf(world).restoreSave(planet().world.captureCheckpoint(), new Map([['plasma', 'argon']]));
    runTicks(world, 5);
    expect(world.simulations[0].sampleMoles(at(6), 'argon')).toBe(2);
  });
});
