import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { defineWindDrag } from '../src/atmos-physics.js';
import { defineGridTransform } from '../src/index.js';
import { createCabin } from './cabin.js';

const turned = defineGridTransform({ origin: { x: 40, y: -3, z: 7 }, axes: ['-z', '+x', '-y'] });

function breach(deck) {
  const [low, high] = deck.isFlat ? [0, 0] : [4, 6];
  deck.editBox({ min: { x: 11, y: 4, z: low }, max: { x: 11, y: 6, z: high }, classification: 'open' });
}

it.each([
  ['2d', 'the usual axes', undefined],
  ['3d', 'the usual axes', undefined],
  ['2d', 'turned axes', turned],
  ['3d', 'turned axes', turned],
])('a breach wakes a %s crate and pulls it out, with %s', (dimension, _, transform) => {
  const { deck, addCrate, cellOf, run } = createCabin({ dimension, transform });
  const crate = addCrate({ x: 7, y: 3, z: dimension === '3d' ? 5 : 0 });
  run(60);
  expect(crate.isSleeping).toBe(true);
  breach(deck);
  run(180);
  expect(cellOf(crate).x).toBeGreaterThan(12);
});

it('moves nothing without the coupling, outside its layers, or when kinematic', () => {
  const [plain, masked] = [createCabin({ wind: null }), createCabin({ wind: { layerMask: 1 } })];
  const crates = [
    plain.addCrate({ x: 9, y: 5 }),
    masked.addCrate({ x: 9, y: 5 }, { layer: 31 }),
    masked.addCrate({ x: 9, y: 3 }, { motionType: 'kinematic' }),
  ];
  const loose = masked.addCrate({ x: 9, y: 7 });
  masked.addCrate({ x: 2, y: 2 }).deactivate();
  for (const { deck, run } of [plain, masked]) {
    breach(deck);
    run(30);
  }
  expect(crates.map(({ position }) => position.x)).toEqual([9.5, 9.5, 9.5]);
  expect(loose.position.x).toBeGreaterThan(10);
});

it('slows a body in still air as the drag equation says, and not in vacuum', () => {
  const { deck, addCrate, run } = createCabin({ dimension: '3d' });
  const throwCrate = (y) => addCrate({ x: 1, y, z: 5 }, { mass: 0.5, linearVelocity: { x: 8, y: 0, z: 0 } });
  const inAir = throwCrate(3);
  run(30);
  // v = v0 / (1 + k·v0·t), with k = ρ·Cd·A / 2m, and A a quarter of the cube's surface.
  const k = (1.2055 * 0.375) / (2 * 0.5);
  expect(inAir.linearVelocity.x).toBeCloseTo(8 / (1 + k * 8 * 0.5), 2);

  deck.editBox({ min: { x: 0, y: 0, z: 0 }, max: { x: 13, y: 13, z: 13 }, clearGas: true });
  const inVacuum = throwCrate(7);
  run(30);
  expect(inVacuum.linearVelocity.x).toBe(8);
});

it('carries a feather no faster than the wind, and a safe hardly at all', () => {
  const { deck, addCrate, cellOf, run } = createCabin();
  const feather = addCrate({ x: 3, y: 5 }, { mass: 0.001 });
  const safe = addCrate({ x: 3, y: 7 }, { mass: 5000 });
  breach(deck);
  let fastestWind = 0;
  for (let tick = 0; tick < 30; tick++) {
    run(1);
    fastestWind = Math.max(fastestWind, deck.sample(cellOf(feather)).wind.x);
    expect(feather.linearVelocity.x).toBeLessThanOrEqual(fastestWind + 1e-6);
  }
  expect(feather.position.x).toBeGreaterThan(4.5);
  expect(safe.position.x).toBeCloseTo(3.5, 1);
});

it('pulls harder with suction than with drag alone', () => {
  const [dragged, sucked] = [0, 1].map((suction) => {
    const { deck, addCrate, run } = createCabin({ wind: { suction } });
    const crate = addCrate({ x: 7, y: 5 });
    breach(deck);
    run(20);
    return crate.linearVelocity.x;
  });
  expect(dragged).toBeGreaterThan(0.05);
  expect(sucked).toBeGreaterThan(3 * dragged);
});

it('names a bad option', () => {
  const transform = defineGridTransform();
  expectError(() => defineWindDrag({ transform: { size: 1 } }), 'invalid-argument', 'size');
  expectError(() => defineWindDrag({ transform, suction: -1 }), 'invalid-argument', 'suction');
  expectError(() => defineWindDrag({ transform, members: { air: 'a' } }), 'invalid-argument', '"air"');
  expectError(() => createCabin({ wind: { members: { atmos: 'air' } } }), 'unknown-member', '"air"');
});
