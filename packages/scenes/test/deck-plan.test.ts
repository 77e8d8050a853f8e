import { AtmosSimulation, realGases } from '@orrery/api';
import { readDeckPlan } from '@orrery/levels';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { applyDeckPlan } from '../src/index.js';

function apply(text, options) {
  const deck = new AtmosSimulation({ flat: true, chunkSize: { x: 3, y: 3 }, config: { gases: realGases } });
  applyDeckPlan(deck, readDeckPlan(text), options);
  return deck;
}
const kindsOf = (deck) => [-1, 0, 1, 2, 3].map((x) => deck.sample({ x, y: 0 }).classification).join(' ');

it('fills floor with air, closes doors, and surrounds the plan with void', () => {
  const deck = apply('#.D');
  expect(kindsOf(deck)).toBe('void solid open solid void');
  const { pressure, temperature, moles, totalMoles } = deck.getVoxelSnapshot({ x: 1, y: 0 });
  expect([pressure, temperature, moles.oxygen / totalMoles]).toEqual(
    [101_325, 293.15, 0.21].map((value) => expect.closeTo(value, 2)),
  );
});

it('opens doors and breaches without adding air', () => {
  const deck = apply('#.D', { openDoors: true, breaches: [{ x: 0, y: 0 }] });
  expect([kindsOf(deck), deck.getTotals()]).toEqual(['void open open open void', apply('#.D').getTotals()]);
});

it.each(['#.#\n#.#\n###', '###\n..#\n###', '###\n#..\n###', '###\n#.#\n#.#'])(
  'leaks at the edge of %j',
  (text) => {
    const deck = apply(text);
    deck.tick();
    expect(deck.world.getLedger().vented.moles).toBeGreaterThan(10);
  },
);

it('refuses a breach that is not a wall, and a simulation that does not fit', () => {
  expectError(() => apply('#.D', { breaches: [{ x: 1, y: 0 }] }), 'invalid-argument', '1,0 is floor');
  expectError(
    () => apply('#.D', { breaches: [{ x: 3, y: 0 }] }),
    'invalid-argument',
    'outside the 3x1x1 plan',
  );
  expectError(() => applyDeckPlan(new AtmosSimulation(), readDeckPlan('#')), 'invalid-argument', 'flat');
});
