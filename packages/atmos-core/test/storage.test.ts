import { Int3 } from '@orrery/maths';
import { expect, it } from 'vitest';
import { Ledger } from '../src/gas/ledger.js';
import { Parcel } from '../src/gas/parcel.js';
import { Layout } from '../src/storage/layout.js';

const gases = [
  { name: 'light', molarHeatCapacity: 12.47, diffusion: 0 },
  { name: 'heavy', molarHeatCapacity: 199.1, diffusion: 0 },
];

it.each([
  [Int3.create(1, 1, 1), false],
  [Int3.create(5, 2, 3), false],
  [Int3.create(4, 3, 1), true],
])('a layout of %j gives each voxel a slot, and each side a halo of its own', (size, isFlat) => {
  const layout = new Layout(size, isFlat);
  const halo = layout.sides.flatMap(({ slots, toHalo }) => [...slots].map((slot) => slot + toHalo));
  const used = [...layout.slots, ...halo];
  expect(new Set(used).size).toBe(used.length);
  expect(used.every((slot) => slot > 0 && slot < layout.slotCount)).toBe(true);
  expect([...layout.slots].map((slot) => layout.indexOf(slot))).toEqual([...layout.slots.keys()]);
  for (const side of layout.sides) {
    expect(side.slots.map((slot) => slot + side.toNeighbor)).toEqual(layout.sides[side.index ^ 1].slots);
    expect(layout.slots.filter((slot) => layout.isAlong(slot, side))).toEqual(side.slots);
  }
});

it('a parcel splits without loss, and leaves no energy without gas', () => {
  const parcel = new Parcel(gases);
  parcel.amounts.set([1_000_003, 7]);
  parcel.temperature = 301.7;
  const whole = parcel.clone();
  const shares = [parcel.takeShare(1 / 3), parcel.takeShare(1, [1]), parcel.takeShare(1)];
  expect(parcel.isNothing).toBe(true);
  expect(shares[0].temperature).toBeCloseTo(301.7, 2);
  expect(shares.reduce((sum, share) => sum.add(share)).equals(whole)).toBe(true);
});

it('the ledger stays exact past 2^53', () => {
  const ledger = new Ledger();
  ledger.setGases(gases);
  const parcel = new Parcel(gases);
  parcel.amounts[1] = 2 ** 47 - 1;
  for (let i = 0; i < 1001; i++) ledger.book('vented', parcel);
  expect(ledger.balances.vented.amounts).toEqual(new Map([['heavy', 1001n * (2n ** 47n - 1n)]]));
});
